import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.util.concurrent.CountDownLatch;
import sun.misc.Unsafe;

/**
 * Threads that each walk and write one 4 MiB array, which the main thread has touched first.
 * Arguments: the number of threads, and of arrays; thread N takes array N modulo that.
 * It prints "tids MAIN WORKER..." and waits, so that the threads can be pinned. After a line of input it prints
 * "shards ADDRESS..." (right for a heap under 4 GiB) and the checksum, and works. After the next it prints the
 * checksum again, which is the same unless a write was lost; that holds only if no array is shared.
 */
public final class Shards {
    private static final int CELLS = 1 << 19;
    /** Short of two ints for each cell, so that the array and its header fill whole regions. */
    private static final int LENGTH = 2 * CELLS - 16;
    private static final int STEPS = 10_000;

    private static final CountDownLatch START = new CountDownLatch(1);
    private static volatile boolean stopping;
    private static int[][] shards;

    private Shards() {
    }

    public static void main(String[] arguments) throws Exception {
        Worker[] workers = new Worker[Integer.parseInt(arguments[0])];
        shards = new int[Integer.parseInt(arguments[1])][];
        StringBuilder line = new StringBuilder("tids ").append(tid());
        for (int i = 0; i < workers.length; i++) {
            workers[i] = new Worker(i);
            workers[i].start();
            workers[i].named.await();
            line.append(' ').append(workers[i].tid);
        }
        System.out.println(line);

        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        input.readLine();
        line = new StringBuilder("shards");
        for (int i = 0; i < shards.length; i++) {
            shards[i] = newShard();
            line.append(' ').append(addressOfShard(i));
        }
        System.out.println(line);
        System.out.println("checksum " + checksum(workers));
        START.countDown();

        input.readLine();
        stopping = true;
        for (Worker worker : workers) {
            worker.join();
        }
        System.out.println("checksum " + checksum(workers));
    }

    /** Even places hold the next cell of one long cycle, and odd places count the visits. */
    private static int[] newShard() {
        int[] shard = new int[LENGTH];
        for (int cell = 0; cell < LENGTH / 2; cell++) {
            int next = cell;
            do {
                next = next * 1_664_525 + 1_013_904_223 & CELLS - 1;
            } while (next >= LENGTH / 2);
            shard[2 * cell] = 2 * next;
        }
        return shard;
    }

    private static int walk(int[] shard, int from) {
        int at = from;
        for (int step = 0; step < STEPS; step++) {
            int next = shard[at];
            shard[at + 1]++;
            at = next;
        }
        return at;
    }

    private static long checksum(Worker[] workers) {
        long sum = 0;
        for (int[] shard : shards) {
            for (int at = 0; at < LENGTH; at += 2) {
                sum += (long) shard[at] * at + shard[at + 1];
            }
        }
        for (Worker worker : workers) {
            sum -= worker.steps;
        }
        return sum;
    }

    private static long addressOfShard(int index) throws ReflectiveOperationException {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        return unsafe.getInt(shards, Unsafe.ARRAY_OBJECT_BASE_OFFSET + 4L * index) & 0xffff_ffffL;
    }

    private static String tid() {
        try {
            return new File("/proc/thread-self").getCanonicalFile().getName();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Worker extends Thread {
        private final CountDownLatch named = new CountDownLatch(1);
        private final int index;
        private String tid;
        private long steps;

        Worker(int index) {
            super("shard-" + index);
            this.index = index;
        }

        @Override
        public void run() {
            tid = tid();
            named.countDown();
            try {
                START.await();
            } catch (InterruptedException e) {
                return;
            }
            int[] shard = shards[index % shards.length];
            for (int at = 0; !stopping; steps += STEPS) {
                at = walk(shard, at);
            }
        }
    }
}
