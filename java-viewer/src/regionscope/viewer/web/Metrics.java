package regionscope.viewer.web;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Kind;
import regionscope.viewer.frame.Node;
import regionscope.viewer.frame.Reference;
import regionscope.viewer.frame.Region;
import regionscope.viewer.frame.Unit;
import regionscope.viewer.frame.Verdict;

/**
 * One JVM's aggregate figures as Prometheus metrics: those that the reference names, and some that are worked out here.
 * The number of series is bounded: a label takes its values from a fixed list, or from the first rows of a table.
 */
final class Metrics {
    static final String TYPE = "text/plain; version=0.0.4";

    private static final int MOST_HOLDERS = 5;
    private static final int MOST_ROWS = 32;
    private static final String UP = "Whether the agent runs and its counters can be read.";
    private static final String GROWTH = "growth_bytes_per_s";
    private static final double MS_PER_SECOND = 1000;

    private final Exposition out = new Exposition();
    private final Frame frame;
    private final String pid;
    private final List<Node> holders;

    private Metrics(Frame frame, String pid) {
        this.frame = frame;
        this.pid = pid;
        holders = frame.table("holders").items();
    }

    /** `pid` is the JVM's as this machine knows it: in their own containers, many are pid 1. */
    static Exposition of(Frame frame, String pid) {
        var metrics = new Metrics(frame, pid);
        boolean running = frame.running();
        metrics.add("up", UP, running ? 1 : 0);
        metrics.identity();
        metrics.verdict();
        for (Reference.Metric metric : Reference.metrics()) {
            if (running || metric.path().startsWith("agent.")) {
                metrics.described(metric);
            }
        }
        // The last figures of a JVM that has gone would pass for current ones.
        if (running) {
            metrics.heap();
            metrics.holders();
            metrics.growth();
            metrics.regions();
            metrics.scans();
            metrics.threads();
            metrics.findings();
        }
        return metrics.out;
    }

    /** For a JVM whose counters cannot be read. */
    static Exposition down(String pid) {
        var out = new Exposition();
        out.add("up", UP, 0, "pid", pid);
        return out;
    }

    private void identity() {
        Node jvm = frame.table("jvm");
        add("jvm_info", "Which JVM this is.", 1, "main", jvm.get("main").text(""),
                "version", jvm.get("version").text(""), "collector", jvm.get("collector").text(""),
                "agent", frame.table("agent").get("version").text(""));
        add("update_timestamp_seconds", "When the agent last published.", frame.timestampMs() / MS_PER_SECOND);
        add("out_of_memory_seen", "Whether the agent has seen an OutOfMemoryError.", frame.sawOutOfMemory() ? 1 : 0);
        Node features = frame.table("features");
        for (String feature : Reference.words("features.*")) {
            Node available = features.get(feature).get("available");
            if (available.present()) {
                add("feature_available", "Whether a feature works in this JVM.", available.isTrue() ? 1 : 0,
                        "feature", feature);
            }
        }
    }

    /** Of a JVM that has gone, only a failure still holds. */
    private void verdict() {
        Verdict.State present = Verdict.of(frame).state();
        if (frame.running() || present == Verdict.State.FAILED) {
            for (Verdict.State state : Verdict.State.values()) {
                add("verdict", "1 for the verdict's state, and 0 for the others.", state == present ? 1 : 0,
                        "state", state.label());
            }
        }
    }

    private void heap() {
        Node heap = frame.table("heap");
        if (heap.get("live_bytes").present()) {
            add("heap_live_info", "How good the live bytes are.", 1, "quality", heap.get("live_quality").text(""));
        }
    }

    /** One series for a figure, or one for each row of the list that it is in. */
    private void described(Reference.Metric metric) {
        String[] parts = metric.path().split("\\[]\\.");
        Node start = frame.at(parts[0]);
        if (parts.length == 1) {
            add(metric.name(), metric.meaning(), value(metric, start));
            return;
        }
        for (Node row : start.items().stream().limit(MOST_ROWS).toList()) {
            String[] labels = metric.labels().entrySet().stream()
                    .flatMap(label -> Stream.of(label.getKey(), row.get(label.getValue()).text("unknown")))
                    .toArray(String[]::new);
            add(metric.name(), metric.meaning(), value(metric, row.get(parts[1])), labels);
        }
    }

    /** Prometheus wants seconds, and has no booleans. */
    private static Double value(Reference.Metric metric, Node figure) {
        if (figure.real() == null) {
            return metric.unit() == Unit.BOOLEAN && figure.present() ? Double.valueOf(figure.isTrue() ? 1 : 0) : null;
        }
        boolean milliseconds = metric.unit() == Unit.MILLISECONDS || metric.unit() == Unit.TIMESTAMP;
        return figure.real() / (milliseconds ? MS_PER_SECOND : 1);
    }

    private void holders() {
        for (Node holder : holders.stream().limit(MOST_HOLDERS).toList()) {
            add("holder_retained_bytes", "What each of the five largest holders retains.",
                    holder.get("retained_bytes").whole(), "holder", holder.get("name").text(""));
        }
    }

    /** Nested holders grow alike, so the one that a finding blames comes before the fastest. */
    private void growth() {
        Node evidence = frame.table("advice").items().stream().filter(each -> "growth".equals(each.get("kind").text()))
                .findFirst().orElse(Node.ABSENT).get("evidence");
        add("heap_full_in_seconds", "Time until a lasting rise fills the heap.",
                evidence.get("seconds_until_full").real());
        String blamed = evidence.get("holder").text("");
        ToDoubleFunction<Node> rate = holder -> Objects.requireNonNullElse(holder.get(GROWTH).real(), 0.0);
        holders.stream().filter(holder -> rate.applyAsDouble(holder) > 0)
                .max(Comparator.comparing((Node holder) -> blamed.equals(holder.get("name").text()))
                        .thenComparingDouble(rate))
                .ifPresent(holder -> add("holder_growth_bytes_per_second", "Rise of the fastest growing holder.",
                        holder.get(GROWTH).real(), "holder", holder.get("name").text("")));
    }

    private void regions() {
        if (frame.regions().isEmpty()) {
            return;
        }
        boolean committedKnown = frame.table("heap").get("committed_bytes").present();
        for (Kind kind : Kind.values()) {
            if (kind == Kind.UNCOMMITTED && !committedKnown) {
                continue;
            }
            List<Region> regions = frame.regions().stream().filter(region -> region.kind() == kind).toList();
            add("regions", "Regions by kind.", regions.size(), "kind", kind.label());
            add("regions_used_bytes", "Used heap by kind of region.",
                    regions.stream().mapToLong(Region::usedBytes).sum(), "kind", kind.label());
        }
        List<Node> known = frame.table("heap").get("known_flags").items();
        for (String flag : List.of("collection-set", "recently-allocated", "pinned")) {
            if (known.stream().anyMatch(name -> flag.equals(name.text()))) {
                long count = frame.regions().stream().filter(region -> region.flagNames().contains(flag)).count();
                add("regions_flagged", "Regions by flag.", count, "flag", flag);
            }
        }
    }

    private void scans() {
        Node plan = frame.table("scan_plan");
        if (plan.present()) {
            add("survey_failing", "Whether the agent says why surveys give no figures, or are late.",
                    plan.get("survey_reason").present() ? 1 : 0);
        }
    }

    private void threads() {
        Node threads = frame.table("threads");
        if (threads.present()) {
            add("threads", "Java threads.", threads.items().size());
            add("threads_selected", "Java threads that are selected.",
                    threads.items().stream().filter(thread -> thread.get("selected").isTrue()).count());
        }
        Node pins = frame.table("pins");
        if (pins.present()) {
            add("pins_held", "Threads inside a JNI critical section.",
                    pins.items().stream().filter(pin -> pin.get("holding").isTrue()).count());
        }
    }

    private void findings() {
        Node advice = frame.table("advice");
        for (String kind : advice.present() ? Reference.words("advice[].kind") : List.<String>of()) {
            long count = advice.items().stream().filter(finding -> kind.equals(finding.get("kind").text())).count();
            add("findings", "Findings by kind.", count, "kind", kind);
        }
    }

    private void add(String name, String help, Number value, String... labels) {
        out.add(name, help, value, Stream.concat(Stream.of("pid", pid), Stream.of(labels)).toArray(String[]::new));
    }
}
