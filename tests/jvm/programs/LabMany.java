import java.lang.ref.SoftReference;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A great number of the objects that a marker treats apart. */
final class LabMany {
    static final class Handle {
        static volatile boolean finalized;

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            finalized = true;
        }
    }

    private LabMany() {
    }

    static Object[] build(String kind, int count) {
        Object[] all = new Object[count];
        for (int i = 0; i < count; i++) {
            all[i] = one(kind);
        }
        return all;
    }

    private static Object one(String kind) {
        switch (kind) {
            case "soft":
                return new SoftReference<>(new byte[8]);
            case "finalizable":
                return new Handle();
            case "queues":
                return new ConcurrentLinkedQueue<>();
            default:
                throw new IllegalArgumentException(kind);
        }
    }
}
