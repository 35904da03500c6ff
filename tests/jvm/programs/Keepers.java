import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Deflater;

/** Memory whose keeper is not the field next to it. Each piece is PIECE bytes and a header. */
public final class Keepers {
    static final class Address {
        final String name;

        Address(String name) {
            this.name = name;
        }
    }

    static final class Topic {
        final String title;
        final Address address;
        final Collection<byte[]> waiting;

        Topic(int number, Collection<byte[]> waiting) {
            title = "secret-title-" + number;
            address = new Address("secret-address-\u00e9\u20ac\u001b[1m" + number);
            this.waiting = waiting;
        }
    }

    private static final int PIECE = 64 << 10;
    private static final int MIB = 1 << 20;
    private static final ThreadLocal<List<byte[]>> SEEN = new ThreadLocal<>();
    private static final ThreadLocal<List<byte[]>> SCRATCH = new ThreadLocal<>();
    private static final ScheduledThreadPoolExecutor TIMEOUTS = new ScheduledThreadPoolExecutor(1);
    private static final Map<String, Topic> TOPICS = new ConcurrentHashMap<>();
    private static final List<byte[]> LISTENERS = pieces(30);
    private static final Set<byte[]> PAINTED = new HashSet<>(LISTENERS);
    private static final List<byte[]> FOCUSED = new ArrayList<>(LISTENERS);
    private static final List<ByteBuffer> FRAMES = new ArrayList<>();
    private static final List<ByteBuffer> VIEWS = new ArrayList<>();
    private static final List<Object> SEGMENTS = new ArrayList<>();
    private static final List<Deflater> STREAMS = new ArrayList<>();
    private static final List<byte[]> GROWING = new ArrayList<>();
    private static ByteBuffer mapped;
    private static volatile byte[] scrap;

    private Keepers() {
    }

    private static List<byte[]> pieces(int count) {
        List<byte[]> list = new ArrayList<>();
        while (list.size() < count) {
            list.add(new byte[PIECE]);
        }
        return list;
    }

    public static void main(String[] args) throws Exception {
        plantInThreads();
        plantOutside();
        for (int i = 0; i < 40; i++) {
            List<byte[]> own = pieces(i == 7 ? 100 : i == 8 ? 3 : 1);
            TOPICS.put("secret-key-" + i, new Topic(i, i % 3 == 0 ? Collections.synchronizedList(own)
                    : i % 3 == 1 ? new LinkedBlockingQueue<>(own) : new ArrayDeque<>(own)));
        }
        System.gc();
        System.out.println("ready");
        for (int command = System.in.read(); command >= 0; command = System.in.read()) {
            if (command == 'g') {
                new Thread(Keepers::grow).start();
            }
        }
        System.exit(0);
    }

    private static byte[] load() {
        return new byte[4000];
    }

    private static byte[] render() {
        return new byte[4000];
    }

    /** Two lines allocate the same at the same rate, and what one makes is kept. */
    private static void grow() {
        for (;;) {
            GROWING.add(load());
            scrap = render();
            LockSupport.parkNanos(GROWING.size() < 20_000 ? 1_000_000 : Long.MAX_VALUE);
        }
    }

    private static void plantInThreads() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4, work -> new Thread(work, "handler-1"));
        for (int i = 0; i < 4; i++) {
            pool.submit(() -> {
                SEEN.set(pieces(10));
                SCRATCH.set(pieces(5));
            }).get();
        }
        for (byte[] piece : pieces(25)) {
            TIMEOUTS.schedule((Callable<Object>) () -> piece, 1, TimeUnit.DAYS);
        }
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        for (int i = 0; i < 5; i++) {
            Thread.currentThread().setContextClassLoader(LabLoaders.load(20_000).getClass().getClassLoader());
            Executors.newFixedThreadPool(1).submit(() -> 1).get();
        }
        Thread.currentThread().setContextClassLoader(own);
    }

    private static void plantOutside() throws IOException, ReflectiveOperationException {
        for (int i = 0; i < 8; i++) {
            FRAMES.add(ByteBuffer.allocateDirect(MIB));
            VIEWS.add(FRAMES.get(i).duplicate());
            STREAMS.add(new Deflater());
        }
        try (FileChannel file = FileChannel.open(Files.createTempFile("keepers", ""), StandardOpenOption.READ,
                StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 64 * MIB);
        }
        Object.class.getResource("Object.class").openStream().close();
        if (System.getProperty("java.specification.version").matches("2[2-9]|[3-9].")) {
            plantSegments();
        }
    }

    /** 16 MiB that are seen a hundred times, 32 with no buffer, and 8 that are closed. */
    private static void plantSegments() throws ReflectiveOperationException {
        Class<?> arenas = Class.forName("java.lang.foreign.Arena");
        Method allocate = arenas.getMethod("allocate", long.class);
        Object shared = allocate.invoke(arenas.getMethod("ofShared").invoke(null), 16L * MIB);
        for (long i = 0; i < 100; i++) {
            Object slice = allocate.getReturnType().getMethod("asSlice", long.class).invoke(shared, i);
            SEGMENTS.add(allocate.getReturnType().getMethod("asByteBuffer").invoke(slice));
        }
        SEGMENTS.add(allocate.invoke(arenas.getMethod("ofAuto").invoke(null), 32L * MIB));
        Object closed = arenas.getMethod("ofConfined").invoke(null);
        SEGMENTS.add(allocate.invoke(closed, 8L * MIB));
        arenas.getMethod("close").invoke(closed);
    }
}
