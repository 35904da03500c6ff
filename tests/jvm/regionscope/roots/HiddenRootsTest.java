package regionscope.roots;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import regionscope.support.ClassHistogram;
import regionscope.support.Collector;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Launch;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** Roots and edges that the JVM's heap walk and its maps of fields leave out. */
class HiddenRootsTest {
    private static final long COUNT = 4000;
    private static final List<String> WAYS = List.of("ByScalarReplaced", "ByMountedScalarReplaced", "ByOperand",
            "ByQueue", "ByQueuedPhantom", "ByPendingInHandler", "ByPendingInJvm", "ByJniMonitor", "ByOuterJniFrame",
            "ByJvmHandle", "ByLinkedLoader", "ByDelegatingLoader", "ByRunningMethod", "ByParkedCompiledMethod");

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#covering")
    void everyKindOfMarkingFindsWhatTheCollectorKeeps(Vm vm) {
        try (Lab lab = new Lab(launch(vm).agent("scan=off,sample=off"))) {
            lab.connect();
            // The first command starts a thread.
            lab.jcmd("VM.version");
            // The JVM's report comes last, since it makes the objects that the compiler had done without.
            HeapView survey = lab.survey();
            if (vm.collector() == Collector.ZGC_GENERATIONAL) {
                // A scan's safepoint updates only the top frames, and the rest may lead to old copies. This does all.
                lab.jcmd("Thread.print");
            }
            HeapView automatic = lab.automaticScan();
            HeapView exact = lab.scan();
            ClassHistogram histogram = ClassHistogram.afterCollection(lab.target);
            assertAll(WAYS.stream().map(way -> () -> {
                String name = "HiddenRoots$" + way;
                long kept = histogram.objects().getOrDefault(name, 0L);
                // Only builds of JDK 8 from before 2022 keep the referent of a queued phantom reference.
                assertTrue(kept == (isKept(way, vm.jdk()) ? COUNT : 0) || vm.jdk() == 8 && way.contains("Phantom"),
                        "the collector keeps " + kept + " " + way);
                List<Long> found = new ArrayList<>();
                Stream.of(survey, automatic, exact).forEach(view -> found.add(view.objects(name)));
                assertEquals(List.of(kept, kept, kept), found, way + " by survey, automatic and exact scan");
            }));
            assertTrue(exact.number("heap.doubtful_bytes") > 0, exact::toString);
            histogram.assertClasses(exact, List.of("java.lang.Thread", "java.lang.invoke.MethodType"));
            // These collectors leave no map of a parked virtual thread's frames.
            assertEquals(vm.jdk() >= 21 && vm.collector().concurrent() ? "approximate" : "exact",
                    exact.text("heap.live_quality"));
        }
    }

    /** ZGC leaves a thread's frames as they were until the thread runs, or until the next marking. */
    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#covering")
    void whatHasMovedUnderASleepingThreadCountsOnce(Vm vm) {
        try (Lab lab = new Lab(Launch.of(vm, "Sleepers").flags("-Xmx2g").agent("scan=off,sample=off"))) {
            lab.connect();
            for (HeapView view : List.of(lab.survey(), lab.automaticScan(), lab.scan())) {
                assertEquals(100, view.objects("Sleepers$Item"), view::toString);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {11, 25})
    void theScanAtAnOutOfMemoryErrorFindsWhatAScalarReplacedObjectHolds(int jdk) {
        Path file = Scratch.folder().resolve("kept");
        Launch launch = launch(new Vm(jdk, Collector.SERIAL), "fill").flags("-Xmx16m");
        try (Target target = launch.agent("scan=off,file=" + file).start()) {
            target.waitFor().ok();
        }
        HeapView view = new HeapView(Viewer.json("status", file));
        assertEquals("exact", view.text("heap.live_quality"));
        assertEquals(COUNT, view.objects("HiddenRoots$ByScalarReplaced"));
    }

    private static Launch launch(Vm vm, Object... arguments) {
        return Launch.of(vm, "HiddenRoots", arguments)
                .flags("-Xbatch", "-XX:-TieredCompilation", "-XX:CompileCommand=quiet",
                        "-XX:CompileCommand=dontinline,HiddenRoots*::opaque*",
                        "-Djdk.reflect.useNativeAccessorOnly=true")
                .flags(vm.jdk() > 8 ? List.of("--add-opens=java.base/java.lang.ref=ALL-UNNAMED") : List.of());
    }

    private static boolean isKept(String way, int jdk) {
        return switch (way) {
            case "ByMountedScalarReplaced", "ByParkedCompiledMethod" -> jdk >= 21;
            case "ByQueuedPhantom" -> false;
            case "ByJniMonitor" -> jdk <= 11;
            default -> true;
        };
    }
}
