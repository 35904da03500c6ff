import java.util.function.Supplier;

/** The functions of libroots.so. */
final class RootsNative {
    static {
        System.loadLibrary("roots");
    }

    private RootsNative() {
    }

    /** Never leaves it. */
    static native void enterMonitor(Object object);

    /** Runs the task while a local reference, from before a pushed frame, holds what the supplier gave. */
    static native void holdLocally(Supplier<Object> supplier, Runnable task);

    /** Stops a thread wherever it is, and returns true; or leaves it running if that is in native code. */
    static native boolean suspendInJava(Thread thread);
}
