import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * Objects that are held only in ways that the JVM's heap walk leaves out, with a class for each way. It prints
 * "ready", and then stays as it is; with an argument it runs out of memory instead.
 * Run it with -Xbatch, and without inlining of its methods named "opaque...".
 */
public final class HiddenRoots {
    /** Of each class. */
    public static final int COUNT = 4000;

    static final class ByScalarReplaced { }

    static final class ByMountedScalarReplaced { }

    static final class ByOperand { }

    static final class ByQueue { }

    static final class ByQueuedPhantom { }

    static final class ByPendingInHandler { }

    static final class ByPendingInJvm { }

    static final class ByJniMonitor { }

    static final class ByOuterJniFrame { }

    static final class ByJvmHandle { }

    public static final class ByLinkedLoader { }

    public static final class ByDelegatingLoader { }

    public static final class ByRunningMethod { }

    public static final class ByParkedCompiledMethod { }

    /** These six are each defined by a loader of their own. */
    public static final class Library {
        public static final Object[] DATA = fill(ByLinkedLoader.class).toArray();
    }

    public static final class Client implements IntSupplier {
        @Override
        public int getAsInt() {
            return Library.DATA.length;
        }
    }

    public static final class Delegated {
        public static final Object DATA = fill(ByDelegatingLoader.class);
    }

    public static final class Running implements Supplier<Runnable> {
        public static final Object DATA = fill(ByRunningMethod.class);

        @Override
        public Runnable get() {
            return Running::run;
        }

        static void run() {
            block();
        }
    }

    public static final class Parking implements Supplier<Runnable> {
        public static final Object DATA = fill(ByParkedCompiledMethod.class);

        @Override
        public Runnable get() {
            return Parking::opaqueRun;
        }

        static void opaqueRun() {
            opaquePark();
        }
    }

    /** The JVM keeps the type of this call after the class has gone. */
    public static final class Linking implements Runnable {
        @Override
        public void run() {
            try {
                MethodHandles.constant(Object.class, null).invoke((short) 1, 2f, (byte) 3, 'c', new long[0][0]);
            } catch (Throwable expected) {
                // The handle takes no arguments.
                return;
            }
        }
    }

    private static final class Carrier extends WeakReference<Object> {
        final Object load;

        Carrier(Object load, ReferenceQueue<Object> queue) {
            super(new Object(), queue);
            this.load = load;
        }
    }

    private static final int WARM_UP = 30_000;
    private static final List<Object> KEPT = new ArrayList<>();
    private static final Semaphore BLOCKED = new Semaphore(0);
    private static final InputStream INPUT = new FileInputStream(FileDescriptor.in);
    private static volatile List<Object> job;
    private static volatile boolean blocking;
    private static volatile boolean parking;
    private static volatile Runnable handedOver;

    private HiddenRoots() {
    }

    public static void main(String[] args) throws Exception {
        if (args.length > 0) {
            runOutOfMemory();
        }
        holdByLoaders();
        holdByQueues();
        holdByFrames();
        holdByPendingLists();
        System.out.println("ready");
        block();
    }

    public static List<Object> fill(Class<?> type) {
        List<Object> items = new ArrayList<>();
        try {
            for (int i = 0; i < COUNT; i++) {
                items.add(type.getDeclaredConstructor().newInstance());
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return items;
    }

    /** In native code, where a virtual thread stays mounted. */
    public static int block() {
        BLOCKED.release();
        try {
            return INPUT.read();
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void opaquePark() {
        while (parking) {
            LockSupport.park();
        }
    }

    private static void startBlocked(Runnable task) {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        BLOCKED.acquireUninterruptibly();
    }

    private static void holdByLoaders() throws ReflectiveOperationException {
        OneClassLoader client = new OneClassLoader(Client.class, new OneClassLoader(Library.class, null));
        IntSupplier linked = (IntSupplier) client.own().getConstructor().newInstance();
        linked.getAsInt();
        client.forgetFriend();
        KEPT.add(linked);

        OneClassLoader delegating = new OneClassLoader(null, new OneClassLoader(Delegated.class, null));
        Class.forName(Delegated.class.getName(), true, delegating);
        delegating.forgetFriend();
        KEPT.add(delegating);

        ((Runnable) new OneClassLoader(Linking.class, null).own().getConstructor().newInstance()).run();
    }

    @SuppressWarnings("deprecation")
    private static void holdByQueues() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        List<Reference<Object>> references = new ArrayList<>();
        fill(ByQueue.class).forEach(item -> references.add(new Carrier(item, queue)));
        references.add(new PhantomReference<>(fill(ByQueuedPhantom.class), queue));
        while (!references.stream().allMatch(Reference::isEnqueued)) {
            System.gc();
            Thread.sleep(10);
        }
        KEPT.add(queue);
    }

    private static List<Object> opaqueJob() {
        List<Object> taken = job;
        job = null;
        return taken;
    }

    private static int opaqueStep() {
        return blocking ? block() : 1;
    }

    /** Once it is compiled, only an iterator that was never made holds the list. */
    private static int opaqueLoop() {
        int sum = 0;
        for (Object item : opaqueJob()) {
            sum += opaqueStep() + (item == null ? 1 : 0);
        }
        return sum;
    }

    private static int use(List<Object> items, int number) {
        return items.size() + number;
    }

    private static Runnable takeOver() {
        Runnable taken = handedOver;
        handedOver = null;
        return taken;
    }

    private static void blockInCompiledLoop() {
        List<Object> few = new ArrayList<>(fill(Object.class).subList(0, 3));
        for (int i = 0; i < WARM_UP; i++) {
            job = few;
            opaqueLoop();
        }
        blocking = true;
        job = fill(ByScalarReplaced.class);
        startBlocked(HiddenRoots::opaqueLoop);
    }

    /** With no room for the iterator, the JVM cannot make it for its heap walk. */
    private static void runOutOfMemory() {
        blockInCompiledLoop();
        Object[] chain = null;
        try {
            while (true) {
                chain = new Object[] {chain};
            }
        } catch (OutOfMemoryError expected) {
            chain = null;
            System.exit(0);
        }
    }

    private static Thread startVirtual(Runnable task) throws ReflectiveOperationException {
        return (Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
    }

    private static void parkInCompiledMethod() throws ReflectiveOperationException {
        handedOver = (Runnable) ((Supplier<?>) new OneClassLoader(Parking.class, null).own().getConstructor()
                .newInstance()).get();
        for (int i = 0; i < WARM_UP; i++) {
            handedOver.run();
        }
        parking = true;
        Thread thread = startVirtual(() -> takeOver().run());
        KEPT.add(thread);
        while (thread.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
    }

    private static void holdByFrames() throws ReflectiveOperationException {
        blockInCompiledLoop();
        if (Double.parseDouble(System.getProperty("java.specification.version")) >= 21) {
            job = fill(ByMountedScalarReplaced.class);
            parkInCompiledMethod();
            startVirtual(HiddenRoots::opaqueLoop);
            BLOCKED.acquireUninterruptibly();
        }
        startBlocked(() -> use(fill(ByOperand.class), block()));
        handedOver = (Runnable) ((Supplier<?>) new OneClassLoader(Running.class, null).own().getConstructor()
                .newInstance()).get();
        startBlocked(() -> takeOver().run());
        RootsNative.enterMonitor(fill(ByJniMonitor.class));
        startBlocked(() -> RootsNative.holdLocally(() -> fill(ByOuterJniFrame.class), HiddenRoots::block));
        startBlocked(HiddenRoots::callThroughTheJvm);
    }

    /** The JVM has a handle for each argument of a call that it makes. */
    private static void callThroughTheJvm() {
        Object[] arguments = new Object[2];
        arguments[0] = arguments;
        arguments[1] = fill(ByJvmHandle.class);
        try {
            HiddenRoots.class.getDeclaredMethod("letGo", Object[].class, Object.class).invoke(null, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    static void letGo(Object[] arguments, Object held) {
        arguments[1] = null;
        held = null;
        block();
    }

    /** The thread that queues references gets stuck in one batch, and the JVM keeps the next for it. */
    private static void holdByPendingLists() throws ReflectiveOperationException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Field field = ReferenceQueue.class.getDeclaredField("lock");
        field.setAccessible(true);
        Object lock = field.get(queue);
        startBlocked(() -> {
            synchronized (lock) {
                if (lock instanceof Lock) {
                    ((Lock) lock).lock();
                }
                block();
            }
        });
        makePending(ByPendingInHandler.class, queue);
        makePending(ByPendingInJvm.class, queue);
    }

    private static void makePending(Class<?> type, ReferenceQueue<Object> queue) {
        List<Carrier> references = new ArrayList<>();
        fill(type).forEach(item -> references.add(new Carrier(item, queue)));
        while (references.stream().anyMatch(reference -> reference.get() != null)) {
            System.gc();
        }
        references.clear();
    }
}
