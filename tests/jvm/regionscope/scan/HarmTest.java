package regionscope.scan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Command;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Launch;
import regionscope.support.Result;
import regionscope.support.Vm;

/** Applications that a marking could harm: deep stacks, long loops, locked memory, and a stop in mid scan. */
class HarmTest {
    private static final int MCL_CURRENT = 1;
    private static final int MCL_FUTURE = 2;
    private static final long MOST_KIB = 16 << 10;
    /** Compiled frames would otherwise do without some of the items that are counted. */
    private static final String REAL_ITEMS = "-XX:-DoEscapeAnalysis";

    static Stream<Vm> from17() {
        return Vm.covering().filter(vm -> vm.jdk() >= 17);
    }

    static Stream<Vm> locking() {
        return Stream.of(Vm.DEFAULT, new Vm(25, Collector.ZGC_GENERATIONAL)).filter(Vm::wanted);
    }

    private static long kib(Lab lab, String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + lab.target.pid() + "/status")).stream()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", ""))).sum();
    }

    @ParameterizedTest
    @MethodSource("from17")
    void aScanReadsDeepStacksItself(Vm vm) throws IOException {
        try (Lab lab = Lab.start(vm, "scan=off", REAL_ITEMS)) {
            lab.ask("threads 400 150");
            Files.writeString(Path.of("/proc/" + lab.target.pid() + "/clear_refs"), "5");
            // ZGC maps its heap several times, and a page is counted again in each view that it is read through.
            long before = kib(lab, "VmRSS") - kib(lab, "RssShmem");
            HeapView view = lab.holders();
            long added = kib(lab, "VmHWM") - kib(lab, "RssShmem") - before;
            assertTrue(added < MOST_KIB, added + " KiB more");
            assertEquals(400 * 152, view.objects("LabRoots$Item"), 400 * 152 * 0.005);
            assertEquals("approximate", view.text("heap.live_quality"));
            assertTrue(view.number("heap.doubtful_bytes") >= view.classTotal("LabRoots$Item", "bytes"), view::toString);
        }
    }

    @Test
    void before17AScanOfDeepStacksIsRefusedBeforeItStarts() {
        try (Lab lab = Lab.start(new Vm(11, Collector.G1), "scan=off", REAL_ITEMS)) {
            lab.ask("threads 400 500");
            Result refusal = lab.target.viewer("scan", "--max-pause", "500ms");
            assertTrue(refusal.err().contains("did not start"), refusal::toString);
            assertEquals(0, lab.view().number("scan_plan.abandoned"));
            assertEquals(400 * 502, lab.survey().objects("LabRoots$Item"), 400 * 502 * 0.005);
        }
    }

    @Test
    void aSurveyDoesNotWaitForALongLoop() {
        try (Lab lab = Lab.start(new Vm(17, Collector.PARALLEL), "scan=off", "-Xms256m")) {
            lab.ask("shape random 100000");
            lab.ask("count");
            assertEquals(100_000, lab.survey().objects("LabShapes$Node"));
            assertEquals(0, lab.view().number("scan_plan.scans"));
        }
    }

    @ParameterizedTest
    @MethodSource("locking")
    void lockedMemoryChangesNoFigureAndCostsLittle(Vm vm) throws IOException {
        // What the JVM itself locks is kept small, and the same in both.
        String[] flags = {"-Xms96m", "-Xmx96m", "-Xint", "-XX:CompressedClassSpaceSize=16m", "-XX:+AlwaysPreTouch"};
        try (Lab bare = new Lab(Launch.of(vm, "HeapLab").flags(flags).env("MALLOC_ARENA_MAX", "1"));
                Lab lab = new Lab(Launch.of(vm, "HeapLab").flags(flags).env("MALLOC_ARENA_MAX", "1")
                        .agent("scan=off"))) {
            lab.connect();
            lab.await("a sample, which loads the decoder", view -> {
                for (int i = 0; i < 200; i++) {
                    bare.ask("used");
                    lab.ask("used");
                }
                return view.number("sampling.samples") > 0;
            });
            for (Lab each : new Lab[] {bare, lab}) {
                assumeTrue(each.ask("lock-memory " + (MCL_CURRENT | MCL_FUTURE)) == 0, "locking memory needs root");
            }
            long atRest = kib(lab, "VmRSS") - kib(bare, "VmRSS");
            // From its first collection on, one JVM differs from its twin by megabytes, so it is its own baseline.
            lab.ask("shape random 500000");
            lab.ask("gc");
            Files.writeString(Path.of("/proc/" + lab.target.pid() + "/clear_refs"), "5");
            long before = kib(lab, "VmRSS");
            for (int round = 0; round < 2; round++) {
                assertEquals(500_000, lab.surveyWithHolders().objects("LabShapes$Node"));
            }
            assertEquals(500_000, lab.holders().objects("LabShapes$Node"));
            long added = atRest + kib(lab, "VmHWM") - before;
            assertTrue(added < MOST_KIB, added + " KiB more than without the agent, at most");
        }
    }

    @Test
    void aStopInTheMiddleOfAScanDoesNotSetTheForecast() {
        try (Lab lab = Lab.start(Vm.DEFAULT, "scan=off", "-Xms256m")) {
            lab.ask("shape list 2000000");
            lab.ask("gc");
            lab.scan();
            double usual = lab.scan().real("scan_plan.predicted_pause_ms");
            long stopMs = (long) (1000 + 4 * usual);
            HeapView stopped = Await.until("a stop to fall within a scan's pause", () -> {
                long before = lab.view().scanNumber();
                // After so long a stop the viewer may have given up; the scan goes on all the same.
                CompletableFuture<Result> scan =
                        CompletableFuture.supplyAsync(() -> lab.target.viewer("scan", "--max-pause", Lab.ANY_PAUSE));
                Path workers = Path.of("/proc/" + lab.target.pid() + "/task");
                while (!scan.isDone()
                        && Command.run("sh", "-c", "grep -qs regionscope-1 " + workers + "/*/comm").status() != 0) {
                    Thread.onSpinWait();
                }
                lab.target.freeze();
                Await.sleep(stopMs);
                lab.target.thaw();
                scan.join();
                return lab.await("the scan", view -> view.scanNumber() > before);
            }, view -> view.real("scan.pause_ms") >= stopMs);
            assertTrue(stopped.real("scan_plan.predicted_pause_ms") < stopMs,
                    usual + " ms before, and then " + stopped);
        }
    }
}
