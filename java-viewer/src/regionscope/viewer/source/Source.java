package regionscope.viewer.source;

import java.nio.file.Path;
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

    /** The file that a target names. jstat wants a prefix, so people will type it. */
    static Path path(String target) {
        return Path.of(target.startsWith("file:") ? target.substring("file:".length()) : target);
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
        follow(interval, null, each);
    }

    /** The same for a live source, which also ends after `duration` unless that is null. */
    default void follow(Duration interval, Duration duration, Predicate<Frame> each) {
        long firstNs = System.nanoTime();
        Frame last = null;
        while (true) {
            long startNs = System.nanoTime();
            Frame frame = latest();
            boolean running = frame.running();
            boolean fresh = last == null || frame.sequence() != last.sequence()
                    || frame.observedState() != last.observedState();
            if (fresh && !each.test(frame) || !running) {
                return;
            }
            last = frame;
            Duration rest = interval.minusNanos(System.nanoTime() - startNs);
            if (duration != null && rest.plusNanos(System.nanoTime() - firstNs).compareTo(duration) > 0) {
                return;
            }
            Deadline.sleep(rest.isNegative() ? Duration.ZERO : rest);
        }
    }

    /**
     * Goes on where the last {@link #follow} or `followAppended` of a recording ended, and hands over the frames that
     * have been added to its file since. It never waits. Other sources have none.
     */
    default void followAppended(Predicate<Frame> each) {
    }

    /** What the user should know of the last reading: that a recording has damaged frames, which were left out. */
    default Optional<String> warning() {
        return Optional.empty();
    }

    /** The way to the agent, if the target is a process. */
    default Optional<Control> control() {
        return Optional.empty();
    }

    @Override
    default void close() {
    }
}
