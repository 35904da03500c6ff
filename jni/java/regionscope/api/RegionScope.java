package regionscope.api;

import java.util.ArrayList;
import java.util.List;

/**
 * Chooses, from inside the application, the work whose memory accesses and native calls the agent counts.
 *
 * <pre>{@code
 * try (Selection selection = RegionScope.select()) {
 *     handle(request);
 * }
 * }</pre>
 *
 * <p>A thread's own choice overrules the agent's {@code threads=} option. Without the agent nothing happens.
 */
public final class RegionScope {
    private RegionScope() {
    }

    /**
     * Selects the current thread.
     *
     * @return what to close to put the earlier choice back
     */
    public static Selection select() {
        return new Selection(Choice.current(), Choice.SELECTED);
    }

    /**
     * Leaves the current thread out.
     *
     * @return what to close to put the earlier choice back
     */
    public static Selection deselect() {
        return new Selection(Choice.current(), Choice.DESELECTED);
    }

    /**
     * Lists the threads that are selected now, by {@code threads=} or by their own choice. A virtual thread is
     * listed if it selected itself, and so is the carrier that it is on.
     *
     * @return a new list, which is empty without the agent
     */
    public static List<Thread> selectedThreads() {
        List<Thread> selected = new ArrayList<>();
        if (isAvailable()) {
            for (Thread thread : platformThreads()) {
                if (thread != null && Bridge.selected(thread)) {
                    selected.add(thread);
                }
            }
            Choice.addSelectedVirtualThreads(selected);
        }
        return selected;
    }

    /**
     * Tells whether the agent runs in this JVM. That changes when it is attached or stopped.
     *
     * @return true if selections have an effect
     */
    public static boolean isAvailable() {
        return Bridge.isLinked() && Bridge.running();
    }

    /** Ends in nulls. */
    private static Thread[] platformThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[root.activeCount() + 1];
        while (root.enumerate(threads) == threads.length) {
            threads = new Thread[2 * threads.length];
        }
        return threads;
    }
}
