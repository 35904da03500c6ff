package regionscope.api;

import java.nio.ByteBuffer;

/**
 * The agent's native methods. No library is loaded: the JVM looks for {@code link} in its agents, and that
 * registers the others.
 */
final class Bridge {
    private static volatile boolean linked = tryToLink();

    private Bridge() {
    }

    /** Whether the native methods may be called. Once true it stays so, also when the agent is stopped. */
    static boolean isLinked() {
        return linked;
    }

    static native boolean running();

    /** The byte that the agent reads for a platform thread; null if the agent is stopped, or the thread has ended. */
    static native ByteBuffer cellOf(Thread thread);

    /** Sets the choice of the current virtual thread, and returns the one before. */
    static native byte chooseVirtual(byte choice);

    static native boolean selected(Thread thread);

    private static native boolean link();

    private static boolean tryToLink() {
        try {
            return link();
        } catch (UnsatisfiedLinkError noAgent) {
            return false;
        }
    }

    /** The agent calls this, on its own thread, when it starts in a JVM that has loaded this class. */
    private static void attached() {
        linked = true;
        Choice.connectAll();
    }
}
