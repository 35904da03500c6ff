package regionscope.bench;

import static regionscope.bench.LabBench.atLeast;
import static regionscope.bench.LabBench.atMost;
import static regionscope.bench.LabBench.heading;
import static regionscope.bench.LabBench.report;
import static regionscope.bench.LabBench.seconds;
import static regionscope.bench.LabBench.stall;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.HeapView;
import regionscope.support.HeapView.Cell;
import regionscope.support.Lab;
import regionscope.support.Launch;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** ./dev bench survey: what a survey finds, against an exact scan taken straight afterwards, and what it costs. */
public final class SurveyBench {
    private static final List<String> ROWS =
            List.of("service", "queue", "h2", "lucene", "copies", "first", "thrash", "leak", "filling", "scale",
                    "stall");
    private static final int INDEX_RUNS = 9;

    private final LabBench bench;
    private final int objects;
    private final List<Vm> vms;
    private double repeatOnG1Ms;

    /** The survey's figures, and the CPU time of all its passes. */
    private record Survey(HeapView view, double cpuMs, double seconds) { }

    private SurveyBench(String[] args) {
        bench = new LabBench(args, ROWS, Map.of("objects", "12000000", "jdk", "21", "rate", "100", "patience", "60",
                "large", "70000000,150000000", "xmx", "",
                "collectors", "serial,parallel,g1,shenandoah,zgc,zgc_generational"));
        objects = bench.number("objects");
        vms = Arrays.stream(bench.setting("collectors").split(","))
                .map(name -> new Vm(bench.number("jdk"), LabBench.collector(name))).filter(Vm::wanted).toList();
    }

    public static void main(String[] args) {
        new SurveyBench(args).run();
    }

    private void run() {
        Map<String, Runnable> rows = new HashMap<>(Map.of("service", () -> vms.forEach(this::service),
                "queue", () -> vms.forEach(this::queue), "h2", () -> vms.forEach(this::database),
                "lucene", () -> vms.forEach(this::index),
                "first", () -> Arrays.stream(bench.setting("large").split(",")).forEach(this::firstHolders),
                "leak", () -> vms.forEach(this::leak), "filling", () -> vms.forEach(this::filling),
                "scale", this::scale, "stall", () -> stalls(vms.get(vms.size() - 1))));
        rows.put("copies", () -> vms.forEach(this::copies));
        rows.put("thrash", () -> vms.forEach(this::thrash));
        ROWS.stream().filter(bench::wants).forEach(row -> rows.get(row).run());
    }

    private static HeapView status(Lab lab) {
        return new HeapView(lab.target.json("status"));
    }

    /** Runs one survey, or where that gives up the next, as the agent would. Null if none finishes. */
    private Survey survey(Lab lab) {
        HeapView before = status(lab);
        long start = System.nanoTime();
        long deadline = start + Duration.ofSeconds(bench.number("patience")).toNanos();
        lab.configure("scan=1ms");
        lab.configure("scan=2s");
        HeapView after = status(lab);
        for (; after.holdersNumber() == before.holdersNumber() && System.nanoTime() < deadline; after = status(lab)) {
            Await.sleep(200);
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        lab.configure("scan=off");
        if (after.holdersNumber() == before.holdersNumber()) {
            atLeast(String.format("surveys finished in %.0f s", seconds), "%.0f", 0, 1);
            return null;
        }
        HeapView view = lab.view();
        return new Survey(view, view.real("agent.cpu_ms") - before.real("agent.cpu_ms"), seconds);
    }

    /** Of those over 5% of the live bytes. */
    private static double worstError(List<JsonObject> rows, String figure, double live, ToLongFunction<String> found) {
        return rows.stream().filter(row -> row.get(figure).getAsLong() > live / 20).mapToDouble(row -> 100 * Math.abs(
                found.applyAsLong(row.get("name").getAsString()) - row.get(figure).getAsLong()) / live).max().orElse(0);
    }

    private static void compare(String label, Survey survey, HeapView exact, double target) {
        if (survey == null) {
            return;
        }
        HeapView view = survey.view();
        double live = exact.real("heap.live_bytes");
        report(String.format("%s: CPU, in %.1f s, for %.0f MiB live", label, survey.seconds(), live / (1 << 20)),
                "%.0f ms", survey.cpuMs());
        atMost(label + ": error of live bytes", "%.2f %%",
                100 * Math.abs(view.real("heap.live_bytes") / live - 1), target);
        atMost(label + ": of the worst class, in live bytes", "%.2f %%",
                worstError(exact.rows("classes"), "bytes", live, name -> view.classTotal(name, "bytes")), target);
        atMost(label + ": of the worst holder", "%.2f %%",
                worstError(exact.rows("holders"), "retained_bytes", live, view::retained), target);
        double total = 0;
        double found = 0;
        for (Map.Entry<Cell, Long> cell : exact.references.entrySet()) {
            total += cell.getValue();
            found += Math.min(cell.getValue(), view.references.getOrDefault(cell.getKey(), 0L));
        }
        report(label + ": weight of the matrix that it has", "%.1f %%", 100 * found / total);
    }

    private static double loadedTarget(Vm vm) {
        return vm.collector().concurrent() ? 5 : 2;
    }

    private static double cpuMs(Lab lab, String request) {
        double before = status(lab).real("agent.cpu_ms");
        lab.configure(request + "=" + Lab.ANY_PAUSE);
        return status(lab).real("agent.cpu_ms") - before;
    }

    private void repeat(Lab lab, Vm vm) {
        double repeatMs = LabBench.median(3, () -> survey(lab).cpuMs());
        atMost(String.format("a repeat, of %.0f ms, in plain scans", repeatMs), "%.1f x",
                repeatMs / LabBench.median(3, () -> cpuMs(lab, "scan-now")), 2);
        repeatOnG1Ms = vm.collector() == Collector.G1 ? repeatMs : repeatOnG1Ms;
        if (vm.collector() == Collector.ZGC_GENERATIONAL && repeatOnG1Ms > 0) {
            atMost("  over G1's", "%.1f x", repeatMs / repeatOnG1Ms, 2);
        }
    }

    private void idleThenLoaded(Lab lab, Vm vm, String load, int rate) {
        compare("idle", survey(lab), lab.holders(), 0.5);
        repeat(lab, vm);
        lab.ask(load + " " + rate);
        // Long enough for the collector to have work.
        long collections = lab.ask("collections");
        Await.until("a collection", () -> lab.ask("collections") > collections);
        long before = lab.ask("collections");
        Survey loaded = survey(lab);
        long during = lab.ask("collections") - before;
        compare("load", loaded, lab.holders(), loadedTarget(vm));
        report(String.format("load: allocation achieved (%d collections meanwhile)", during), "%.0f MB/s",
                lab.ask("end-" + load));
    }

    private void service(Vm vm) {
        String[] maximum = bench.setting("xmx").isEmpty() ? new String[0] : new String[] {"-Xmx"
                + bench.setting("xmx")};
        try (Lab lab = LabBench.service(vm, objects, maximum)) {
            heading("%s, a service-shaped heap of %,d objects", vm, objects);
            idleThenLoaded(lab, vm, "serve", bench.number("rate"));
        }
    }

    /** Of the objects, 15% are in an LRU cache, 20% in a queue, and the rest in a graph that does not change. */
    private Lab withQueue(Vm vm, int count, boolean agent) {
        Launch launch = Launch.of(vm, "HeapLab").flags(LabBench.serviceFlags(count));
        Lab lab = new Lab(agent ? launch.agent("scan=off") : launch);
        lab.ask("shape clustered " + count / 100 * 65);
        lab.ask("server " + count / 20 + " " + count / 10);
        lab.ask("gc");
        return lab;
    }

    private void queue(Vm vm) {
        try (Lab lab = withQueue(vm, objects, true)) {
            heading("%s, a graph, a cache and a busy queue of %,d objects", vm, objects);
            idleThenLoaded(lab, vm, "load", bench.number("rate"));
        }
    }

    private void database(Vm vm) {
        try (Lab lab = LabBench.running(vm, LabBench.H2)) {
            heading("%s, %s", vm, LabBench.H2);
            compare("load", survey(lab), lab.holders(), loadedTarget(vm));
        }
    }

    /** Its buffers fill and are flushed several times a second, so each scan is also held against the next. */
    private void index(Vm vm) {
        try (Lab lab = LabBench.running(vm, LabBench.LUCENE)) {
            heading("%s, %s: medians of %d", vm, LabBench.LUCENE, INDEX_RUNS);
            double[] errors = new double[INDEX_RUNS];
            double[] changes = new double[INDEX_RUNS];
            for (int i = 0; i < INDEX_RUNS; i++) {
                double surveyed = lab.survey().real("heap.live_bytes");
                double exact = lab.scan().real("heap.live_bytes");
                errors[i] = 100 * Math.abs(surveyed / exact - 1);
                lab.configure("scan=off");
                changes[i] = 100 * Math.abs(exact / lab.scan().real("heap.live_bytes") - 1);
            }
            Arrays.sort(errors);
            Arrays.sort(changes);
            atMost("load: live bytes, from the next scan's", "%.2f %%", errors[INDEX_RUNS / 2], loadedTarget(vm));
            report("  an exact scan's, from the next one's", "%.2f %%", changes[INDEX_RUNS / 2]);
        }
    }

    private void copies(Vm vm) {
        try (Lab lab = Lab.start(vm, "scan=off", "-Xms512m", "-Xmx512m")) {
            heading("%s, a map of 500,000 entries that is copied again and again", vm);
            lab.ask("copies 500000");
            Await.sleep(3000);
            double[] exact = DoubleStream.generate(() -> lab.scan().real("heap.live_bytes")).limit(5)
                    .sorted().toArray();
            double[] surveyed = DoubleStream.generate(() -> lab.survey().real("heap.live_bytes")).limit(5).toArray();
            report("the highest of five exact scans, over the lowest", "%.1f %%", 100 * (exact[4] / exact[0] - 1));
            atMost("the median of five surveys, over that of the scans", "%.1f %%",
                    100 * (LabBench.median(DoubleStream.of(surveyed)) / exact[2] - 1), 5);
        }
    }

    private void firstHolders(String count) {
        heading("From the attach to the holders, a service's heap of %,d objects under load", Long.parseLong(count));
        String heap = 256 + Long.parseLong(count) / 18_000 + "m";
        try (Lab lab = new Lab(Launch.of(Vm.DEFAULT, "HeapLab").flags("-Xms" + heap, "-Xmx" + heap))) {
            lab.ask("service " + count);
            lab.ask("gc");
            lab.ask("serve " + bench.number("rate"));
            double first = seconds(() -> {
                lab.target.viewer("attach").ok();
                Await.until("live bytes", () -> statusLater(lab).has("heap.live_bytes"));
            });
            double holders = first + seconds(() -> Await.until("holders", () -> statusLater(lab).has("holders")));
            lab.configure("scan=off");
            report("live bytes", "%.1f s", first);
            report("holders", "%.1f s", holders);
            atMost("  over GC.class_histogram's pause", "%.1f x",
                    1000 * holders / stall(lab, () -> lab.jcmd("GC.class_histogram")), 2);
        }
    }

    /** Looking takes CPU time from what is looked at. */
    private static HeapView statusLater(Lab lab) {
        Await.sleep(500);
        return status(lab);
    }

    private void thrash(Vm vm) {
        heading("%s, a JVM of 512 MiB that does little but collect", vm);
        int percent = vm.collector().concurrent() ? 80 : 92;
        try (Lab lab = new Lab(Launch.of(vm, "Spiral", percent).flags("-Xms512m", "-Xmx512m",
                "-XX:-UseGCOverheadLimit"))) {
            Await.sleep(2000);
            long start = System.nanoTime();
            long deadline = start + Duration.ofSeconds(bench.number("patience")).toNanos();
            lab.target.viewer("attach").ok();
            HeapView view = status(lab);
            while (!view.has("holders") && System.nanoTime() < deadline) {
                view = statusLater(lab);
            }
            atMost(String.format("from the attach to %s, with %d scans", view.has("holders")
                    ? view.rows("holders").get(0).get("name").getAsString() : "NO HOLDER",
                            view.number("scan_plan.scans")),
                    "%.1f s", (System.nanoTime() - start) / 1e9, 15);
            // It could take minutes to exit.
            lab.target.kill();
        }
    }

    private void leak(Vm vm) {
        heading("%s, a leak that fills 512 MiB in a minute", vm);
        try (Target target = Launch.of(vm, "Filling", 60).flags("-Xmx512m", "-XX:+ExitOnOutOfMemoryError")
                .agent("file=kept").start()) {
            // Some collectors struggle on for minutes, and the agent can do nothing more in that time.
            target.process().onExit().completeOnTimeout(null, 70, TimeUnit.SECONDS).join();
            target.kill();
            HeapView view = new HeapView(Viewer.json("status", target.folder().resolve("kept")));
            double max = view.real("jvm.max_heap_bytes");
            JsonArray points = HeapView.at(view.json, "history.live_bytes").getAsJsonArray();
            atLeast("the history's last figure, of the maximum heap", "%.1f %%",
                    100 * points.get(points.size() - 1).getAsDouble() / max, 90);
            report(String.format("that of the last of %d surveys and %d scans", view.number("scan_plan.surveys"),
                    view.number("scan_plan.scans")), "%.1f %%", 100 * view.real("heap.live_bytes") / max);
        }
    }

    /** With default options, and four busy threads. Shares are of the maximum heap. */
    private void filling(Vm vm) {
        heading("%s, a minute of H2 while it fills 1,200 MiB", vm);
        try (Lab lab = Lab.start(vm, "", "-Xmx1200m")) {
            lab.ask("run H2Work 2000000");
            long end = System.nanoTime() + Duration.ofMinutes(1).toNanos();
            double warned = Double.NaN;
            double step = 0;
            double live = 0;
            for (HeapView view = status(lab); System.nanoTime() < end; view = status(lab)) {
                double now = view.has("heap.live_bytes") ? view.real("heap.live_bytes") : 0;
                step = Math.max(step, (now - live) / view.real("jvm.max_heap_bytes"));
                live = now;
                if (Double.isNaN(warned) && view.rows("advice").stream()
                        .anyMatch(finding -> finding.get("kind").getAsString().equals("growth"))) {
                    warned = live / view.real("jvm.max_heap_bytes");
                }
                Await.sleep(2000);
            }
            report("the largest step from one figure to the next", "%.0f %%", 100 * step);
            report("live bytes when growth was found; NaN if it was not", "%.0f %%", 100 * warned);
        }
    }

    private void scale() {
        heading("Ten times the objects of a service-shaped heap");
        Survey[] surveys = new Survey[2];
        for (int i = 0; i < surveys.length; i++) {
            try (Lab lab = LabBench.service(Vm.DEFAULT, i == 0 ? objects / 10 : objects)) {
                surveys[i] = survey(lab);
                report(String.format("CPU for %,d objects, with %.1f MiB", surveys[i].view().number("scan.objects"),
                        surveys[i].view().real("scan.memory_bytes") / (1 << 20)), "%.0f ms", surveys[i].cpuMs());
            }
        }
        atMost("CPU: the second over the first", "%.1f x", surveys[1].cpuMs() / surveys[0].cpuMs(), 12);
        atMost("memory: the same", "%.1f x",
                surveys[1].view().real("scan.memory_bytes") / surveys[0].view().real("scan.memory_bytes"), 12);
    }

    /** Where the collector itself hardly pauses, a stall from the survey has nothing to hide behind. */
    private void stalls(Vm vm) {
        heading("%s: longest stall of an application thread in 8 s under load", vm);
        double without = longestStall(vm, false);
        report("without the agent", "%.1f ms", without);
        // The scheduler alone moves this figure by a time slice or two.
        atMost("with back-to-back surveys (as without, give 10 ms)", "%.1f ms", longestStall(vm, true), without + 10);
    }

    private double longestStall(Vm vm, boolean agent) {
        try (Lab lab = withQueue(vm, objects, agent)) {
            lab.ask("load " + bench.number("rate"));
            Await.sleep(1000);
            if (agent) {
                lab.configure("scan=1ms");
            }
            return stall(lab, () -> Await.sleep(8000));
        }
    }
}
