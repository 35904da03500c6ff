import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import regionscope.api.RegionScope;
import regionscope.api.Selection;

/**
 * For each line, runs selected and unselected virtual threads over the same carriers. The selected ones call
 * Sections.first and the others Sections.empty, so the agent's count of each tells whom it saw as selected.
 */
public final class VirtualChoices {
    private static final int THREADS = 8;
    private static final int STEPS = 250;
    private static final byte[] BYTES = {1};
    private static final Set<String> MOVES = ConcurrentHashMap.newKeySet();
    private static final Set<Thread> LISTED = ConcurrentHashMap.newKeySet();

    private VirtualChoices() {
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        while (input.readLine() != null) {
            MOVES.clear();
            LISTED.clear();
            List<Thread> threads = new ArrayList<>();
            for (int number = 0; number < THREADS; number++) {
                threads.add(Thread.startVirtualThread(VirtualChoices::selected));
                threads.add(Thread.startVirtualThread(() -> step(Sections::empty)));
                threads.add(Thread.startVirtualThread(RegionScope::select)); // ends without closing
            }
            for (Thread thread : threads) {
                thread.join();
            }
            System.out.println("moved=" + (MOVES.size() > THREADS) + " listed=" + LISTED.size());
        }
    }

    @SuppressWarnings("try")
    private static void selected() {
        try (Selection selection = RegionScope.select()) {
            step(() -> {
                Sections.first(BYTES);
                MOVES.add(Thread.currentThread().toString()); // names the carrier too
            });
            if (RegionScope.selectedThreads().contains(Thread.currentThread())) {
                LISTED.add(Thread.currentThread());
            }
        }
        step(Sections::empty);
    }

    private static void step(Runnable call) {
        for (int step = 0; step < STEPS; step++) {
            call.run();
            if (step % 8 == 0) {
                LockSupport.parkNanos(1000);
            } else {
                Thread.yield();
            }
        }
    }
}
