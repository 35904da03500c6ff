package regionscope.viewer.web;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.jvm.JvmProcess;
import regionscope.viewer.source.Source;

/** Reads the counters of one target, or of every JVM with the agent, each time Prometheus asks. */
final class Scraper {
    /** A JVM that is suspended in mid write must not take the whole scrape past Prometheus's timeout. */
    private static final long PATIENCE_SECONDS = 5;
    /** Each holds a copy of a counter file. */
    private static final int READERS = 4;

    private final Executor readers = Executors.newFixedThreadPool(READERS);
    /** By pid. A read that is stuck is waited for again, not started again. */
    private final Map<String, CompletableFuture<Exposition>> reads = new ConcurrentHashMap<>();
    private final Supplier<Map<String, Supplier<Frame>>> targets;

    private Scraper(Supplier<Map<String, Supplier<Frame>>> targets) {
        this.targets = targets;
    }

    static Scraper of(String target, Source source) {
        Frame first = source.latest();
        String pid = JvmProcess.isPid(target) ? target.strip() : first.table("jvm").get("pid").text("");
        return new Scraper(() -> Map.of(pid, source::latest));
    }

    static Scraper ofMachine() {
        return new Scraper(() -> {
            var found = new TreeMap<String, Supplier<Frame>>();
            for (JvmProcess jvm : JvmProcess.all().stream().filter(JvmProcess::hasAgent).toList()) {
                String pid = Long.toString(jvm.pid());
                found.put(pid, () -> {
                    try (Source source = Source.open(pid)) {
                        return source.latest();
                    }
                });
            }
            return found;
        });
    }

    synchronized Response scrape() {
        Map<String, Supplier<Frame>> found = targets.get();
        reads.entrySet().removeIf(read -> read.getValue().isDone() || !found.containsKey(read.getKey()));
        List<CompletableFuture<Exposition>> answers = found.entrySet().stream()
                .map(target -> read(target.getKey(), target.getValue())).toList();
        var all = new Exposition();
        all.add("jvms", "JVMs that this exporter reports on.", found.size());
        answers.forEach(answer -> all.addAll(answer.join()));
        return Response.ok(Metrics.TYPE, all.toString());
    }

    private CompletableFuture<Exposition> read(String pid, Supplier<Frame> latest) {
        return reads.computeIfAbsent(pid, same ->
                        CompletableFuture.supplyAsync(() -> Metrics.of(latest.get(), pid), readers))
                .copy().orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).exceptionally(unreadable -> Metrics.down(pid));
    }
}
