package regionscope.viewer.command;

import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.jvm.Control;
import regionscope.viewer.source.Source;
import regionscope.viewer.text.Progress;
import regionscope.viewer.text.Units;
import regionscope.viewer.view.AllocationsView;
import regionscope.viewer.view.Collapsed;
import regionscope.viewer.view.RetainedView;

@Command(name = "allocations", description = "Sample allocations for a while, and show where they are made.",
        footer = "%nA counter file or a recording shows the samples that it has.")
final class AllocationsCommand implements Runnable {
    private static final Duration POLL = Duration.ofMillis(100);
    /** How long after its time the agent may take to publish a sampling. */
    private static final Duration GRACE = Duration.ofSeconds(30);
    private static final Duration SURVEY_WAIT = Duration.ofMinutes(1);

    @Spec
    private CommandSpec spec;

    @Mixin
    private Target target;

    @Option(names = {"-d", "--duration"}, paramLabel = "TIME", description = "Sample for this long (default: 10s).")
    private Duration duration;

    @Option(names = "--last", description = "Show the last samples, and take none.")
    private boolean last;

    @Option(names = "--collapsed", description = "Print a line for each site, as flame graph tools read them.")
    private boolean collapsed;

    @Option(names = "--retained", description = "Show only what is still alive, by the holder that retains it.")
    private boolean retained;

    @Mixin
    private RowLimit limit;

    @Mixin
    private Output output;

    @Override
    public void run() {
        int most = limit.rows();
        output.refuseWith("--collapsed", collapsed);
        if (retained && collapsed) {
            throw Failure.usage("give only one of --retained and --collapsed");
        }
        target.use(source -> {
            if (!last && source.control().isPresent()) {
                try (var progress = new Progress(spec.commandLine().getErr())) {
                    sample(source, duration == null ? Control.ALLOCATION_TIME : duration, progress);
                    if (retained) {
                        awaitSites(source, SURVEY_WAIT, progress);
                    }
                }
            } else if (duration != null) {
                throw Failure.usage("--duration is for sampling a running JVM, by its pid and without --last");
            }
            Frame latest = source.latest();
            if (collapsed) {
                Collapsed.allocations(latest, output.writer());
            } else if (retained) {
                output.show(source, latest, (page, frame) -> RetainedView.draw(page, frame, most));
            } else {
                output.show(source, latest, (page, frame) -> AllocationsView.draw(page, frame, most,
                        "'regionscope allocations " + frame.table("jvm").get("pid").text("PID") + "' does it"));
            }
        });
    }

    /** Has the holders measured again, if surveys are on, until that was with all the samples taken so far. */
    static void awaitSites(Source source, Duration patience, Progress progress) {
        Frame sampled = source.latest();
        Node sampling = sampled.table("allocation_sampling");
        long endMs = sampling.get("timestamp_ms").orZero();
        if (sampling.get("samples").orZero() == 0 || "off".equals(sampled.at("agent.options.scan").text())) {
            return;
        }
        source.control().orElseThrow().watch(Control.ALLOCATION_TIME);
        source.follow(POLL, patience, frame -> {
            progress.show("Looking for the samples that are still alive", "");
            Node holding = frame.table("holding");
            // With every sample freed, a survey has none.
            return holding.get("samples_timestamp_ms").present() ? holding.get("samples_timestamp_ms").orZero() < endMs
                    : holding.get("number").orZero() < sampled.table("holding").get("number").orZero() + 2;
        });
    }

    /** Samples a running JVM for this long, and says so meanwhile. */
    static void sample(Source source, Duration time, Progress progress) {
        source.control().orElseThrow().sampleAllocations(time);
        // Under allocations=on the sampling goes on after its time.
        source.follow(POLL, time.plus(GRACE), frame -> {
            progress.show("Sampling allocations for " + Units.duration(time.toMillis()), "");
            Node sampling = frame.table("allocation_sampling");
            return sampling.get("active").isTrue() && sampling.get("duration_ms").orZero() < time.toMillis();
        });
    }
}
