package cases;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ExecutorService;

/**
 * A small service with a fault, or with its cure: {@code cases.Service CLASS faulty|cured}. It keeps 20 MiB, makes
 * some garbage, and takes 20 steps a second by the clock until its input closes. A leak keeps about 1 MB a second.
 */
public abstract class Service {
    /** What a leak keeps of each step. */
    static final int STEP_BYTES = 50_000;
    static volatile Object scratch;
    static boolean cured;

    private static final long STEP_MS = 50;
    private static final List<byte[]> STEADY = new ArrayList<>();

    abstract void step(long number) throws Exception;

    public static void main(String[] arguments) throws Exception {
        cured = arguments[1].equals("cured");
        for (int i = 0; i < 20_000; i++) {
            STEADY.add(new byte[1024]);
        }
        Service service = (Service) Class.forName("cases." + arguments[0]).getDeclaredConstructor().newInstance();
        daemon(service::serve, "worker").start();
        System.out.println("ready");
        while (System.in.read() >= 0) {
            continue;
        }
        Runtime.getRuntime().halt(0);
    }

    static Thread daemon(Runnable work, String name) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }

    static ExecutorService pool(int threads) {
        return Executors.newFixedThreadPool(threads);
    }

    static void sleep(long millis) {
        try {
            Thread.sleep(Math.max(0, millis));
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private void serve() {
        long start = System.nanoTime();
        for (long number = 0;; number++) {
            try {
                step(number);
            } catch (Exception e) {
                e.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
            for (int i = 0; i < 20; i++) {
                scratch = new byte[10_000];
            }
            sleep((number + 1) * STEP_MS - (System.nanoTime() - start) / 1_000_000);
        }
    }
}
