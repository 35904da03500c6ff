package regionscope.survey;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.ClassHistogram;
import regionscope.support.Collector;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Launch;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** What a survey publishes, against the JVM's histogram and an exact scan, and how it follows a filling heap. */
@Isolated("a survey that shares its CPU takes longer, and counts more that passes through a queue")
class EstimateTest {
    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#covering")
    void itIsCloseAtRestAndUnderLoad(Vm vm) {
        assertCloseAtRestAndUnderLoad(vm, "-Xms256m");
    }

    @Test
    void compactHeadersChangeNothing() {
        assertCloseAtRestAndUnderLoad(new Vm(25, Collector.G1), "-Xms256m", "-XX:+UseCompactObjectHeaders");
    }

    private static void assertCloseAtRestAndUnderLoad(Vm vm, String... flags) {
        try (Lab lab = Lab.start(vm, "scan=off", flags)) {
            lab.ask("service 500000");
            lab.ask("server 20000 100000");
            lab.ask("arrays 1 5000000");
            lab.ask("gc");
            HeapView idle = lab.surveyWithHolders();
            HeapView exact = lab.holders();
            assertClose(exact, idle, 0.005);
            assertEquals(exact.rows("humongous").size(), idle.rows("humongous").size());
            assertEquals(exact.number("heap.live_bytes"), idle.regions(region -> region.live() != null).stream()
                    .mapToLong(HeapView.Region::live).sum(), 0.005 * exact.real("heap.live_bytes"), idle::toString);
            ClassHistogram histogram = ClassHistogram.parse(lab.jcmd("GC.class_histogram"));
            histogram.assertClasses(idle, List.of("LabService$Line"));
            // There a stale word can lead to an old copy, which then counts as doubtful.
            if (vm.collector() != Collector.ZGC_GENERATIONAL) {
                assertEquals(histogram.objects().get("LabService$Line"), idle.objects("LabService$Line"));
            }

            lab.ask("serve 5");
            assumeFalse(Build.EMULATED, "under emulation a pass takes so long that much passes through the queue");
            lab.ask("load 20");
            HeapView busy = lab.surveyWithHolders();
            assertClose(lab.holders(), busy, vm.collector().concurrent() ? 0.05 : 0.02);
        }
    }

    private static void assertClose(HeapView exact, HeapView estimated, double share) {
        double live = exact.real("heap.live_bytes");
        assertEquals("estimated", estimated.text("heap.live_quality"));
        assertEquals(live, estimated.real("heap.live_bytes"), share * live, estimated::toString);
        for (JsonObject row : exact.rows("classes").subList(0, 8)) {
            String name = row.get("name").getAsString();
            assertEquals(row.get("bytes").getAsLong(), estimated.classTotal(name, "bytes"), share * live, name);
        }
        for (JsonObject row : exact.rows("holders").subList(0, 8)) {
            String name = row.get("name").getAsString();
            assertEquals(row.get("retained_bytes").getAsLong(), estimated.retained(name), share * live,
                    () -> name + " in " + estimated);
        }
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#covering")
    void aChainWhoseHeadKeepsMovingIsCounted(Vm vm) {
        try (Lab lab = Lab.start(vm, "scan=off", "-Xms256m")) {
            lab.ask("stages 300000");
            long least = lab.holders().retained("LabMoving.pending");
            long surveyed = lab.surveyWithHolders().retained("LabMoving.pending");
            long most = lab.holders().retained("LabMoving.pending");
            // From JDK 27 headers are compact, and a future and its completion take 48 bytes.
            long planted = vm.jdk() >= 27 ? 300_000 * 48 : 15_000_000;
            assertTrue(least > planted && least <= surveyed && surveyed <= most + most / 100,
                    least + ", " + surveyed + ", " + most);
        }
    }

    @Test
    void aRepeatedSurveyFindsAFieldThatIsNew() {
        try (Lab lab = Lab.start(Vm.DEFAULT, "scan=off,workers=2", "-Xms256m")) {
            lab.ask("service 1000000");
            lab.ask("gc");
            lab.surveyWithHolders();
            assertClose(lab.holders(), lab.surveyWithHolders(), 0.005);
            lab.ask("many queues 20000");
            assertEquals(lab.holders().retained("HeapLab.KEPT"), lab.surveyWithHolders().retained("HeapLab.KEPT"));
        }
    }

    @Test
    void liveBytesAreNeverShownAboveThoseInUse() {
        try (Lab lab = Lab.start(Vm.DEFAULT, "scan=off")) {
            lab.ask("many queues 1000000");
            assertTrue(lab.scan().number("heap.live_bytes") > 50_000_000);
            lab.ask("drop");
            lab.ask("gc");
            HeapView view = lab.await("the collection", seen -> seen.number("heap.used_bytes") < 20_000_000);
            assertTrue(view.number("heap.live_bytes") <= view.number("heap.used_bytes"), view::toString);
            assertEquals("estimated", view.text("heap.live_quality"));
        }
    }

    @Test
    void aDeadQueueIsNotTakenForTheRestOfALiveOne() {
        try (Lab lab = Lab.start(Vm.DEFAULT, "scan=off", "-Xms256m", "-Xmn128m")) {
            lab.ask("plant abandoned-queue");
            assertEquals(lab.holders().objects("LabHolders$Cursor"),
                    lab.surveyWithHolders().objects("LabHolders$Cursor"));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aJvmThatDiesOfALeakLeavesAFileThatShowsTheFullHeap(boolean killed) {
        try (Target target = Launch.of(Vm.DEFAULT, "Filling", 16).flags("-Xms96m", "-Xmx96m",
                "-XX:+ExitOnOutOfMemoryError").agent("file=kept").start()) {
            Path file = target.folder().resolve("kept");
            if (killed) {
                Await.until("the file to show the leak",
                        () -> fullness(new HeapView(Viewer.json("status", file))) > 0.3);
                target.kill();
            } else {
                assertEquals(3, target.waitFor().status());
            }
            HeapView view = new HeapView(Viewer.json("status", file));
            assertTrue(fullness(view) > (killed ? 0.3 : 0.8), view::toString);
            assertEquals("Filling.BACKLOG", view.rows("holders").get(0).get("name").getAsString());
            assertEquals(List.of(0L, "ended"),
                    List.of(view.number("scan_plan.scans"), view.text("jvm.observed_state")));
            assertTrue(Viewer.run("status", file).ok().replaceAll("\\s+", " ").contains("without closing"));
        }
    }

    private static double fullness(HeapView view) {
        return view.real("heap.live_bytes") / view.real("jvm.max_heap_bytes");
    }
}
