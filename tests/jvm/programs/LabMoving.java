import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Data whose way in keeps changing, while its size hardly does. */
final class LabMoving {
    private static volatile CompletableFuture<Long> pending;
    private static volatile Map<Long, String> settings = new HashMap<>();

    private LabMoving() {
    }

    /** A loop written as recursion: each stage waits for the next, and all are held through the newest alone. */
    private static CompletableFuture<Long> poll() {
        pending = new CompletableFuture<>();
        return pending.thenCompose(reply -> poll());
    }

    static void startStages(int atFirst) {
        poll();
        for (long reply = 0; reply < atFirst; reply++) {
            pending.complete(reply);
        }
        HeapLab.daemon("replies", () -> {
            for (long reply = 0;; reply++) {
                pending.complete(reply);
                LockSupport.parkNanos(500_000);
            }
        });
    }

    /** Each change copies the whole map. */
    static void startCopying(int entries) {
        for (long key = 0; key < entries; key++) {
            settings.put(key, "value-" + key);
        }
        HeapLab.daemon("copier", () -> {
            while (true) {
                Thread.sleep(300);
                settings = new HashMap<>(settings);
            }
        });
    }
}
