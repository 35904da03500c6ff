import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.Deflater;

/**
 * The troubles that the findings about memory are for, each with its cure. Every command is answered with one
 * line: a count, or "out of memory after COUNT".
 */
public final class Troubles {
    private static final int ITEM_BYTES = 4000;
    private static final Shop SHOP = new Shop();
    private static final AtomicInteger FAILURES = new AtomicInteger();
    private static volatile Object sink;
    private static volatile boolean bounded;
    private static volatile boolean stopped;
    private static int done;

    static final class Shop {
        final ArrayDeque<Order> orders = new ArrayDeque<>();
        final ArrayDeque<byte[]> buffer = new ArrayDeque<>();

        synchronized void add() {
            orders.add(new Order());
        }

        synchronized void replace() {
            orders.poll();
            add();
        }
    }

    static final class Order {
        final byte[] items = new byte[ITEM_BYTES];
    }

    static class Cursor {
        final byte[] rows = new byte[ITEM_BYTES];
    }

    static final class FinalizedCursor extends Cursor {
        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() throws InterruptedException {
            Thread.sleep(100);
        }
    }

    private interface Job {
        void run() throws InterruptedException;
    }

    private Troubles() {
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            done = 0;
            try {
                System.out.println(run(words[0], words.length > 1 ? Integer.parseInt(words[1]) : 0));
            } catch (OutOfMemoryError e) {
                Plugins.forget();
                SHOP.orders.clear();
                System.out.println("out of memory after " + done);
            }
        }
    }

    private static long run(String command, int number) throws Exception {
        switch (command) {
            case "leak":
                return background("orders", () -> leak(number));
            case "bound":
                bounded = true;
                return 0;
            case "sawtooth":
            case "batch":
            case "warm-up":
                return background(command, () -> swing(command, number));
            case "fill":
                return repeat(number * (1 << 20) / (ITEM_BYTES + 32), SHOP::add);
            case "work":
                return repeat(number, Troubles::serve);
            case "derive":
                return repeat(number, Troubles::derive);
            case "cursors":
                return repeat(number, () -> sink = new FinalizedCursor());
            case "plain-cursors":
                return repeat(number, () -> sink = new Cursor());
            case "redeploy":
                return repeat(number, () -> Plugins.deploy(false));
            case "clean-redeploy":
                return repeat(number, () -> Plugins.deploy(true));
            case "side-by-side":
                return repeat(number, Plugins::deployAnother);
            case "compress":
                return repeat(3, () -> background("zip-" + done, () -> compress(number)));
            case "cache-softly":
                return cacheSoftly(number);
            case "stop":
                stopped = true;
                return 0;
            case "failures":
                return FAILURES.get();
            case "gc":
                System.gc();
                return 0;
            case "collections":
                return collections(".*");
            case "full-collections":
                return collections(".*(Old Generation|MarkSweep).*");
            default:
                throw new IllegalArgumentException(command);
        }
    }

    private static long collections(String collectors) {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().filter(one -> one.getName().matches(collectors))
                .mapToLong(GarbageCollectorMXBean::getCollectionCount).sum();
    }

    private static long repeat(int count, Runnable step) {
        for (; done < count; done++) {
            step.run();
        }
        return count;
    }

    private static long background(String name, Job job) {
        Thread thread = new Thread(() -> {
            try {
                job.run();
            } catch (OutOfMemoryError | InterruptedException e) {
                SHOP.orders.clear();
                FAILURES.incrementAndGet();
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return 0;
    }

    private static void serve() {
        SHOP.replace();
        for (int i = 0; i < 8; i++) {
            sink = new byte[ITEM_BYTES];
        }
    }

    private static void derive() {
        sink = new int[150_000];
    }

    private static double heapItems() {
        return (double) Runtime.getRuntime().maxMemory() / (ITEM_BYTES + 32);
    }

    /** Fills the heap in so many seconds. It goes by the clock, so that a busy machine does not change the rate. */
    private static void leak(int seconds) throws InterruptedException {
        long start = System.nanoTime();
        for (long made = 0;; Thread.sleep(20)) {
            for (double due = heapItems() * (System.nanoTime() - start) / 1e9 / seconds; made < due; made++) {
                if (bounded) {
                    SHOP.replace();
                } else {
                    SHOP.add();
                }
            }
        }
    }

    /** Holds up to 30% of the heap, in a pattern with a period of so many seconds. */
    private static void swing(String pattern, int seconds) throws InterruptedException {
        for (long start = System.nanoTime();; Thread.sleep(20)) {
            double periods = (System.nanoTime() - start) / 1e9 / seconds;
            double share = pattern.equals("sawtooth") ? periods % 1
                    : pattern.equals("batch") ? Math.floor(periods % 1 * 2) : 1 - Math.exp(-periods);
            int wanted = (int) (0.3 * share * heapItems());
            while (SHOP.buffer.size() <= wanted + 10) {
                SHOP.buffer.add(new byte[ITEM_BYTES]);
            }
            while (SHOP.buffer.size() > wanted) {
                SHOP.buffer.poll();
            }
        }
    }

    private static void compress(int kibibytes) {
        byte[] input = new byte[kibibytes << 10];
        byte[] output = new byte[2 * input.length];
        new Random(1).nextBytes(input);
        Deflater deflater = new Deflater();
        while (!stopped) {
            deflater.reset();
            deflater.setInput(input);
            deflater.finish();
            deflater.deflate(output);
        }
    }

    /** Reads so many pages into a cache that the collector may empty, and returns how many failed. */
    private static long cacheSoftly(int pages) throws InterruptedException {
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        sink = cache;
        int failed = 0;
        for (int page = 0; page < pages; page++) {
            try {
                cache.add(new SoftReference<>(new byte[2_000_000]));
            } catch (OutOfMemoryError e) {
                failed++;
            }
            Thread.sleep(10);
        }
        return failed;
    }
}
