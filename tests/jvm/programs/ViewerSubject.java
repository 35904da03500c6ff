import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/**
 * Something for the viewer to look at. It prints "ready", then answers each line with "pong", after "grow" with
 * more data and after "busy" with a thread at work whose name is full of terminal escapes.
 */
public final class ViewerSubject {
    private static final String HOSTILE_NAME = "evil\u001b]0;title\u0007\u001b[2J\u009b31m";
    private static final List<long[]> KEPT = new ArrayList<>();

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
