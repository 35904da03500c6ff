package regionscope.viewer.command;

import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.source.Source;
import regionscope.viewer.view.HotView;

@Command(name = "hot", description = "The hottest fields, classes and regions; pins; native calls.")
final class HotCommand implements Runnable {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);
    private static final int ENOUGH_SAMPLES = 200;

    @Mixin
    private Target target;

    @Option(names = "--by", paramLabel = "thread|pool",
            description = "Name threads, or pools of threads with like names (default: thread).")
    private HotView.By by = HotView.By.THREAD;

    @Mixin
    private RowLimit limit;

    @Mixin
    private Output output;

    @Override
    public void run() {
        int most = limit.rows();
        target.use(source -> {
            Frame latest = source.latest();
            if (source.control().isPresent() && latest.table("sampling").get("automatic").isTrue()) {
                latest = sampleMore(source, latest);
            }
            output.show(source, latest, (page, frame) -> new HotView(page, frame, by, most).draw());
        });
    }

    /** Has the agent sample at its full rate. If that is news to it and samples are few, waits a little for more. */
    private Frame sampleMore(Source source, Frame before) {
        try {
            source.control().orElseThrow().sampleNow();
        } catch (Failure e) {
            target.warn(e.getMessage());
            return before;
        }
        long rate = before.table("sampling").get("requested_hz").orZero();
        source.follow(POLL, LONGEST_WAIT, frame -> {
            Node sampling = frame.table("sampling");
            return sampling.get("requested_hz").orZero() > rate && sampling.get("samples").orZero() < ENOUGH_SAMPLES;
        });
        return source.latest();
    }
}
