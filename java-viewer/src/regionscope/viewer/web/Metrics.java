package regionscope.viewer.web;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Kind;
import regionscope.viewer.frame.Node;
import regionscope.viewer.frame.Region;

/**
 * One JVM's aggregate figures as Prometheus metrics. The number of series is bounded: but for its identity, a few
 * holders and the causes of collections, every label takes its values from a list here.
 */
final class Metrics {
    static final String TYPE = "text/plain; version=0.0.4";

    private static final List<String> FINDINGS = List.of("growth", "heap-pressure", "class-loader-leak",
            "finalizer-backlog", "humongous-churn", "humongous-waste", "false-sharing", "true-sharing", "pinning",
            "place-regions", "place-threads", "use-numa", "interleave", "bind-to-node", "nothing-to-gain",
            "not-enough-data");
    private static final List<String> FEATURES = List.of("regions", "scan", "survey", "threads", "sampling", "fields",
            "methods", "pins", "natives", "api", "pages", "apply", "mirror", "file", "allocations");
    private static final int MOST_HOLDERS = 5;
    private static final int MOST_CAUSES = 32;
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
        // The last figures of a JVM that has gone would pass for current ones.
        if (running) {
            metrics.heap();
            metrics.collections();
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
        add("agent_cpu_seconds_total", "CPU time of the agent's threads.", seconds(frame.table("agent").get("cpu_ms")));
        add("out_of_memory_seen", "Whether the agent has seen the heap run out.",
                jvm.get("out_of_memory").isTrue() || frame.table("out_of_memory").present() ? 1 : 0);
        Node features = frame.table("features");
        for (String feature : FEATURES) {
            Node available = features.get(feature).get("available");
            if (available.present()) {
                add("feature_available", "Whether a feature works in this JVM.", available.isTrue() ? 1 : 0,
                        "feature", feature);
            }
        }
    }

    private void heap() {
        Node heap = frame.table("heap");
        add("heap_max_bytes", "The heap's limit.", frame.table("jvm").get("max_heap_bytes").whole());
        add("heap_committed_bytes", "Committed heap.", heap.get("committed_bytes").whole());
        add("heap_used_bytes", "Used heap, garbage included.", heap.get("used_bytes").whole());
        add("heap_live_bytes", "Live heap at the last survey or scan.", heap.get("live_bytes").whole());
        if (heap.get("live_bytes").present()) {
            add("heap_live_info", "How good the live bytes are.", 1, "quality", heap.get("live_quality").text(""));
        }
        add("heap_soft_bytes", "Live bytes that only soft references keep.", heap.get("soft_bytes").whole());
        add("heap_doubtful_bytes", "Live bytes that only guessed roots keep.", heap.get("doubtful_bytes").whole());
        add("heap_used_after_collection_bytes", "Used heap when the last collection had ended.",
                heap.get("used_after_collection_bytes").whole());
        add("allocation_bytes_per_second", "Recent rate of allocation.", heap.get("allocation_bytes_per_s").whole());
        add("humongous_waste_bytes", "Unusable bytes behind humongous objects.",
                heap.get("humongous_waste_bytes").whole());
        add("gc_pauses_total", "Collector pauses.", heap.get("pauses").whole());
        add("gc_pause_seconds_total", "Length of those pauses.", seconds(heap.get("pause_ms")));
    }

    private void collections() {
        for (Node group : frame.table("collections").items().stream().limit(MOST_CAUSES).toList()) {
            String[] labels = {"kind", group.get("kind").text(""), "cause", group.get("cause").text("unknown")};
            add("collections_total", "Pauses by kind and cause, since the agent started.", group.get("count").whole(),
                    labels);
            add("collection_pause_seconds_total", "Length of those pauses.", seconds(group.get("pause_ms")), labels);
            add("collection_longest_pause_seconds", "The longest of them.", seconds(group.get("longest_ms")), labels);
        }
    }

    private void holders() {
        add("holders_timestamp_seconds", "When the holders were found.",
                seconds(frame.table("holding").get("timestamp_ms")));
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
        add("region_size_bytes", "Size of a region.", frame.regionBytes());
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
        Node scan = frame.table("scan");
        Node plan = frame.table("scan_plan");
        add("scans_total", "Scans that finished.", plan.get("scans").whole());
        add("scans_abandoned_total", "Scans that gave up.", plan.get("abandoned").whole());
        add("surveys_total", "Surveys that finished.", plan.get("surveys").whole());
        if (plan.present()) {
            add("survey_failing", "Whether the agent says why surveys give no figures, or are late.",
                    plan.get("survey_reason").present() ? 1 : 0);
        }
        add("scan_timestamp_seconds", "When the last survey or scan ran.", seconds(scan.get("timestamp_ms")));
        add("scan_pause_seconds", "Its pause; 0 for a survey.", seconds(scan.get("pause_ms")));
        add("scan_live_objects", "The live objects that it found.", scan.get("objects").whole());
        add("scan_predicted_pause_seconds", "Expected pause of a scan asked for now.",
                seconds(plan.get("predicted_pause_ms")));
    }

    private void threads() {
        Node threads = frame.table("threads");
        if (threads.present()) {
            add("threads", "Java threads.", threads.items().size());
            add("threads_selected", "Java threads that are selected.",
                    threads.items().stream().filter(thread -> thread.get("selected").isTrue()).count());
        }
        Node sampling = frame.table("sampling");
        add("window_samples", "Samples in the window.", sampling.get("samples").whole());
        add("window_heap_samples", "Samples in the window with a heap address.", sampling.get("heap_samples").whole());
        Node pins = frame.table("pins");
        if (pins.present()) {
            add("pins_held", "Threads inside a JNI critical section.",
                    pins.items().stream().filter(pin -> pin.get("holding").isTrue()).count());
        }
    }

    private void findings() {
        Node advice = frame.table("advice");
        for (String kind : advice.present() ? FINDINGS : List.<String>of()) {
            long count = advice.items().stream().filter(finding -> kind.equals(finding.get("kind").text())).count();
            add("findings", "Findings by kind.", count, "kind", kind);
        }
    }

    private void add(String name, String help, Number value, String... labels) {
        out.add(name, help, value, Stream.concat(Stream.of("pid", pid), Stream.of(labels)).toArray(String[]::new));
    }

    private static Double seconds(Node milliseconds) {
        return milliseconds.real() == null ? null : milliseconds.real() / MS_PER_SECOND;
    }
}
