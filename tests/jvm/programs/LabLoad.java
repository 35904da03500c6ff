import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/** A server's habits at a set rate of allocation: short-lived garbage, an LRU cache and a busy queue. */
final class LabLoad {
    static final class Message {
        final long number;

        Message(long number) {
            this.number = number;
        }
    }

    /** Each step also looks up one key and passes one message. */
    private static final int STEP_BYTES = 2048;
    private static final int STEPS_PER_BATCH = 256;

    private final LinkedBlockingQueue<Message> queue = new LinkedBlockingQueue<>();
    private final Map<Long, Message> cache;
    private final SplittableRandom random = new SplittableRandom(1);
    private final int cacheSize;
    private long sent;
    private long received;
    private Thread thread;
    private volatile boolean running;
    private volatile byte[] scrap;
    private double achieved;

    LabLoad(int cacheSize, int queueSize) {
        this.cacheSize = cacheSize;
        cache = new LinkedHashMap<Long, Message>(2 * cacheSize, 0.75f, true) {
            private static final long serialVersionUID = 1;

            @Override
            protected boolean removeEldestEntry(Map.Entry<Long, Message> eldest) {
                return size() > cacheSize;
            }
        };
        for (long key = 0; key < cacheSize; key++) {
            cache.put(key, new Message(key));
        }
        while (sent < queueSize) {
            queue.add(new Message(sent++));
        }
    }

    void start(int megabytesPerSecond) {
        running = true;
        thread = HeapLab.daemon("load", () -> {
            long start = System.nanoTime();
            long bytes = 0;
            while (running) {
                for (int i = 0; i < STEPS_PER_BATCH; i++) {
                    step();
                }
                bytes += STEPS_PER_BATCH * STEP_BYTES;
                LockSupport.parkNanos(start + bytes * 1000 / megabytesPerSecond - System.nanoTime());
            }
            achieved = bytes * 1000.0 / (System.nanoTime() - start);
        });
    }

    /** Returns the rate achieved, in MB/s. */
    long stop() throws InterruptedException {
        running = false;
        thread.join();
        return Math.round(achieved);
    }

    private void step() {
        scrap = new byte[STEP_BYTES];
        long key = random.nextInt(cacheSize + cacheSize / 4);
        if (cache.computeIfAbsent(key, Message::new).number != key) {
            throw new IllegalStateException("the cache is corrupt");
        }
        queue.add(new Message(sent++));
        if (queue.remove().number != received++) {
            throw new IllegalStateException("the queue is corrupt");
        }
    }
}
