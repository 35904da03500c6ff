import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;

/**
 * Memory access of known answer. Each line of input stops what runs and starts that scenario on two threads,
 * NAME-0 and NAME-1; the answer is "running". "stop" answers with the rounds done a second.
 */
public final class AccessLab {
    private static final int ROUND = 100_000;
    private static final int WORDS = 1 << 22;
    private static final int NEIGHBOURS = 8;
    /** It and the next lie in the same eight bytes, and so on one line wherever the array is. */
    private static final int FIRST_SLOT = 64 + sun.misc.Unsafe.ARRAY_INT_BASE_OFFSET % 8 / 4;

    static volatile long sink;
    private static volatile boolean running;
    private static long[][] arrays;

    /** Inherits one field, so that finding its name takes the superclass. */
    static class Left {
        volatile int left;
    }

    /**
     * The two lie in the same eight bytes, and so on one line wherever the object is. The JVM ignores the
     * annotation without -XX:-RestrictContended.
     */
    static final class Adjacent {
        @jdk.internal.vm.annotation.Contended
        volatile short left;
        volatile short right;
    }

    static final class Counter extends Left {
    }

    static final class Cell {
        volatile int value;
    }

    static final class Statics {
        static volatile int left;
        static volatile int right;
    }

    static final class Constants {
        volatile short left = 1;
        volatile short right = 2;
    }

    static class Before {
        long a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15;
    }

    static class Middle extends Before {
        volatile long value;
    }

    static final class Padded extends Middle {
        long b0, b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11, b12, b13, b14, b15;
    }

    static final class Parcel {
        volatile long value;
        int turn;
    }

    static final class Link {
        Link next;
        long payload;
    }

    static final class Young {
        volatile long value;
    }

    public static void main(String[] args) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        Thread[] threads = new Thread[0];
        AtomicLong rounds = new AtomicLong();
        long started = System.nanoTime();
        System.out.println("ready");
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            if (line.equals("arrays")) {
                System.out.println(LabNative.addressOf(arrays[0]) + " " + LabNative.addressOf(arrays[1]));
                continue;
            }
            running = false;
            for (Thread thread : threads) {
                thread.join();
            }
            long rate = rounds.getAndSet(0) * 1_000_000_000L / (System.nanoTime() - started);
            threads = line.equals("stop") ? new Thread[0] : start(line, rounds);
            started = System.nanoTime();
            System.out.println(line.equals("stop") ? String.valueOf(rate) : "running");
        }
    }

    private static Thread[] start(String name, AtomicLong rounds) {
        IntConsumer round = scenario(name);
        Thread[] threads = new Thread[2];
        running = true;
        for (int i = 0; i < threads.length; i++) {
            int side = i;
            threads[i] = new Thread(() -> {
                long done = 0;
                for (; running; done++) {
                    round.accept(side);
                }
                rounds.addAndGet(done);
            }, name + "-" + i);
            threads[i].setDaemon(true);
            threads[i].start();
        }
        return threads;
    }

    private static IntConsumer scenario(String name) {
        Adjacent adjacent = new Adjacent();
        Counter counter = new Counter();
        Constants constants = new Constants();
        Parcel parcel = new Parcel();
        Padded[] padded = {new Padded(), new Padded()};
        AtomicIntegerArray slots = new AtomicIntegerArray(128);
        switch (name) {
            case "private":
                arrays = new long[][] {new long[WORDS], new long[WORDS]};
                System.gc();
                return side -> walk(arrays[side]);
            case "list":
                Link[] heads = {shuffledRing(), shuffledRing()};
                return side -> heads[side] = follow(heads[side]);
            case "fields":
                return side -> writeAdjacent(adjacent, side);
            case "elements":
                return side -> writeSlot(slots, FIRST_SLOT + side);
            case "objects":
                Cell[] cells = neighbours();
                return side -> writeCell(cells[side]);
            case "statics":
                return AccessLab::writeStatic;
            case "true":
                return side -> writeCounter(counter);
            case "padded":
                return side -> writePadded(padded[side]);
            case "spread":
                return side -> writeSlot(slots, (side + 1) * 32);
            case "reading":
                return side -> read(constants, side);
            case "handoff":
                return side -> takeTurn(parcel, side);
            case "young":
                return AccessLab::writeYoung;
            default:
                throw new IllegalArgumentException(name);
        }
    }

    private static Cell[] neighbours() {
        Cell[] cells = new Cell[NEIGHBOURS];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = new Cell();
        }
        int i = 0;
        while ((LabNative.addressOf(cells[i]) + 8) / 64 != (LabNative.addressOf(cells[i + 1]) + 16) / 64) {
            i++;
        }
        return new Cell[] {cells[i], cells[i + 1]};
    }

    private static Link shuffledRing() {
        Link[] links = new Link[1 << 20];
        for (int i = 0; i < links.length; i++) {
            links[i] = new Link();
        }
        for (int i = 0; i < links.length; i++) {
            links[i].next = links[(i * 1664525 + 1013904223) & (links.length - 1)];
        }
        return links[0];
    }

    static void walk(long[] array) {
        int index = (int) System.nanoTime();
        for (int i = 0; i < ROUND; i++) {
            index = index * 1664525 + 1013904223;
            index += (int) array[(index >>> 8) & (WORDS - 1)]++;
        }
    }

    static Link follow(Link start) {
        Link link = start;
        for (int i = 0; i < ROUND; i++) {
            link = link.next;
        }
        return link;
    }

    static void writeAdjacent(Adjacent target, int side) {
        for (int i = 0; i < ROUND; i++) {
            if (side == 0) {
                target.left++;
            } else {
                target.right++;
            }
        }
    }

    static void writeSlot(AtomicIntegerArray slots, int index) {
        for (int i = 0; i < ROUND; i++) {
            slots.incrementAndGet(index);
        }
    }

    static void writeCell(Cell cell) {
        for (int i = 0; i < ROUND; i++) {
            cell.value++;
        }
    }

    static void writeStatic(int side) {
        for (int i = 0; i < ROUND; i++) {
            if (side == 0) {
                Statics.left++;
            } else {
                Statics.right++;
            }
        }
    }

    static void writeCounter(Counter counter) {
        for (int i = 0; i < ROUND; i++) {
            counter.left++;
        }
    }

    static void writePadded(Padded target) {
        for (int i = 0; i < ROUND; i++) {
            target.value++;
        }
    }

    static void read(Constants constants, int side) {
        long sum = 0;
        for (int i = 0; i < ROUND; i++) {
            sum += side == 0 ? constants.left : constants.right;
        }
        if (sum == 0) {
            sink = sum;
        }
    }

    static void takeTurn(Parcel parcel, int side) {
        synchronized (parcel) {
            try {
                while (parcel.turn != side && running) {
                    parcel.wait(100);
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            for (int i = 0; i < 10 * ROUND; i++) {
                parcel.value++;
            }
            parcel.turn = 1 - side;
            parcel.notifyAll();
        }
    }

    /** Side 0 touches only new Young objects and side 1 only new int arrays, in memory that both keep reusing. */
    static void writeYoung(int side) {
        Object[] recent = new Object[64];
        for (int i = 0; i < ROUND; i++) {
            if (side == 0) {
                Young young = new Young();
                recent[i & 63] = young;
                // An earlier one: the compiler folds a write to the new one into its allocation.
                for (int back = 1; back <= 4 && back <= i; back++) {
                    ((Young) recent[i - back & 63]).value++;
                }
            } else {
                int[] numbers = new int[1 + (i & 7)];
                recent[i & 63] = numbers;
                numbers[0] = i;
            }
        }
    }
}
