import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Deflater;

/** A little of everything that the agent looks at: a large holder, a busy field, and a native method that pins. */
public final class MainJob {
    static final List<Item> ITEMS = new ArrayList<>();

    private MainJob() {
    }

    static final class Item {
        final byte[] payload = new byte[1000];
    }

    static final class Tally {
        volatile long turns;
    }

    public static void main(String[] args) throws IOException {
        for (int i = Integer.parseInt(args[0]); i > 0; i--) {
            ITEMS.add(new Item());
            // Garbage between the items makes a collector move them.
            ITEMS.add(new Item());
            ITEMS.remove(ITEMS.size() - 1);
        }
        System.gc();
        Tally tally = new Tally();
        start("counter", () -> count(tally));
        start("packer", MainJob::pack);
        System.out.println("ready");
        System.in.read();
    }

    private static void start(String name, Runnable work) {
        Thread thread = new Thread(() -> {
            while (true) {
                work.run();
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
    }

    private static void count(Tally tally) {
        for (int i = 0; i < 1000; i++) {
            tally.turns++;
        }
    }

    private static void pack() {
        Deflater deflater = new Deflater();
        deflater.setInput(ITEMS.get(0).payload);
        deflater.finish();
        deflater.deflate(new byte[1000]);
        deflater.end();
        LockSupport.parkNanos(20_000_000);
    }
}
