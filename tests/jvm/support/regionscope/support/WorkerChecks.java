package regionscope.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import java.util.List;

/** The sums that a scan's worker statistics must keep if they come from real queues. */
public final class WorkerChecks {
    private static final List<String> PUSHES = List.of("local", "shared", "outside");
    private static final List<String> POPS = List.of("local", "help", "steal", "search");

    private WorkerChecks() {
    }

    public static void assertAddsUp(HeapView view) {
        List<JsonObject> workers = view.rows("scan.workers");
        assertFalse(workers.isEmpty(), "the scan lists its workers");
        workers.forEach(worker -> assertWorker(view, worker));
        String all = workers.toString();
        assertEquals(view.number("scan.objects"), total(view, "objects"), all);
        long pushed = PUSHES.stream().mapToLong(kind -> total(view, "pushes." + kind + ".successes")).sum();
        long popped = POPS.stream().mapToLong(kind -> total(view, "pops." + kind + ".successes")).sum();
        assertTrue(pushed > 0, all);
        assertEquals(pushed, popped, "whatever was pushed was popped: " + all);
    }

    private static void assertWorker(HeapView view, JsonObject worker) {
        String text = worker.toString();
        assertEquals(view.scanNumber(), figure(worker, "scan"), text);
        assertTrue(figure(worker, "migrations") <= figure(worker, "packets.acquired"),
                "a worker looks at its CPU once a packet: " + text);
        for (String kind : PUSHES) {
            String pushes = "pushes." + kind;
            assertTrue(figure(worker, pushes + ".successes") <= figure(worker, pushes + ".attempts"), text);
        }
        long acquired = figure(worker, "packets.acquired");
        assertEquals(POPS.stream().mapToLong(kind -> figure(worker, "pops." + kind + ".successes")).sum(), acquired,
                "each packet acquired was popped: " + text);
        assertEquals(acquired, figure(worker, "packets.released"), text);
        assertEquals(figure(worker, "pops.steal.successes") + figure(worker, "pops.search.successes"),
                figure(worker, "packets.exchanged"), text);
        for (String kind : POPS) {
            long outcomes = List.of("successes", "lost", "empty", "looked_empty").stream()
                    .mapToLong(outcome -> figure(worker, "pops." + kind + "." + outcome)).sum();
            assertEquals(figure(worker, "pops." + kind + ".attempts"), outcomes, kind + " pops of " + text);
        }
        for (String kind : List.of("work", "completion", "synchronisation")) {
            double stalled = HeapView.at(worker, "stalls." + kind + ".ms").getAsDouble();
            assertTrue(stalled == 0 || figure(worker, "stalls." + kind + ".count") > 0, text);
            assertTrue(stalled >= 0 && stalled <= view.real("scan.duration_ms"), text + " in " + view);
        }
    }

    public static long total(HeapView view, String path) {
        return view.rows("scan.workers").stream().mapToLong(worker -> figure(worker, path)).sum();
    }

    private static long figure(JsonObject worker, String path) {
        return HeapView.at(worker, path).getAsLong();
    }
}
