import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** A heap shaped like a service's: hash maps, a tree and strings, whose entries are replaced under load. */
final class LabService {
    static final class Product {
        String name;
        long price;
    }

    static final class Line {
        Product product;
        int quantity;
    }

    static final class Order {
        String note;
        List<Line> lines = new ArrayList<>(3);
    }

    static final class Session {
        String user;
        byte[] state;
        Map<String, String> attributes = new HashMap<>(4);
    }

    /** For each order there are about this many objects, with its share of the sessions and products. */
    private static final int OBJECTS_AN_ORDER = 17;
    /** Each step replaces one entry, and makes this much garbage besides. */
    private static final int STEP_BYTES = 4096;
    private static final int STEPS_PER_BATCH = 64;

    private static final Map<String, Order> ORDERS = new HashMap<>();
    private static final Map<Long, Product> PRODUCTS = new TreeMap<>();
    private static final Map<String, Session> SESSIONS = new ConcurrentHashMap<>();
    private static final SplittableRandom RANDOM = new SplittableRandom(1);
    private static int orders;
    private static volatile boolean running;
    private static volatile byte[] scrap;
    private static Thread thread;
    private static double achieved;

    private LabService() {
    }

    static void fill(int objects) {
        orders = objects / OBJECTS_AN_ORDER;
        for (long key = 0; key <= orders / 4; key++) {
            Product product = new Product();
            product.name = "product " + key;
            PRODUCTS.put(key, product);
        }
        for (int key = 0; key < orders; key++) {
            putOrder(key);
            if (key % 3 == 0) {
                putSession(key / 3);
            }
        }
    }

    private static void putOrder(int key) {
        Order order = new Order();
        order.note = "deliver after " + RANDOM.nextLong();
        for (int i = 0; i < 3; i++) {
            Line line = new Line();
            line.product = PRODUCTS.get(RANDOM.nextLong(orders / 4 + 1));
            order.lines.add(line);
        }
        ORDERS.put("order-" + key, order);
    }

    private static void putSession(int key) {
        Session session = new Session();
        session.user = "user" + RANDOM.nextInt();
        session.state = new byte[RANDOM.nextInt(200)];
        session.attributes.put("locale", "en-" + RANDOM.nextInt(100));
        session.attributes.put("theme", "dark-" + RANDOM.nextInt(100));
        SESSIONS.put("session-" + key, session);
    }

    static void start(int megabytesPerSecond) {
        running = true;
        thread = HeapLab.daemon("service", () -> {
            long start = System.nanoTime();
            long bytes = 0;
            while (running) {
                for (int i = 0; i < STEPS_PER_BATCH; i++) {
                    scrap = new byte[STEP_BYTES];
                    if (i % 4 == 0) {
                        putSession(RANDOM.nextInt(orders / 3));
                    } else {
                        putOrder(RANDOM.nextInt(orders));
                    }
                }
                bytes += STEPS_PER_BATCH * STEP_BYTES;
                LockSupport.parkNanos(start + bytes * 1000 / megabytesPerSecond - System.nanoTime());
            }
            achieved = bytes * 1000.0 / (System.nanoTime() - start);
        });
    }

    /** Returns the rate achieved, in MB/s. */
    static long stop() throws InterruptedException {
        running = false;
        thread.join();
        return Math.round(achieved);
    }
}
