import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Objects that are held in one way only, with a class for each way, so that a class count tells on it. */
final class LabRoots {
    /** Of each class. */
    static final int COUNT = 5000;

    static class Item {
        long weight;
    }

    static final class ByStatic extends Item { }

    static final class ByFrame extends Item { }

    static final class ByCompiledFrame extends Item { }

    static final class ByVirtualFrame extends Item { }

    static final class ByJniGlobal extends Item { }

    static final class ByThreadLocal extends Item { }

    static final class BySoftReference extends Item { }

    static final class ByWeakReference extends Item { }

    static final class ByJniWeak extends Item { }

    static final class ByNothing extends Item { }

    private static final int VIRTUAL_THREADS = 500;
    private static final List<Object> KEPT = new ArrayList<>();
    private static final ThreadLocal<Item[]> LOCAL = new ThreadLocal<>();
    private static volatile long spins;

    private LabRoots() {
    }

    private static Item[] items(int count, Supplier<Item> maker) {
        Item[] items = new Item[count];
        for (int i = 0; i < count; i++) {
            items[i] = maker.get();
        }
        return items;
    }

    static void hold() throws InterruptedException {
        KEPT.add(items(COUNT, ByStatic::new));
        LabNative.holdGlobally(items(COUNT, ByJniGlobal::new));
        CountDownLatch ready = new CountDownLatch(1);
        HeapLab.daemon("holder", () -> {
            LOCAL.set(items(COUNT, ByThreadLocal::new));
            park(COUNT, ByFrame::new, ready);
        });
        ready.await();
    }

    /** Each is held on its own, so that a stale word on a stack can keep only one of them alive. */
    static void litter() {
        // Here, because Shenandoah clears soft references when it is asked to collect.
        KEPT.add(new SoftReference<>(items(COUNT, BySoftReference::new)));
        for (int i = 0; i < COUNT; i++) {
            KEPT.add(new WeakReference<>(new ByWeakReference()));
            LabNative.holdWeakly(new ByJniWeak());
            LabNative.addressOf(new ByNothing());
        }
    }

    static void parkVirtualThreads() throws ReflectiveOperationException, InterruptedException {
        CountDownLatch ready = new CountDownLatch(VIRTUAL_THREADS);
        Runnable task = () -> park(COUNT / VIRTUAL_THREADS, ByVirtualFrame::new, ready);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < VIRTUAL_THREADS; i++) {
            threads.add((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task));
        }
        ready.await();
        for (Thread thread : threads) {
            while (thread.getState() != Thread.State.WAITING) {
                Thread.sleep(1);
            }
        }
        KEPT.add(threads);
    }

    static void parkPlatformThreads(int count, int depth) throws InterruptedException {
        CountDownLatch ready = new CountDownLatch(count);
        for (int i = 0; i < count; i++) {
            HeapLab.daemon("parked-" + i, () -> descend(depth, new Item(), ready));
        }
        ready.await();
    }

    private static void descend(int depth, Item item, CountDownLatch ready) {
        if (depth == 0) {
            park(1, Item::new, ready);
        } else {
            descend(depth - 1, new Item(), ready);
        }
        item.weight++;
    }

    private static void park(int count, Supplier<Item> maker, CountDownLatch ready) {
        Item[] items = items(count, maker);
        ready.countDown();
        while (items[0].weight++ >= 0) {
            LockSupport.park();
        }
    }

    /** Returns once the loop has run long enough to be compiled, with the array in a register. */
    static void spin() throws InterruptedException {
        HeapLab.daemon("spinner", () -> {
            Item[] items = items(COUNT, ByCompiledFrame::new);
            for (long turn = 0; turn >= 0; turn++) {
                items[(int) (turn % COUNT)].weight++;
                spins = turn;
            }
        });
        while (spins < 20_000_000) {
            Thread.sleep(5);
        }
    }
}
