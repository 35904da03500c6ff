import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * Usage: {@code MidWork CPU-MILLISECONDS PROGRAM ARGUMENT...}. Stops each of a program's threads wherever it is once
 * they have worked for that long, and prints "ready".
 */
public final class MidWork {
    private static final ThreadGroup WORK = new ThreadGroup("work");
    private static final int MOST_THREADS = 64;

    private MidWork() {
    }

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(3);
        });
        // A stopped thread may hold any lock, so nothing is left to be loaded later.
        Class.forName("RootsNative");
        Set<Thread> stopped = new HashSet<>();
        new Thread(WORK, () -> run(args[1], Arrays.copyOfRange(args, 2, args.length))).start();
        while (cpuMillis() < Long.parseLong(args[0])) {
            Thread.sleep(20);
        }
        while (!stopped.containsAll(Arrays.asList(workers()))) {
            for (Thread thread : workers()) {
                if (!stopped.contains(thread) && RootsNative.suspendInJava(thread)) {
                    stopped.add(thread);
                }
            }
        }
        System.out.println("ready");
        System.in.read();
    }

    private static void run(String program, String[] arguments) {
        try {
            Class.forName(program).getMethod("main", String[].class).invoke(null, (Object) arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Thread[] workers() {
        Thread[] threads = new Thread[MOST_THREADS];
        return Arrays.copyOf(threads, WORK.enumerate(threads));
    }

    private static long cpuMillis() {
        return Arrays.stream(workers()).mapToLong(Thread::getId)
                .map(ManagementFactory.getThreadMXBean()::getThreadCpuTime).sum() / 1_000_000;
    }
}
