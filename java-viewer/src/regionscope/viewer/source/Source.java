package regionscope.viewer.source;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import regionscope.viewer.Deadline;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.jvm.Control;

/** Where frames come from: a running JVM, a counter file or a recording. Any thread may call any method. */
public interface Source extends AutoCloseable {
    /** Digits name a process, and anything else a file. */
    static Source open(String target) {
        return Targets.open(target);
    }

    /** The state now, or at the end of a recording. */
    Frame latest();

    /** Whether new frames can still come. */
    default boolean live() {
        return true;
    }

    /**
     * Hands over each new frame until `each` returns false or there are no more. A recording gives its frames
     * without waiting. The last frame of a live source is the one that says that it no longer runs.
     */
    default void follow(Duration interval, Predicate<Frame> each) {
        Frame last = null;
        while (true) {
            long startNs = System.nanoTime();
            Frame frame = latest();
            boolean running = frame.running();
            boolean fresh = last == null || frame.sequence() != last.sequence() || !running;
            if (fresh && !each.test(frame) || !running) {
                return;
            }
            last = frame;
            Duration rest = interval.minusNanos(System.nanoTime() - startNs);
            Deadline.sleep(rest.isNegative() ? Duration.ZERO : rest);
        }
    }

    /** The way to the agent, if the target is a process. */
    default Optional<Control> control() {
        return Optional.empty();
    }

    @Override
    default void close() {
    }
}
