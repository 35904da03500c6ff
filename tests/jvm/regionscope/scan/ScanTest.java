package regionscope.scan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.RegionChecks;
import regionscope.support.Result;
import regionscope.support.Soak;
import regionscope.support.Vm;
import regionscope.support.WorkerChecks;

/** Scans under a collector that never rests: no crash, and no wrong result. The soak takes 200 on every JVM. */
class ScanTest {
    private static final int TOKENS = 50_000;
    private static final int SCANS = Soak.pick(16, 200);

    static Stream<Vm> vms() {
        return Vm.covering();
    }

    @ParameterizedTest
    @MethodSource("vms")
    void publishesNothingWrongUnderStress(Vm vm) {
        try (Lab lab = Lab.start(vm, "scan=off,interval=20ms", "-Xms16m")) {
            lab.ask("stress 10");
            int refused = 0;
            for (int done = 0; done < SCANS / 2;) {
                Result result = lab.target.viewer("scan", "--json", "--max-pause", Lab.ANY_PAUSE);
                if (result.status() == 0) {
                    assertPopulation(new HeapView(result.json()), 0);
                    done++;
                } else {
                    // A scan that doubts its result may say so instead, but not as a habit.
                    assertTrue(++refused <= 2 + SCANS / 20, result.err() + lab.target);
                }
            }

            lab.configure("scan=20ms,pause=" + Lab.ANY_PAUSE);
            long last = lab.view().scanNumber();
            for (int done = 0; done < SCANS / 2; done++) {
                long before = last;
                HeapView view = lab.await("the next automatic scan",
                        seen -> seen.scanNumber() > before && !"estimated".equals(seen.text("scan.quality")));
                assertPopulation(view, 0.005);
                last = view.scanNumber();
            }
            assertTrue(lab.ask("collections") > 1, "the collector was at work");
            assertEquals(TOKENS, lab.ask("end-stress"), "the application's data is whole");
        }
    }

    private static void assertPopulation(HeapView view, double tolerance) {
        assertCount(view, "LabStress$Token", TOKENS, TOKENS * tolerance);
        // The program holds a box or two beside those in its table.
        assertCount(view, "LabStress$Box", TOKENS + 1, 1 + TOKENS * tolerance);
        RegionChecks.assertConsistent(view);
        WorkerChecks.assertAddsUp(view);
    }

    /** Any more are dead ones that a stale word leads to, and the scan must have called those doubtful. */
    private static void assertCount(HeapView view, String name, long expected, double slack) {
        long count = view.objects(name);
        assertTrue(count >= expected - slack, view::toString);
        long bytesEach = view.classTotal(name, "bytes") / count;
        assertTrue((count - expected - slack) * bytesEach <= view.number("heap.doubtful_bytes"), view::toString);
    }
}
