import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;

/** Usage: {@code ThreadPerTaskWork TASKS}. Starts a thread for each small task, four at a time. */
public final class ThreadPerTaskWork {
    private static final int AT_ONCE = 4;
    private static final int NUMBERS_SORTED = 1000;

    public static void main(String[] args) throws InterruptedException {
        LongAdder checksum = new LongAdder();
        Thread[] running = new Thread[AT_ONCE];
        for (int task = Integer.parseInt(args[0]); task > 0; task--) {
            if (running[task % AT_ONCE] != null) {
                running[task % AT_ONCE].join();
            }
            SplittableRandom random = new SplittableRandom(task);
            running[task % AT_ONCE] = new Thread(() -> checksum.add(median(random)), "task-" + task);
            running[task % AT_ONCE].start();
        }
        for (Thread thread : running) {
            thread.join();
        }
        System.out.println("checksum " + Long.toHexString(checksum.sum()));
    }

    private static int median(SplittableRandom random) {
        int[] numbers = random.ints(NUMBERS_SORTED).toArray();
        Arrays.sort(numbers);
        return numbers[NUMBERS_SORTED / 2];
    }
}
