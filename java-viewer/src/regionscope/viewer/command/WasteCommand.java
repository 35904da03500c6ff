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
import regionscope.viewer.source.Source;
import regionscope.viewer.text.Progress;
import regionscope.viewer.text.Units;
import regionscope.viewer.view.WasteView;

@Command(name = "waste", description = "What could be saved: duplicate strings, empty collections, spare capacity.",
        footer = "%nIn a running JVM a survey measures it, with no pause. A file shows the figures that it has.")
final class WasteCommand implements Runnable {
    private static final Duration POLL = Duration.ofMillis(25);
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    @Spec
    private CommandSpec spec;

    @Mixin
    private Target target;

    @Option(names = "--last", description = "Show the last figures, and measure nothing.")
    private boolean last;

    @Mixin
    private RowLimit limit;

    @Mixin
    private Output output;

    @Override
    public void run() {
        int most = limit.rows();
        target.use(source -> {
            if (!last && source.control().isPresent()) {
                try (var progress = new Progress(spec.commandLine().getErr())) {
                    measure(source, PATIENCE, progress);
                }
            }
            output.show(source, source.latest(), (page, frame) -> WasteView.draw(page, frame, most));
        });
    }

    /** Has a running JVM's waste measured, and fails unless that gives figures in time. */
    static void measure(Source source, Duration patience, Progress progress) {
        source.control().orElseThrow().measureWaste();
        source.follow(POLL, patience, frame -> {
            progress.show("Measuring waste", "");
            return frame.table("waste_survey").get("measuring").isTrue();
        });
        Frame frame = source.latest();
        Node survey = frame.table("waste_survey");
        String failure = survey.get("failure").text();
        if (survey.get("measuring").isTrue()) {
            failure = frame.running() ? "it has not ended after " + Units.duration(patience.toMillis())
                    : "the JVM exited, or its agent stopped";
        }
        if (failure != null) {
            throw new Failure("the survey of waste gave no figures: " + failure);
        }
    }
}
