package regionscope.survey;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Collector;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Launch;
import regionscope.support.Soak;
import regionscope.support.Vm;

/** A JVM that does little but collect, with the agent attached late. */
@Isolated("it takes every CPU, and would make the pauses of other tests' JVMs look like thrashing")
class LastResortTest {
    static Stream<Vm> vms() {
        return Soak.LONG ? Vm.eachCollector() : Stream.of(Vm.DEFAULT, new Vm(21, Collector.PARALLEL));
    }

    private static Lab thrashing(Vm vm, String options) {
        // ZGC cannot fill a small heap so far: the program would run out before it is ready.
        boolean zgc = vm.collector() == Collector.ZGC || vm.collector() == Collector.ZGC_GENERATIONAL;
        String heap = zgc ? "512m" : "64m";
        Lab lab = new Lab(Launch.of(vm, "Spiral", zgc ? 80 : 90)
                .flags("-Xms" + heap, "-Xmx" + heap, "-XX:-UseGCOverheadLimit"));
        lab.configure(options);
        return lab;
    }

    @ParameterizedTest
    @MethodSource("vms")
    void itsFieldIsNamedForOnePauseAtMost(Vm vm) {
        try (Lab lab = thrashing(vm, "")) {
            HeapView view = lab.await("holders", seen -> seen.has("holders"));
            assertEquals("Spiral.SESSIONS", view.rows("holders").get(0).get("name").getAsString());
            assertTrue(view.number("scan_plan.scans") + view.number("scan_plan.abandoned") <= 1, view::toString);
            lab.eventually(seen -> assertTrue(seen.text("verdict.summary").contains("Spiral.SESSIONS"),
                    seen::toString));
        }
    }

    @Test
    void pauseZeroStaysNeverAndTheCollectorsFiguresTellTheFullness() {
        try (Lab lab = thrashing(new Vm(17, Collector.SERIAL), "pause=0")) {
            HeapView view = lab.await("a survey's result or reason, and a verdict",
                    seen -> (seen.has("scan_plan.survey_reason") || seen.has("holders"))
                            && seen.text("verdict.state").equals("trouble"));
            assertEquals(0, view.number("scan_plan.scans") + view.number("scan_plan.abandoned"));
        }
    }
}
