import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** Serves a request every 5 ms, each of so many microseconds of work, and notes how late each answer is. */
final class LabRequests {
    private static final long PERIOD_NS = 5_000_000;

    private final long[] latencies = new long[1 << 16];
    private int count;

    LabRequests(int workMicros) {
        HeapLab.daemon("requests", () -> {
            for (long due = System.nanoTime();; due += PERIOD_NS) {
                LockSupport.parkNanos(due - System.nanoTime());
                long end = System.nanoTime() + workMicros * 1000L;
                long now = 0;
                do {
                    now = System.nanoTime();
                } while (now < end);
                note(now - due);
            }
        });
    }

    private synchronized void note(long latency) {
        latencies[count++ % latencies.length] = latency;
    }

    /** Of those since the last call, in nanoseconds. */
    synchronized long takePercentile(int percent) {
        long[] sorted = Arrays.copyOf(latencies, Math.min(Math.max(count, 1), latencies.length));
        Arrays.sort(sorted);
        count = 0;
        return sorted[(sorted.length - 1) * percent / 100];
    }
}
