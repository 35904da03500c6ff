package regionscope.viewer.command;

import java.time.Duration;
import java.util.function.Predicate;
import picocli.CommandLine.Option;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.source.Source;

/** Which frames of a source a command takes, as a mixin. */
final class Span {
    @Option(names = {"-d", "--duration"}, paramLabel = "TIME", description = "Stop after this time.")
    private Duration duration;

    @Option(names = "--interval", paramLabel = "TIME",
            description = "Time between frames (default: 100ms, or all frames of a recording).")
    private Duration interval;

    private long firstMs = -1;
    private long dueMs;

    boolean bounded() {
        return duration != null;
    }

    void check() {
        if (interval != null && interval.isZero()) {
            throw Failure.usage("--interval must be 1ms or more");
        }
    }

    /** A live source is timed by the clock, since it may have no new frame; a recording by its own times. */
    void follow(Source source, Predicate<Frame> each) {
        if (source.live()) {
            source.follow(interval == null ? Duration.ofMillis(100) : interval, duration, each);
        } else {
            source.follow(Duration.ZERO, frame -> takeRecorded(frame, each));
        }
    }

    private boolean takeRecorded(Frame frame, Predicate<Frame> each) {
        firstMs = firstMs < 0 ? frame.timestampMs() : firstMs;
        if (duration != null && frame.timestampMs() - firstMs > duration.toMillis()) {
            return false;
        }
        if (interval == null || frame.timestampMs() >= dueMs || !frame.running()) {
            dueMs = interval == null ? 0 : frame.timestampMs() + interval.toMillis();
            return each.test(frame);
        }
        return true;
    }
}
