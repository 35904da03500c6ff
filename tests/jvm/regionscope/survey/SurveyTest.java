package regionscope.survey;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.GraphOracle;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.LabSetup;
import regionscope.support.RegionChecks;
import regionscope.support.Soak;
import regionscope.support.Vm;

/** The survey beside a running application. ScanMatrixTest checks its result on an idle heap of every JVM. */
class SurveyTest {
    private static final String BACK_TO_BACK = "scan=1ms,pause=0,interval=20ms";
    private static final Duration SOAK =
            Duration.ofSeconds(Long.parseLong(System.getenv().getOrDefault("REGIONSCOPE_SOAK_SECONDS", "1800")));

    static Stream<Vm> generational() {
        return Vm.eachCollector().filter(vm -> !vm.collector().concurrent());
    }

    private static void assertSurveyOnly(HeapView view) {
        assertEquals(0, view.number("scan_plan.scans"), view::toString);
        if (view.number("scan_plan.surveys") > 0) {
            assertEquals("sampled", view.text("references_quality"));
            assertEquals("estimated", view.text("heap.live_quality"));
            assertTrue(view.number("heap.live_bytes") <= view.number("jvm.max_heap_bytes"), view::toString);
        }
        RegionChecks.assertConsistent(view);
    }

    /** The graph lies still in the old generation, while young collections come faster than a survey ends. */
    @ParameterizedTest
    @MethodSource("generational")
    void reportsOnlyWhatIsThereAcrossCollections(Vm vm) throws IOException {
        try (Lab lab = Lab.start(vm, "scan=off,interval=20ms", "-Xms256m", "-Xmn8m", "-XX:MarkSweepDeadRatio=0")) {
            lab.ask("gc");
            lab.ask("graph 5");
            lab.ask("gc");
            Path layout = lab.target.folder().resolve("layout");
            lab.ask("layout " + layout);
            long fingerprint = lab.ask("fingerprint");
            GraphOracle oracle = new GraphOracle(layout, RegionChecks.heapBase(lab), lab.scan());
            lab.ask("server 1000 1000");
            lab.ask("load 300");
            long collections = lab.ask("collections");
            lab.configure(BACK_TO_BACK);
            for (int round = 1; round <= 4; round++) {
                long wanted = round;
                HeapView view = lab.await("a survey under load", seen -> seen.number("scan_plan.surveys") >= wanted);
                assertEquals(fingerprint, lab.ask("fingerprint"), "the graph has not moved");
                oracle.assertNothingInvented(view, 8);
                assertTrue(oracle.foundShare(view) >= 0.95, "it found only " + oracle.foundShare(view) + ": " + view);
            }
            Await.until("collections beside the surveys", () -> lab.ask("collections") > collections);
        }
    }

    /** The collectors run side by side, so that the soak's half hour on each is half an hour in all. */
    @Test
    void survivesMovingUncommittingAndUnloading() {
        List<CompletableFuture<Void>> runs = Vm.eachCollector()
                .map(vm -> CompletableFuture.runAsync(() -> assertAll(vm.toString(), () -> stress(vm)),
                        task -> new Thread(task).start()))
                .toList();
        assertAll(runs.stream().map(run -> (Executable) run::join));
    }

    private static void stress(Vm vm) {
        List<String> eager = switch (vm.collector()) {
            case G1 -> List.of("-XX:InitiatingHeapOccupancyPercent=1", "-XX:-G1UseAdaptiveIHOP",
                    "-XX:G1HeapWastePercent=0");
            case SHENANDOAH -> List.of("-XX:+UnlockExperimentalVMOptions", "-XX:ShenandoahUncommitDelay=10");
            case ZGC, ZGC_GENERATIONAL -> List.of("-XX:ZUncommitDelay=1");
            default -> List.of();
        };
        try (Lab lab = Lab.launch(new LabSetup(vm, false, eager), BACK_TO_BACK, "-Xms8m", "-XX:MinHeapFreeRatio=5",
                "-XX:MaxHeapFreeRatio=10")) {
            lab.connect();
            long end = System.nanoTime() + Soak.pick(Duration.ofSeconds(8), SOAK).toNanos();
            // Forced collections come now in a hail, now far enough apart for mixed ones and whole surveys.
            for (int round = 0; round < 2 || System.nanoTime() < end; round++) {
                lab.ask("stress " + (round % 2 == 0 ? 20 : 500));
                for (int look = 0; look < 8; look++) {
                    Await.sleep(400);
                    assertSurveyOnly(lab.view());
                }
                assertEquals(50_000, lab.ask("end-stress"), "the application's data is whole");
            }
            long surveys = lab.view().number("scan_plan.surveys");
            lab.await("surveys to go on", view -> view.number("scan_plan.surveys") > surveys);
            assertTrue(lab.ask("unloaded") > 0, "classes were unloaded");
            if (Soak.LONG) {
                System.out.printf("      %s: %d surveys, %d collections, %d classes unloaded%n", vm, surveys,
                        lab.ask("collections"), lab.ask("unloaded"));
            }
            assertEquals(0, lab.target.finish().status());
        }
    }
}
