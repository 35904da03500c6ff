package regionscope.viewer;

import java.time.Duration;

/** Paces a loop that polls for something, and ends it in time. */
public final class Deadline {
    private static final long LONGEST_NAP_MS = 20;

    private final long startNs = System.nanoTime();
    private final Duration limit;
    private long napMs;

    public Deadline(Duration limit) {
        this.limit = limit;
    }

    public boolean passed() {
        return System.nanoTime() - startNs >= limit.toNanos();
    }

    /** Sleeps, a little longer each time. Returns false once the time is up. */
    public boolean nap() {
        if (passed()) {
            return false;
        }
        napMs = Math.min(napMs + 1, LONGEST_NAP_MS);
        sleep(Duration.ofMillis(napMs));
        return true;
    }

    public static void sleep(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("interrupted");
        }
    }
}
