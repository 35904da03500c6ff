import java.util.List;
import java.util.Vector;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * Parks 100 threads, each with an Item in a frame. A collection then moves those, and new threads take the memory in
 * which they lay without writing to it, so that the old copies are still there. Prints "ready".
 */
public final class Sleepers {
    static final class Item {
    }

    private static final int THREADS = 100;
    private static final List<Object> BETWEEN = new Vector<>();
    private static volatile Object sink;

    private Sleepers() {
    }

    public static void main(String[] args) throws Exception {
        CountDownLatch parked = new CountDownLatch(THREADS);
        for (int i = 0; i < THREADS; i++) {
            HeapLab.daemon("sleeper", () -> sleepWithItem(parked));
        }
        parked.await();
        System.gc();
        BETWEEN.clear();
        System.gc();
        for (int i = 0; i < 3 * THREADS; i++) {
            HeapLab.daemon("brief", () -> sink = new Object()).join();
        }
        System.out.println("ready");
        System.in.read();
    }

    private static void sleepWithItem(CountDownLatch parked) {
        BETWEEN.add(new byte[100_000]);
        Item item = new Item();
        parked.countDown();
        while (!Thread.interrupted()) {
            LockSupport.park();
        }
        sink = item;
    }
}
