import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.locks.LockSupport;

/** Gives the collector work of several kinds. Prints "ready", and answers each command with "done". */
public final class Collecting {
    private static final int MIB = 1 << 20;
    private static final int SMALL = 1024;
    private static final int HEADER = 16;

    private static Object[] kept;
    private static volatile Object sink;

    private Collecting() {
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println("ready");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            obey(words[0], words.length > 1 ? Integer.parseInt(words[1]) : 0);
            System.out.println("done");
        }
    }

    private static void obey(String command, int amount) {
        switch (command) {
            case "keep":
                for (int i = 0; i < amount; i++) {
                    kept = new Object[] {kept};
                }
                break;
            case "scatter":
                kept = null;
                for (int i = 0; i < amount; i++) {
                    kept = new Object[] {kept};
                    sink = new byte[8];
                }
                break;
            case "cycle":
                inBackground(System::gc);
                break;
            case "small":
                for (int i = 0; i < amount; i++) {
                    allocateOneMib();
                    LockSupport.parkNanos(2_000_000);
                }
                break;
            case "steady":
                inBackground(() -> allocateSteadily(amount));
                break;
            case "humongous":
                for (int i = 0; i < amount; i += 3) {
                    sink = new byte[3 * MIB - HEADER];
                }
                sink = null;
                break;
            case "gc":
                System.gc();
                break;
            case "cycles":
                inBackground(() -> {
                    while (true) {
                        System.gc();
                        LockSupport.parkNanos(30_000_000);
                    }
                });
                break;
            default:
                throw new IllegalArgumentException(command);
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
    }

    private static void allocateOneMib() {
        for (int i = 0; i < MIB / SMALL; i++) {
            sink = new byte[SMALL - HEADER];
        }
    }

    private static void allocateSteadily(int mibPerSecond) {
        for (long due = System.nanoTime();; due += 1_000_000_000 / mibPerSecond) {
            LockSupport.parkNanos(due - System.nanoTime());
            allocateOneMib();
        }
    }
}
