package regionscope.scan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.GraphOracle;
import regionscope.support.HeapView;
import regionscope.support.HeapView.Region;
import regionscope.support.Lab;
import regionscope.support.LabSetup;
import regionscope.support.RegionChecks;
import regionscope.support.Vm;

/** Regions and scans while the heap grows and shrinks, classes come and go, and the young generation turns over. */
class HeapChangeTest {
    private static final int MIB = 1 << 20;
    private static final String OPTIONS = "scan=off,interval=20ms";

    static Stream<Vm> vms() {
        return Stream.concat(Vm.eachCollector(), Vm.eachJdk().filter(vm -> vm.jdk() == 8 || vm.jdk() == 25));
    }

    static Stream<Vm> generational() {
        return vms().filter(vm -> !vm.collector().concurrent());
    }

    @ParameterizedTest
    @MethodSource("vms")
    void followsAHeapThatGrowsAndShrinks(Vm vm) {
        List<String> uncommit = switch (vm.collector()) {
            case SHENANDOAH -> List.of("-XX:+UnlockExperimentalVMOptions", "-XX:ShenandoahUncommitDelay=100");
            case ZGC, ZGC_GENERATIONAL -> List.of("-XX:ZUncommitDelay=1");
            default -> List.of();
        };
        try (Lab lab = Lab.launch(new LabSetup(vm, false, uncommit), OPTIONS, "-Xms16m", "-Xmx512m")) {
            lab.connect();
            // Small, medium and large pages of ZGC; ordinary and humongous objects elsewhere.
            lab.ask("arrays 1000 " + 64 * 1024);
            lab.ask("arrays 16 " + MIB);
            lab.ask("arrays 2 " + 20 * MIB);
            lab.ask("gc");
            assertArrays(lab, 1018);
            long grown = lab.ask("committed");

            lab.ask("drop");
            // The parallel collector gives memory back only as its averages drift.
            Await.until("the heap to shrink", () -> {
                lab.ask("gc");
                return vm.collector() == Collector.PARALLEL || lab.ask("committed") < grown / 2;
            });
            assertArrays(lab, 0);

            lab.ask("arrays 700 " + 64 * 1024);
            lab.ask("gc");
            assertArrays(lab, 700);
        }
    }

    private static void assertArrays(Lab lab, int count) {
        RegionChecks.awaitUsedBytes(lab);
        lab.eventually(view -> {
            if (view.text("jvm.collector").equals("ZGC")) {
                assertFalse(view.has("heap.committed_bytes"), "ZGC does not tell what is committed");
                return;
            }
            // The bean leaves out the empty survivor space of Serial and Parallel.
            boolean spaces = List.of("Serial", "Parallel").contains(view.text("jvm.collector"));
            long bean = lab.ask("committed");
            long excess = view.number("heap.committed_bytes") - bean;
            assertTrue(excess >= 0 && excess <= (spaces ? bean / 4 : 0),
                    "the bean has " + bean + " committed: " + view);
            assertFalse(view.regions(region -> region.kind().equals("uncommitted")).isEmpty(), view.toString());
        });
        HeapView view = lab.scan();
        // The JDK has a few such arrays of its own.
        assertEquals(count, view.objects("[D"), 8, view.toString());
        RegionChecks.assertConsistent(view);
    }

    @ParameterizedTest
    @MethodSource("vms")
    void forgetsUnloadedClasses(Vm vm) {
        try (Lab lab = Lab.start(vm, OPTIONS)) {
            for (int parts = 3000; parts <= 5000; parts += 1000) {
                lab.ask("plugin " + parts);
                lab.ask("plugin 100");
                assertEquals(parts + 100, lab.scan().objects("LabLoaders$Part"));
                long unloaded = lab.ask("unloaded");
                lab.ask("drop");
                lab.scan().assertObjects(0, "LabLoaders$Part");
                Await.until("the classes to be unloaded", () -> {
                    lab.ask("gc");
                    return lab.ask("unloaded") >= unloaded + 4;
                });
                assertEquals(0, lab.scan().objects("LabLoaders$Part"));
            }
            // These classes take the memory of the unloaded ones.
            lab.ask("shape random 9000");
            assertEquals(9000, lab.automaticScan().objects("LabShapes$Node"));
        }
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachCollector")
    void whatWasAllocatedAfterAScanIsNotShownAsDead(Vm vm) {
        try (Lab lab = Lab.start(vm, OPTIONS, "-Xms256m")) {
            HeapView before = lab.scan();
            lab.ask("arrays 128 " + 64 * 1024);
            HeapView after = RegionChecks.awaitUsedBytes(lab);
            List<Region> filled = after.regions(region -> region.used() > 0
                    && before.regions.get(region.index()).used() == 0);
            assertFalse(filled.isEmpty(), after.toString());
            filled.forEach(region -> assertNull(region.live(), region.toString()));
        }
    }

    @Test
    void anIdleJvmIsReadLessOftenUntilItWorksAgain() {
        try (Lab lab = Lab.start(Vm.DEFAULT, "scan=off")) {
            lab.await("figures that are older than several intervals", view -> view.number("age_ms") > 700);
            lab.ask("spin");
            long[] last = {0};
            lab.await("two refreshes within a second", view -> {
                long step = view.number("timestamp_ms") - last[0];
                last[0] += step;
                return step > 0 && step < 700;
            });
        }
    }

    static Stream<Vm> ageingInPlace() {
        return Vm.all().filter(vm -> vm.collector() == Collector.ZGC_GENERATIONAL);
    }

    @ParameterizedTest
    @MethodSource("ageingInPlace")
    void whatIsKnownOfAFullPageOutlastsItsAgeingAndPromotion(Vm vm) {
        List<String> flags = List.of("-XX:+ZCollectionIntervalOnly", "-XX:ZCollectionIntervalMinor=0.5",
                "-XX:+UnlockDiagnosticVMOptions", "-XX:ZTenuringThreshold=3");
        try (Lab lab = Lab.launch(new LabSetup(vm, false, flags), OPTIONS, "-Xmx512m")) {
            lab.connect();
            lab.ask("arrays 10000 4096");
            lab.scan();
            HeapView promoted = lab.eventually(view ->
                    assertTrue(view.regions(region -> region.kind().equals("old")).size() >= 18));
            List<Region> known = promoted.regions(region -> region.kind().equals("old") && region.live() != null);
            assertTrue(known.stream().mapToLong(Region::live).sum() > 32 * MIB, known::toString);
        }
    }

    @ParameterizedTest
    @MethodSource("generational")
    void aYoungCollectionSparesWhatIsKnownOfOldRegions(Vm vm) throws IOException {
        try (Lab lab = Lab.start(vm, OPTIONS, "-Xms256m", "-Xmn32m", "-XX:MarkSweepDeadRatio=0")) {
            lab.ask("gc");
            lab.ask("graph 2");
            lab.ask("gc");
            Path layout = lab.target.folder().resolve("layout");
            lab.ask("layout " + layout);
            lab.ask("shape random 50000");
            long base = RegionChecks.heapBase(lab);
            HeapView before = lab.scan();
            GraphOracle oracle = new GraphOracle(layout, base, before);
            Set<Integer> old = oracle.pureRegions();
            List<Region> eden = before.regions(region -> region.kind().equals("eden") && region.live() != null);
            assertTrue(eden.stream().mapToLong(Region::live).sum() >= 50_000 * 32, eden.toString());

            lab.ask("young-gc");
            // Eden fills again, so its regions look as they did.
            lab.ask("arrays 64 " + 64 * 1024);
            HeapView after = lab.eventually(view -> {
                assertTrue(view.number("heap.pauses") > before.number("heap.pauses"));
                assertFalse(view.regions(region -> region.kind().equals("survivor") && region.used() > 0).isEmpty());
                for (Region region : view.regions(region -> region.used() > 0
                        && List.of("eden", "survivor").contains(region.kind()))) {
                    assertNull(region.live(), region.toString());
                }
            });
            RegionChecks.assertConsistent(after);
            for (int region : old) {
                assertTrue(List.of("old", "humongous").contains(after.regions.get(region).kind()));
                assertEquals(before.regions.get(region).live(), after.regions.get(region).live(),
                        "old region " + region);
            }
            before.references.forEach((cell, count) -> {
                if (old.contains(cell.from()) && old.contains(cell.to())) {
                    assertEquals(count, after.references.get(cell), cell.toString());
                }
            });
            for (Region region : eden) {
                assertTrue(after.references.keySet().stream()
                        .noneMatch(cell -> cell.from() == region.index() || cell.to() == region.index()),
                                region::toString);
            }
        }
    }
}
