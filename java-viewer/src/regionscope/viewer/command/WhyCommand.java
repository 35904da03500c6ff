package regionscope.viewer.command;

import java.time.Duration;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import regionscope.viewer.Deadline;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Verdict;
import regionscope.viewer.jvm.AgentLoader;
import regionscope.viewer.jvm.Control;
import regionscope.viewer.jvm.JvmProcess;
import regionscope.viewer.source.Source;
import regionscope.viewer.text.Progress;
import regionscope.viewer.text.Units;
import regionscope.viewer.view.WhyView;

@Command(name = "why", description = "From a pid to the answer: the verdict, the field to change and its line.",
        footer = "%nIt loads the agent if need be, and leaves it running. A counter file or a recording is answered"
                + " at once.")
final class WhyCommand implements Runnable {
    private static final Duration USUAL_WATCH = Duration.ofMinutes(2);
    private static final Duration SURVEY_WAIT = Duration.ofSeconds(20);
    private static final Duration HURRY = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofMillis(250);

    @Spec
    private CommandSpec spec;

    @Mixin
    private Target target;

    @Option(names = {"-d", "--duration"}, paramLabel = "TIME",
            description = "Wait this long at most for a verdict (default: 2min).")
    private Duration duration;

    @Option(names = "--markdown", description = "Print Markdown, for a ticket.")
    private boolean markdown;

    @Mixin
    private Output output;

    /** Why allocations could not be sampled, or null. */
    private String refusal;
    /** Why waste could not be measured, or null. */
    private String wasteFailure;
    private Deadline renewal = new Deadline(Duration.ZERO);

    @Override
    public void run() {
        output.refuseWith("--markdown", markdown);
        if (duration != null && target.process().isEmpty()) {
            throw Failure.usage("--duration is for watching a running JVM, by its pid");
        }
        target.process().ifPresent(this::loadAgent);
        target.use(source -> {
            if (source.control().isPresent()) {
                investigate(source);
            }
            Frame frame = source.latest();
            var view = new WhyView(frame, source.live(), refusal, wasteFailure);
            if (markdown) {
                view.markdown().forEach(output.writer()::println);
            } else {
                output.print(frame, false, (page, rows) -> view.draw(page));
            }
        });
    }

    private void loadAgent(JvmProcess process) {
        if (process.agent().isEmpty()) {
            new AgentLoader(process).load("");
            spec.commandLine().getErr().println("Loaded the agent. It stays until 'regionscope attach "
                    + process.pid() + " stop'.");
        }
    }

    private void investigate(Source source) {
        Duration limit = duration == null ? USUAL_WATCH : duration;
        try (var progress = new Progress(spec.commandLine().getErr())) {
            watch(source, limit, progress, "Watching", WhyCommand::isOpen);
            boolean settled = !isOpen(source.latest());
            Duration surveyWait = limit.compareTo(SURVEY_WAIT) < 0 ? limit : SURVEY_WAIT;
            watch(source, surveyWait, progress, "Looking for the holder", WhyCommand::awaitsHolder);
            if (source.latest().running()) {
                measureWaste(source, surveyWait, progress);
            }
            Frame frame = source.latest();
            if (frame.running() && WhyView.needsSamples(frame)) {
                findLine(source, progress);
            }
            // The figures that came meanwhile may have opened the verdict again.
            if (settled) {
                watch(source, surveyWait, progress, "Watching", WhyCommand::isOpen);
            }
        }
    }

    private static boolean isOpen(Frame frame) {
        return Verdict.of(frame).state() == Verdict.State.UNKNOWN;
    }

    private void watch(Source source, Duration limit, Progress progress, String doing, Predicate<Frame> goOn) {
        source.follow(POLL, limit, frame -> {
            boolean waiting = goOn.test(frame) && canLearnMore(frame);
            if (waiting) {
                progress.show(doing + " for up to " + Units.duration(limit.toMillis()), Verdict.of(frame).summary());
                hurry(source.control().orElseThrow());
            }
            return waiting;
        });
    }

    /** With neither surveys nor the parts of memory, waiting settles nothing. */
    private static boolean canLearnMore(Frame frame) {
        return !frame.at("features.scan.reason").present() || !frame.at("features.memory.reason").present();
    }

    /** The request is short and is renewed, so that the extra surveys end soon after the viewer does. */
    private void hurry(Control control) {
        if (renewal.passed()) {
            renewal = new Deadline(HURRY.dividedBy(2));
            try {
                control.watch(HURRY);
            } catch (Failure olderOrUnreachable) {
                // The verdict then comes at the agent's own pace, or says what has become of the JVM.
            }
        }
    }

    /** A rise, or a full heap, is seen before the holders have been measured often enough to blame one. */
    private static boolean awaitsHolder(Frame frame) {
        Verdict verdict = Verdict.of(frame);
        return verdict.holder() == null && verdict.evidence().members().containsKey("holder")
                && (verdict.state() == Verdict.State.RISING || !frame.table("holders").present());
    }

    private void measureWaste(Source source, Duration patience, Progress progress) {
        try {
            WasteCommand.measure(source, patience, progress);
            // The answer to any request comes after new advice, which then has the figures.
            source.control().orElseThrow().send("");
        } catch (Failure e) {
            wasteFailure = e.getMessage();
        }
    }

    private void findLine(Source source, Progress progress) {
        try {
            AllocationsCommand.sample(source, Control.ALLOCATION_TIME, progress);
            AllocationsCommand.awaitSites(source, SURVEY_WAIT, progress);
            // The answer to any request comes after new advice, which then has all the samples.
            source.control().orElseThrow().send("");
        } catch (Failure e) {
            refusal = e.getMessage();
        }
    }
}
