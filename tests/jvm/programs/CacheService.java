import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Usage: {@code CacheService MEGABYTES PARKED-THREADS idle|reading|allocating}. Fills a hash map, prints "ready"
 * and runs until its input ends. Unless idle, one thread looks entries up for about a tenth of the time.
 */
public final class CacheService {
    private static final int ENTRIES_PER_MEGABYTE = 1000;
    private static final int VALUE_BYTES = 960;
    private static final int BURST_NANOS = 1_000_000;
    private static final int REST_NANOS = 9_000_000;

    static volatile byte[] lastAnswer;

    public static void main(String[] args) throws IOException {
        Integer[] keys = new Integer[Integer.parseInt(args[0]) * ENTRIES_PER_MEGABYTE];
        Map<Integer, byte[]> cache = new HashMap<>();
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < keys.length; i++) {
            keys[i] = random.nextInt();
            cache.put(keys[i], new byte[VALUE_BYTES]);
        }
        for (int i = Integer.parseInt(args[1]); i > 0; i--) {
            start("parked-" + i, () -> {
                while (true) {
                    LockSupport.park();
                }
            });
        }
        System.gc();
        if (!args[2].equals("idle")) {
            start("client", () -> serve(cache, keys, random, args[2].equals("allocating")));
        }
        System.out.println("ready");
        while (System.in.read() >= 0) {
            System.out.println(cache.size());
        }
    }

    private static void serve(Map<Integer, byte[]> cache, Integer[] keys, SplittableRandom random, boolean copy) {
        while (true) {
            for (long end = System.nanoTime() + BURST_NANOS; System.nanoTime() - end < 0;) {
                byte[] value = cache.get(keys[random.nextInt(keys.length)]);
                lastAnswer = copy ? value.clone() : value;
            }
            LockSupport.parkNanos(REST_NANOS);
        }
    }

    private static void start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
    }
}
