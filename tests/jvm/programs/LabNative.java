/** The functions of libheaplab.so. */
final class LabNative {
    static {
        System.loadLibrary("heaplab");
    }

    private LabNative() {
    }

    /** Where the object is now, with ZGC's colour bits if it has any; 0 for null. */
    static native long addressOf(Object object);

    static native long sizeOf(Object object);

    static native void holdGlobally(Object object);

    static native void holdWeakly(Object object);

    /** Sets a field to null in every class of this signature, or in all their instances. Returns how often. */
    static native long setToNull(String signature, String field);

    /** Calls mlockall, and returns its result. */
    static native long lockMemory(int flags);

    /** Walks the whole heap with JVMTI, and returns the number of references met. */
    static native long followReferences();
}
