import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Keeps the collector moving, uncommitting and unloading, around a population whose size never changes: at
 * any safepoint exactly TOKENS tokens are live, one of them perhaps only in a register.
 */
final class LabStress {
    static final class Token {
        final int number;

        Token(int number) {
            this.number = number;
        }
    }

    /** Replaced all the time, which leaves holes in old regions and so invites mixed collections. */
    static final class Box {
        Token token;
        byte[] padding;
    }

    private static final int TOKENS = 50_000;
    private static final int BALLOON_PIECES = 24;

    private final Box[] boxes = new Box[TOKENS];
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean running = true;
    private volatile Object plugin;

    /** Forces a collection about every periodMs. */
    LabStress(int periodMs) {
        for (int i = 0; i < TOKENS; i++) {
            boxes[i] = new Box();
            boxes[i].token = new Token(i);
        }
        threads.add(HeapLab.daemon("shuffler", this::shuffle));
        threads.add(HeapLab.daemon("upsetter", () -> upset(periodMs)));
    }

    private void shuffle() throws InterruptedException {
        SplittableRandom random = new SplittableRandom(1);
        while (running) {
            for (int i = 0; i < 2000; i++) {
                int first = random.nextInt(TOKENS);
                Box second = boxes[random.nextInt(TOKENS)];
                Token token = second.token;
                second.token = boxes[first].token;
                Box box = new Box();
                box.padding = new byte[random.nextInt(400)];
                box.token = token;
                boxes[first] = box;
            }
            Thread.sleep(1);
        }
    }

    private void upset(int periodMs) throws InterruptedException, ReflectiveOperationException, IOException {
        SplittableRandom random = new SplittableRandom(2);
        while (running) {
            plugin = LabLoaders.load(2000);
            // Arrays of references, small to humongous, so that a marker is inside them when they go away.
            Object[][] balloon = new Object[random.nextInt(BALLOON_PIECES)][];
            for (int i = 0; i < balloon.length; i++) {
                balloon[i] = new Object[1 << random.nextInt(10, 20)];
                Arrays.fill(balloon[i], 0, 1 << 10, plugin);
            }
            HeapLab.daemon("passer-by", () -> Thread.sleep(balloon.length));
            Thread.sleep(random.nextInt(2 * periodMs));
            Arrays.fill(balloon, null);
            plugin = null;
            System.gc();
        }
    }

    /** Returns the number of distinct tokens, which is TOKENS in a heap that nothing has damaged. */
    long stop() throws InterruptedException {
        running = false;
        for (Thread thread : threads) {
            thread.join();
        }
        return Arrays.stream(boxes).mapToInt(box -> box.token.number).distinct().count();
    }
}
