package regionscope.viewer.command;

import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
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
            var view = new WhyView(frame, source.live(), refusal);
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
            source.follow(POLL, limit, frame -> {
                Verdict verdict = Verdict.of(frame);
                boolean waiting = !answers(verdict);
                if (waiting) {
                    progress.show("Watching for up to " + Units.duration(limit.toMillis()), verdict.summary());
                }
                return waiting;
            });
            Frame frame = source.latest();
            if (frame.running() && WhyView.needsSamples(frame)) {
                findLine(source, progress);
            }
        }
    }

    /** A rise that has no holder yet says too little to stop for. */
    private static boolean answers(Verdict verdict) {
        return verdict.state() == Verdict.State.RISING ? verdict.holder() != null
                : verdict.state() != Verdict.State.UNKNOWN;
    }

    private void findLine(Source source, Progress progress) {
        try {
            AllocationsCommand.sample(source, Control.ALLOCATION_TIME, progress);
            // The answer to any request comes after new advice, which then has all the samples.
            source.control().orElseThrow().send("");
        } catch (Failure e) {
            refusal = e.getMessage();
        }
    }
}
