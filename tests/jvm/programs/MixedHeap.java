import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Usage: {@code MixedHeap SEED}. Builds clusters that hold each other through loaders and references of every kind,
 * and roots some in fields, frames, thread locals, JNI and virtual threads. It then drops some roots, so that their
 * garbage is still there, and prints "ready". After a line of input its soft references hold strongly, so that the JVM
 * counts their referents even if its collector clears them when asked to collect, and it prints "hardened".
 */
public final class MixedHeap {
    static class Item {
        Object link;
    }

    static final class Red extends Item { }

    static final class Green extends Item { }

    static final class Blue extends Item { }

    /** Each copy of these is defined by a loader of its own. */
    public static final class Box implements Consumer<Object> {
        public static Object content;

        @Override
        public void accept(Object given) {
            content = given;
        }
    }

    public static final class BoxUser implements Consumer<Object> {
        @Override
        public void accept(Object given) {
            Box.content = given;
        }
    }

    private static final class Carrier extends WeakReference<Object> {
        final Object load;

        Carrier(Object load, ReferenceQueue<Object> queue) {
            super(new Object(), queue);
            this.load = load;
        }
    }

    private static final class Soft extends SoftReference<Object> {
        Object hard;

        Soft(Object target) {
            super(target);
            SOFT.add(new WeakReference<>(this));
        }
    }

    private static final int CLUSTERS = 400;
    private static final int LINK_KINDS = 11;
    private static final int ROOT_KINDS = 6;
    private static final List<Object> KEPT = new ArrayList<>();
    private static final List<Object> DROPPED = new ArrayList<>();
    private static final List<WeakReference<Soft>> SOFT = new ArrayList<>();
    private static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();
    private static final boolean VIRTUAL = Double.parseDouble(System.getProperty("java.specification.version")) >= 21;
    private static Random random;

    private MixedHeap() {
    }

    public static void main(String[] args) throws Exception {
        random = new Random(Long.parseLong(args[0]));
        // On a thread that ends, so that no frame of this one remembers anything.
        Thread builder = HeapLab.daemon("builder", MixedHeap::build);
        builder.join();
        for (int i = 0; i < 2; i++) {
            System.gc();
            Thread.sleep(100);
        }
        DROPPED.clear();
        System.out.println(KEPT.contains(MixedHeap.class) ? "ready" : "failed");
        System.in.read();
        SOFT.stream().map(WeakReference::get).filter(Objects::nonNull).forEach(soft -> soft.hard = soft.get());
        System.out.println("hardened");
        System.in.read();
    }

    private static void build() throws Exception {
        List<Object> clusters = new ArrayList<>();
        for (int i = 0; i < CLUSTERS; i++) {
            Item[] cluster = cluster();
            for (int links = i == 0 ? 0 : random.nextInt(3); links > 0; links--) {
                cluster[random.nextInt(cluster.length)].link = link(clusters.get(random.nextInt(i)));
            }
            clusters.add(cluster);
            if (random.nextInt(4) == 0) {
                root(link(cluster));
            }
        }
        KEPT.add(MixedHeap.class);
    }

    private static Item[] cluster() {
        Item[] items = new Item[100 + random.nextInt(400)];
        int colour = random.nextInt(3);
        for (int i = 0; i < items.length; i++) {
            items[i] = colour == 0 ? new Red() : colour == 1 ? new Green() : new Blue();
        }
        return items;
    }

    @SuppressWarnings("unchecked")
    private static Object boxed(OneClassLoader loader, Object target) throws ReflectiveOperationException {
        Consumer<Object> box = (Consumer<Object>) loader.own().getConstructor().newInstance();
        box.accept(target);
        loader.forgetFriend();
        return box;
    }

    private static Object link(Object target) throws ReflectiveOperationException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        switch (random.nextInt(LINK_KINDS)) {
            case 0:
                return new WeakReference<>(target);
            case 1:
                return new Soft(target);
            case 2:
                return new PhantomReference<>(new Object[] {target}, queue);
            case 3:
                new Carrier(target, queue).enqueue();
                new Carrier(null, queue).enqueue();
                return queue;
            case 4:
                return boxed(new OneClassLoader(Box.class, null), target);
            case 5:
                return boxed(new OneClassLoader(Box.class, null), target).getClass();
            case 6:
                return boxed(new OneClassLoader(Box.class, null), target).getClass().getClassLoader();
            case 7:
                return boxed(new OneClassLoader(BoxUser.class, new OneClassLoader(Box.class, null)), target);
            case 8:
                return (Supplier<Object>) () -> target;
            default:
                return target;
        }
    }

    private static void root(Object target) throws Exception {
        AtomicReference<Object> given = new AtomicReference<>(target);
        CountDownLatch parked = new CountDownLatch(1);
        int depth = random.nextInt(10);
        int kind = random.nextInt(ROOT_KINDS + 2);
        if (kind >= 4) {
            Consumer<Object> keeper = kind == 4 ? KEPT::add : kind == 5 ? LabNative::holdGlobally : DROPPED::add;
            keeper.accept(target);
            return;
        }
        Runnable task = () -> {
            if (kind == 0) {
                LOCAL.set(given.getAndSet(null));
            }
            pass(given.getAndSet(null), descend(depth, parked));
        };
        if (kind >= 2 && VIRTUAL) {
            KEPT.add(Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task));
        } else {
            HeapLab.daemon("holder", task::run);
        }
        parked.await();
    }

    private static void pass(Object held, int number) {
        KEPT.add(number, held);
    }

    private static int descend(int depth, CountDownLatch parked) {
        Item own = new Red();
        if (depth == 0) {
            parked.countDown();
        }
        while (depth == 0) {
            LockSupport.park();
        }
        return descend(depth - 1, parked) + own.hashCode();
    }
}
