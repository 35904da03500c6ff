import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Allocates known bytes at four sites, and meanwhile some char[] on a thread named "other". Prints "ready". For each
 * line "ROUNDS MICROSECONDS" it allocates 10 MiB that often, with that period, and prints "done". It keeps an eighth of
 * its Small objects.
 */
public final class Allocating {
    private static final List<Object> KEPT = new ArrayList<>();
    private static volatile Object sink;
    private static long smallCount;

    private Allocating() {
    }

    /** 32 bytes, with a header of 8 or 12; 40 with one of 16. */
    static final class Small {
        private long first;
        private long second;
        private int third;
    }

    public static void main(String[] arguments) throws Exception {
        Thread other = new Thread(() -> repeat(Long.MAX_VALUE, 10_000, () -> sink = new char[20_000]), "other");
        other.setDaemon(true);
        other.start();
        System.out.println("ready");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            repeat(Long.parseLong(words[0]), Long.parseLong(words[1]), Allocating::round);
            System.out.println("done");
        }
    }

    private static void repeat(long times, long periodMicros, Runnable work) {
        long start = System.nanoTime();
        for (long done = 0; done < times; done++) {
            LockSupport.parkNanos(start + done * periodMicros * 1000 - System.nanoTime());
            work.run();
        }
    }

    /** 4 MiB of byte[], 3 of int[], 2 of long[] and 1 of Small. */
    private static void round() {
        for (int i = 0; i < 16; i++) {
            kibibytes(256);
            smallObjects(2048);
            sink = new long[(128 << 10) / Long.BYTES - 2];
        }
        sink = new int[(3 << 20) / Integer.BYTES - 4];
    }

    private static void kibibytes(int count) {
        for (int i = 0; i < count; i++) {
            sink = new byte[1024 - 16];
        }
    }

    private static void smallObjects(int count) {
        for (int i = 0; i < count; i++) {
            sink = new Small();
            if (++smallCount % 8 == 0) {
                KEPT.add(sink);
            }
        }
    }
}
