package regionscope.scan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Command;
import regionscope.support.HeapView;
import regionscope.support.HeapView.Region;
import regionscope.support.Lab;
import regionscope.support.Launch;
import regionscope.support.RegionChecks;
import regionscope.support.Result;
import regionscope.support.Vm;
import regionscope.support.WorkerChecks;

/** What needs a heap or a JVM of its own: humongous objects, workers, compiled frames, unusual collectors. */
class ScanDetailTest {
    private static final int MIB = 1 << 20;
    private static final String OPTIONS = "scan=off,interval=20ms";
    private static final Pattern SHENANDOAH_WORD =
            Pattern.compile("sun\\.gc\\.shenandoah\\.regions\\.region\\.(\\d+)\\.data=(-?\\d+)");

    static Stream<Vm> shenandoah() {
        return Vm.all().filter(vm -> vm.collector() == Collector.SHENANDOAH);
    }

    static Stream<Vm> withHumongousRegions() {
        return Stream.concat(Vm.eachJdk(), shenandoah().limit(1));
    }

    @ParameterizedTest
    @MethodSource("withHumongousRegions")
    void namesHumongousObjectsAndTheirWaste(Vm vm) {
        try (Lab lab = Lab.start(vm, OPTIONS, "-Xms128m")) {
            lab.ask("arrays 1 " + (3 * MIB + 4000));
            lab.ask("drop");
            long address = lab.ask("arrays 1 " + (2 * MIB + 8000));
            long bytes = lab.ask("size");
            long base = RegionChecks.heapBase(lab);
            HeapView view = lab.scan();
            long regionBytes = view.regionBytes();
            int first = (int) ((address - base) / regionBytes);
            long waste = Math.floorMod(-bytes, regionBytes);

            List<JsonObject> arrays = view.rows("humongous").stream()
                    .filter(row -> row.get("class").getAsString().equals("[D")).toList();
            assertEquals(1, arrays.size(), "only the live one is listed: " + arrays);
            assertEquals(List.of((long) first, bytes, waste), Stream.of("region", "bytes", "waste_bytes")
                    .map(key -> arrays.get(0).get(key).getAsLong()).toList());
            // The dead array wastes its last region too, until it is collected.
            assertEquals(2 * waste + 4000, view.number("heap.humongous_waste_bytes"), view.toString());
            for (int i = 0; i * regionBytes < bytes; i++) {
                Region region = view.regions.get(first + i);
                long share = Math.min(regionBytes, bytes - i * regionBytes);
                assertEquals("humongous", region.kind());
                assertEquals(share, region.live(), region.toString());
                assertLargestClass(view, region, "[D", share);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachCollector")
    void namesTheClassesThatFillEachRegion(Vm vm) {
        try (Lab lab = Lab.start(vm, OPTIONS, "-Xms256m", "-Xmx1g")) {
            lab.ask("shape random 400000");
            lab.ask("gc");
            lab.ask("plugin 500000");
            HeapView view = lab.scan();
            for (String name : List.of("LabShapes$Node", "LabLoaders$Part")) {
                long listed = 0;
                for (Region region : view.regions) {
                    List<JsonObject> classes = view.rows("region_classes." + region.index());
                    List<Long> sizes = classes.stream().map(row -> row.get("bytes").getAsLong()).toList();
                    assertEquals(sizes.stream().sorted((a, b) -> Long.compare(b, a)).toList(), sizes, "largest first");
                    assertTrue(classes.isEmpty() || sizes.stream().mapToLong(size -> size).sum() <= region.live(),
                            classes + " in " + region);
                    listed += classes.stream().filter(row -> row.get("name").getAsString().equals(name))
                            .mapToLong(row -> row.get("bytes").getAsLong()).sum();
                }
                // Where it is a small part of a region that it shares, a class is not listed.
                long total = view.classTotal(name, "bytes");
                assertTrue(listed <= total && listed >= 0.95 * total, name + ": " + listed + " of " + total + " bytes");
            }
        }
    }

    private static void assertLargestClass(HeapView view, Region region, String name, long bytes) {
        List<JsonObject> classes = view.rows("region_classes." + region.index());
        assertFalse(classes.isEmpty(), "classes of " + region);
        assertEquals(name, classes.get(0).get("name").getAsString());
        assertEquals(bytes, classes.get(0).get("bytes").getAsLong(), region.toString());
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachCollector")
    void findsDataHeldOnlyByARunningCompiledFrame(Vm vm) {
        try (Lab lab = Lab.start(vm, OPTIONS, "-Xbatch")) {
            lab.ask("spin");
            for (int round = 0; round < 2; round++) {
                lab.automaticScan().assertObjects(5000, "LabRoots$ByCompiledFrame");
                lab.scan().assertObjects(5000, "LabRoots$ByCompiledFrame");
                lab.ask("gc");
            }
        }
    }

    @Test
    void anyNumberOfWorkersFindsTheSame() {
        assumeTrue(Runtime.getRuntime().availableProcessors() >= 2, "needs two CPUs");
        try (Lab lab = Lab.start(Vm.DEFAULT, OPTIONS + ",workers=1", "-Xms256m")) {
            lab.ask("graph 3");
            lab.ask("shape random 1000000");
            lab.ask("shape list 200000");
            lab.ask("gc");
            HeapView one = lab.scan();
            assertEquals(1, one.rows("scan.workers").size());
            WorkerChecks.assertAddsUp(one);
            assertEquals(0, WorkerChecks.total(one, "pops.steal.successes"), "a lone worker has nobody to rob");

            lab.configure("workers=2");
            // On a busy machine one worker may finish before the other has had a turn.
            HeapView two = Await.until("both workers to take part", lab::scan, view -> view.rows("scan.workers")
                    .stream().filter(worker -> worker.get("objects").getAsLong() > 100_000).count() == 2);
            WorkerChecks.assertAddsUp(two);
            assertNotEquals(0, WorkerChecks.total(two, "arrays_split"));
            assertNotEquals(0, WorkerChecks.total(two, "packets.acquired"));
            assertEquals(1_200_000, two.objects("LabShapes$Node"));
            // The JVM's own objects change a little between the two.
            long differences = one.references.entrySet().stream()
                    .mapToLong(cell -> Math.abs(cell.getValue() - two.references.getOrDefault(cell.getKey(), 0L)))
                    .sum();
            assertTrue(differences < 1000, differences + " references differ");
            assertTrue(lab.target.viewer("scan", "--workers", "--max-pause", Lab.ANY_PAUSE).ok().toLowerCase()
                    .contains("worker"));
        }
    }

    @Test
    void workersAreBoundedByTheCpusThatTheJvmMayUse() {
        String cpu = Command.run("sh", "-c", "taskset -cp $$").ok().replaceAll("(?s).*: (\\d+).*", "$1");
        try (Lab lab = new Lab(Launch.of(Vm.DEFAULT, "HeapLab").wrapper("taskset", "-c", cpu).agent(OPTIONS))) {
            lab.connect();
            lab.ask("shape random 1000000");
            assertEquals(1, lab.scan().rows("scan.workers").size());
        }
    }

    @ParameterizedTest
    @MethodSource("shenandoah")
    void agreesWithShenandoahsOwnCounters(Vm vm) {
        try (Lab lab = Lab.start(vm, OPTIONS + ",mirror=off", "-Xmx128m", "-XX:+UnlockExperimentalVMOptions",
                "-XX:+ShenandoahRegionSampling", "-XX:ShenandoahRegionSamplingRate=1", "-XX:PerfDataMemorySize=256k")) {
            lab.ask("graph 4");
            lab.ask("layout " + lab.target.folder().resolve("layout"));
            // Shenandoah writes its counters only around a collection, and not always after its last step.
            Await.until("the counters to agree", () -> {
                lab.ask("gc");
                HeapView view = lab.scan();
                int compared = 0;
                for (Matcher word = SHENANDOAH_WORD.matcher(lab.target.jcmd("PerfCounter.print")); word.find();) {
                    Region region = view.regions.get(Integer.parseInt(word.group(1)));
                    long data = Long.parseLong(word.group(2));
                    // It counts no live bytes in a region that it has just evacuated into.
                    if ((data >> 7 & 127) > 0 && List.of("[B", "LabGraph$Node").contains(largestClass(view, region))
                            && region.used() > view.regionBytes() * 0.99 && region.live() > region.used() * 0.6) {
                        assertEquals(data & 127, 100 * region.used() / view.regionBytes(), "used % of " + region);
                        assertEquals(data >> 7 & 127, 100.0 * region.live() / view.regionBytes(), 2,
                                "live % of " + region);
                        compared++;
                    }
                }
                assertTrue(compared >= 40, "only " + compared + " regions could be compared");
                return true;
            });
        }
    }

    private static String largestClass(HeapView view, Region region) {
        return view.rows("region_classes." + region.index()).stream().findFirst()
                .map(row -> row.get("name").getAsString()).orElse("");
    }

    @ParameterizedTest
    @CsvSource({"8, CMS, -XX:+UseConcMarkSweepGC", "11, CMS, -XX:+UseConcMarkSweepGC",
        "17, Epsilon, -XX:+UseEpsilonGC", "25, Epsilon, -XX:+UseEpsilonGC"})
    void anUnknownCollectorTurnsOffOnlyWhatDependsOnIt(int jdk, String name, String flag) {
        try (Lab lab = new Lab(Launch.of(new Vm(jdk, Collector.G1), "HeapLab")
                .collector("-XX:+UnlockExperimentalVMOptions", flag).agent("scan=10ms"))) {
            lab.ask("roots");
            lab.ask("gc");
            HeapView view = lab.await("the threads", seen -> seen.rows("threads").stream()
                    .anyMatch(thread -> thread.get("name").getAsString().equals("holder")));
            assertEquals(name, view.text("jvm.collector"));
            for (String feature : List.of("regions", "scan", "survey")) {
                assertEquals("false", view.text("features." + feature + ".available"), feature);
            }
            assertTrue(view.text("features.regions.reason").contains(name), view.toString());
            assertFalse(view.has("heap.used_bytes") || view.has("heap.live_bytes"), "unknown is not zero: " + view);
            assertEquals(List.of(), view.regions);

            Result refusal = lab.target.viewer("scan");
            assertEquals(1, refusal.status());
            assertTrue(refusal.err().contains(name), refusal.err());
            assertEquals(0, lab.target.finish().status());
        }
    }
}
