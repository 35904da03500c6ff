import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/** Usage: {@code Filling SECONDS}. A queue that nobody empties fills the heap in about that time, amid garbage. */
public final class Filling {
    static final class Message {
        final String key;
        final byte[] body = new byte[120];

        Message(long number) {
            key = "message-" + number;
        }
    }

    private static final Queue<Message> BACKLOG = new LinkedBlockingQueue<>();
    private static final int MESSAGE_BYTES = 240;
    private static volatile byte[] scrap;

    public static void main(String[] args) {
        double nanosEach = Double.parseDouble(args[0]) * 1e9 * MESSAGE_BYTES / Runtime.getRuntime().maxMemory();
        System.out.println("ready");
        long start = System.nanoTime();
        for (long number = 0;; number++) {
            BACKLOG.add(new Message(number));
            scrap = new byte[1000];
            if (number % 100 == 0) {
                LockSupport.parkNanos(start + (long) (number * nanosEach) - System.nanoTime());
            }
        }
    }
}
