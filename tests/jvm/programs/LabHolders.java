import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/** Memory that is held in each of the ways that holders tell apart. Each piece is PIECE bytes and a header. */
final class LabHolders {
    static final class Cart {
        final List<byte[]> lines = pieces(2);
    }

    /** Its finalizer never returns, so that the others wait. */
    static final class Stuck {
        final byte[] data = new byte[PIECE];

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            park();
        }
    }

    /** A node that was unlinked from its queue stays here, as an iterator would keep it. */
    static final class Cursor {
        Object iterator;
    }

    private static final int PIECE = 64 << 10;
    private static final ThreadLocal<List<byte[]>> SCRATCH = new ThreadLocal<>();
    private static final List<SoftReference<byte[]>> PAGES = new ArrayList<>();
    private static final List<Object> PLUGINS = new ArrayList<>();
    private static final List<ByteBuffer> BUFFERS = new ArrayList<>();
    private static final Cursor CURSOR = new Cursor();
    private static Map<String, Cart> carts;
    private static List<byte[]> byId;
    private static List<byte[]> byName;

    private LabHolders() {
    }

    private static List<byte[]> pieces(int count) {
        List<byte[]> list = new ArrayList<>();
        while (list.size() < count) {
            list.add(new byte[PIECE]);
        }
        return list;
    }

    private static void park() {
        for (;;) {
            LockSupport.park();
        }
    }

    static void plant(String what) throws ReflectiveOperationException, IOException, InterruptedException {
        if (what.equals("abandoned-queue")) {
            abandonQueue();
        } else if (what.equals("soft")) {
            pieces(50).forEach(page -> PAGES.add(new SoftReference<>(page)));
        } else {
            plantFirm();
        }
    }

    private static void plantFirm() throws ReflectiveOperationException, IOException, InterruptedException {
        carts = new HashMap<>();
        for (int i = 0; i < 80; i++) {
            carts.put("secret-key-" + i, new Cart());
        }
        byId = pieces(60);
        byName = new ArrayList<>(byId);
        LabNative.holdGlobally(pieces(30));
        for (int i = 0; i < 6; i++) {
            PLUGINS.add(LabLoaders.load(20_000));
        }
        for (int i = 0; i < 5; i++) {
            ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
            BUFFERS.add(buffer.duplicate());
            BUFFERS.add(buffer.slice());
        }
        startWorkers();
        for (int i = 0; i < 21; i++) {
            new Stuck();
        }
    }

    /** They stay in the middle of using the carts. */
    private static void startWorkers() throws InterruptedException {
        CountDownLatch ready = new CountDownLatch(4);
        for (int i = 0; i < 4; i++) {
            HeapLab.daemon("worker-" + i, () -> {
                SCRATCH.set(pieces(10));
                Map<String, Cart> inUse = carts;
                List<byte[]> own = pieces(6);
                ready.countDown();
                while (inUse.size() + own.size() > 0) {
                    LockSupport.park();
                }
            });
        }
        ready.await();
    }

    /** The dead nodes of a long queue lie right behind a live one that points at itself. */
    private static void abandonQueue() {
        LinkedBlockingQueue<Object> kept = new LinkedBlockingQueue<>();
        LinkedBlockingQueue<Object> dead = new LinkedBlockingQueue<>();
        kept.add("taken");
        kept.add("also taken");
        CURSOR.iterator = kept.iterator();
        kept.remove();
        kept.remove();
        for (int i = 0; i < 100_000; i++) {
            dead.add(new Cursor());
        }
    }
}
