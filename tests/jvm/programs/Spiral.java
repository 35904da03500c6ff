import java.util.HashMap;
import java.util.Map;

/**
 * Usage: {@code Spiral PERCENT}. Fills that much of its heap with sessions, says "ready", and then replaces them
 * as fast as it can. So it does little but collect, and does not run out.
 */
public final class Spiral {
    private static final Map<Long, String> SESSIONS = new HashMap<>();
    /** More than a session takes on any JVM. */
    private static final int SESSION_BYTES = 250;

    private Spiral() {
    }

    private static long missingBytes(int percent) {
        Runtime runtime = Runtime.getRuntime();
        System.gc();
        return runtime.maxMemory() / 100 * percent - (runtime.totalMemory() - runtime.freeMemory());
    }

    public static void main(String[] args) {
        int percent = Integer.parseInt(args[0]);
        long next = 0;
        for (long missing = missingBytes(percent); missing > Runtime.getRuntime().maxMemory() / 100;
                missing = missingBytes(percent)) {
            for (long end = next + missing / SESSION_BYTES; next < end; next++) {
                SESSIONS.put(next, "session-" + next);
            }
        }
        System.out.println("ready");
        for (long oldest = 0;; next++) {
            SESSIONS.remove(oldest++);
            SESSIONS.put(next, "session-" + next);
        }
    }
}
