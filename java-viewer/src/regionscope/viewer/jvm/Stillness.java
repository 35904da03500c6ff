package regionscope.viewer.jvm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import regionscope.viewer.Deadline;
import regionscope.viewer.Failure;

/**
 * Tells, while the viewer waits for a JVM, that waiting is of no use. A debugger suspends threads without a signal,
 * so the process only looks idle; but one that is working on a request, or is starved of CPU, does not.
 */
final class Stillness {
    private static final Duration LIMIT = Duration.ofMillis(3500);
    private static final Duration PERIOD = Duration.ofMillis(250);
    /** What a JVM's timers take in that time at most, in ticks of 10 ms. */
    private static final long IDLE_TICKS = 10;

    private final JvmProcess process;
    private Deadline nextLook = new Deadline(PERIOD);
    private Deadline limit = new Deadline(LIMIT);
    private long ticks;

    Stillness(JvmProcess process) {
        this.process = process;
        ticks = TaskStat.of(process.file("")).cpuTicks();
    }

    /** Whether the JVM has done next to nothing for some seconds, and has no thread that is ready to. */
    boolean lasts() {
        if (!nextLook.passed()) {
            return false;
        }
        nextLook = new Deadline(PERIOD);
        long now = TaskStat.of(process.file("")).cpuTicks();
        if (now - ticks > IDLE_TICKS) {
            ticks = now;
            limit = new Deadline(LIMIT);
        }
        return limit.passed() && !hasBusyThread();
    }

    Failure failure() {
        return new Failure("JVM " + process.pid() + " does not answer, and its threads stand still: they are suspended,"
                + " as by a debugger; resume them first");
    }

    /** Ready to run, or waiting for a disk. */
    private boolean hasBusyThread() {
        try (Stream<Path> threads = Files.list(process.file("task"))) {
            return threads.anyMatch(thread -> "RD".indexOf(TaskStat.of(thread).state()) >= 0);
        } catch (IOException gone) {
            return false;
        }
    }
}
