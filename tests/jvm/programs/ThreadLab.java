import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Threads that start, change name and end on command. Each line, "VERB[ ARGUMENT]", gets one line back. */
public final class ThreadLab {
    /** A name that no command line or standard input has to carry. */
    private static final String EXOTIC = "caf\u00e9, a=b \ud83d\ude80";
    private static final Map<String, Thread> THREADS = new ConcurrentHashMap<>();
    private static final Map<Thread, Runnable> JOBS = new ConcurrentHashMap<>();
    private static final AtomicInteger FAULTS = new AtomicInteger();
    private static final long[] DATA = new long[1 << 16];

    static {
        System.loadLibrary("threadlab");
    }

    public static void main(String[] args) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        System.out.println("ready");
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = (line + " ").split(" ", 2);
            System.out.println(obey(words[0], words[1].trim()));
        }
    }

    private static Object obey(String verb, String argument) throws Exception {
        switch (verb) {
            case "busy":
                return start(argument, ThreadLab::work);
            case "idle":
                return start(argument, ThreadLab::rest);
            case "exotic":
                return start(EXOTIC, LockSupport::park);
            case "blocking":
                return start(argument, () -> FAULTS.addAndGet(blockOften()));
            case "coroutine":
                return start(argument, ThreadLab::runCoroutine);
            case "crowd":
                for (int i = Integer.parseInt(argument); i > 0; i--) {
                    start("crowd-" + i, LockSupport::park);
                }
                return "ok";
            case "carriers":
                return Carriers.start();
            case "churn":
                return churn(Integer.parseInt(argument));
            case "spend":
                return spend(THREADS.get(argument.split(" ")[0]), Long.parseLong(argument.split(" ")[1]));
            case "rename":
                THREADS.get(argument.split(" ")[0]).setName(argument.split(" ")[1]);
                return "ok";
            case "end":
                THREADS.get(argument).interrupt();
                THREADS.get(argument).join();
                return "ok";
            case "twice":
                liveTwice();
                return "ok";
            case "faults":
                return FAULTS.get();
            case "take":
                return takeSignals(argument.equals("free"));
            case "raise":
                return raiseSignals();
            case "hold":
                holdSignal();
                return "ok";
            case "release":
                releaseSignal();
                return "ok";
            default:
                throw new IllegalArgumentException(verb);
        }
    }

    /** Returns how many of the threads lasted for 5 ms or more, as some do on a busy machine. */
    private static int churn(int count) throws InterruptedException {
        int lasted = 0;
        for (int i = count; i > 0; i--) {
            long began = System.nanoTime();
            Thread thread = new Thread(ThreadLab::work, "brief-" + i);
            thread.start();
            thread.join();
            lasted += System.nanoTime() - began >= 5_000_000 ? 1 : 0;
        }
        return lasted;
    }

    /** Has an idle thread work for so much CPU time. */
    private static String spend(Thread thread, long millis) {
        CompletableFuture<String> done = new CompletableFuture<>();
        JOBS.put(thread, () -> {
            ThreadMXBean clock = ManagementFactory.getThreadMXBean();
            long end = clock.getCurrentThreadCpuTime() + millis * 1_000_000;
            while (clock.getCurrentThreadCpuTime() < end) {
                for (int i = 0; i < 100; i++) {
                    work();
                }
            }
            done.complete("ok");
        });
        LockSupport.unpark(thread);
        return done.join();
    }

    private static void rest() {
        Runnable job = JOBS.remove(Thread.currentThread());
        if (job == null) {
            LockSupport.park();
        } else {
            job.run();
        }
    }

    /** Returns the new thread's tid. */
    private static int start(String name, Runnable step) throws Exception {
        CompletableFuture<Integer> tid = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            tid.complete(tid());
            repeat(step);
        }, name);
        thread.setDaemon(true);
        THREADS.put(name, thread);
        thread.start();
        return tid.get();
    }

    private static void repeat(Runnable step) {
        while (!Thread.currentThread().isInterrupted()) {
            step.run();
        }
    }

    private static void work() {
        for (int i = 0; i < DATA.length; i += 8) {
            DATA[i]++;
        }
    }

    /** The native thread calls this as "first", which works, and then as "second", which does not. */
    static void live() {
        String name = Thread.currentThread().getName();
        THREADS.put(name, Thread.currentThread());
        repeat(name.equals("first") ? ThreadLab::work : LockSupport::park);
    }

    private static native int tid();

    private static native int takeSignals(boolean unused);

    private static native int raiseSignals();

    private static native void holdSignal();

    private static native void releaseSignal();

    private static native int blockOften();

    private static native void runCoroutine();

    private static native void liveTwice();
}
