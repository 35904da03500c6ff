package regionscope.support;

import static org.junit.jupiter.api.Assertions.fail;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** Waiting for a condition. Deadlines are generous, since only a failing test reaches one. */
public final class Await {
    public static final Duration DEADLINE = Duration.ofSeconds(Long.parseLong(
            System.getenv().getOrDefault("REGIONSCOPE_DEADLINE", "120")));

    private static final int LONGEST_POLL_MILLIS = 200;
    private static final int SHOWN = 3000;

    private Await() {
    }

    public static void until(String what, Callable<Boolean> condition) {
        until(what, condition, Boolean::booleanValue);
    }

    /** Returns the first value that passes. An exception from the probe counts as "not yet". */
    public static <T> T until(String what, Callable<T> probe, Predicate<T> passes) {
        return until(what, DEADLINE, probe, passes);
    }

    public static <T> T until(String what, Duration limit, Callable<T> probe, Predicate<T> passes) {
        long deadline = System.nanoTime() + limit.toNanos();
        for (int poll = 10;; poll = Math.min(LONGEST_POLL_MILLIS, poll * 2)) {
            T value = null;
            Throwable problem = null;
            try {
                value = probe.call();
                if (passes.test(value)) {
                    return value;
                }
            } catch (Exception | AssertionError e) {
                problem = e;
            }
            if (System.nanoTime() - deadline > 0) {
                String last = String.valueOf(value);
                fail("gave up waiting for " + what + "; last saw "
                        + last.substring(0, Math.min(SHOWN, last.length())), problem);
            }
            sleep(poll);
        }
    }

    public static void sleep(long millis) {
        uninterrupted(() -> {
            Thread.sleep(millis);
            return null;
        });
    }

    /** A call that blocks. */
    public interface Blocking<T> {
        T call() throws InterruptedException;
    }

    public static <T> T uninterrupted(Blocking<T> blocking) {
        try {
            return blocking.call();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
