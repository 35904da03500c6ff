import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/**
 * Something for the viewer to look at. It prints "ready", then answers each line with "pong", after "grow" with
 * more data and after "busy" with a thread at work whose name is full of terminal escapes. "tasks" and "allocate"
 * start other threads, "descriptors" uses up its file descriptors, and "leak" fills its heap.
 */
public final class ViewerSubject {
    private static final String HOSTILE_NAME = "evil\u001b]0;title\u0007\u001b[2J\u009b31m";
    private static final List<long[]> KEPT = new ArrayList<>();
    private static final List<FileInputStream> OPEN = new ArrayList<>();
    private static volatile Object garbage;

    public static void main(String[] args) throws IOException {
        grow();
        start("order-worker-1", () -> sleep(Long.MAX_VALUE));
        System.out.println("ready");
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            if (line.equals("grow")) {
                grow();
            } else if (line.equals("busy")) {
                start(HOSTILE_NAME, ViewerSubject::work);
            } else if (line.equals("tasks")) {
                for (int i = 1; i <= 3; i++) {
                    start(String.format("Executor task %d.0 in stage %<d.0 (TID %<d)", i), ViewerSubject::work);
                }
            } else if (line.equals("allocate")) {
                start("allocator", ViewerSubject::allocate);
            } else if (line.equals("leak")) {
                while (true) {
                    grow();
                }
            } else if (line.equals("descriptors")) {
                takeAllDescriptors();
            }
            System.out.println("pong");
        }
    }

    private static void grow() {
        KEPT.add(new long[100_000]);
        for (int i = 0; i < 2000; i++) {
            KEPT.add(new long[100]);
        }
    }

    private static void allocate() {
        for (; ; sleep(1)) {
            garbage = new int[50_000];
        }
    }

    private static void takeAllDescriptors() {
        try {
            while (true) {
                OPEN.add(new FileInputStream("/dev/null"));
            }
        } catch (IOException noneLeft) {
            garbage = noneLeft;
        }
    }

    private static void work() {
        long[] data = new long[1 << 20];
        for (int at = 0;; sleep(5)) {
            for (int i = 0; i < 500_000; i++) {
                at = (at * 5 + 1) & (data.length - 1);
                data[at]++;
            }
        }
    }

    private static void start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
    }

    private static void sleep(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
