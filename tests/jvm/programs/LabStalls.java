import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Measures pauses as an application thread sees them: the longest gap between its naps. */
final class LabStalls {
    private static final long NAP_NS = 500_000;

    private final AtomicLong longest = new AtomicLong();
    private volatile long naps;

    LabStalls() {
        HeapLab.daemon("stall-meter", () -> {
            for (long last = System.nanoTime();; naps++) {
                LockSupport.parkNanos(NAP_NS);
                long now = System.nanoTime();
                longest.accumulateAndGet(now - last - NAP_NS, Math::max);
                last = now;
            }
        });
    }

    /** The longest stall since the last call, in nanoseconds. */
    long take() {
        // A stall that has just ended may not be written down yet.
        for (long seen = naps; naps < seen + 2;) {
            LockSupport.parkNanos(NAP_NS);
        }
        return longest.getAndSet(0);
    }
}
