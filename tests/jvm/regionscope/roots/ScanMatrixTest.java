package regionscope.roots;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.Collector.G1;
import static regionscope.support.Collector.PARALLEL;
import static regionscope.support.Collector.SERIAL;
import static regionscope.support.Collector.SHENANDOAH;
import static regionscope.support.Collector.ZGC;
import static regionscope.support.Collector.ZGC_GENERATIONAL;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.ClassHistogram;
import regionscope.support.Depth;
import regionscope.support.GraphOracle;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.LabSetup;
import regionscope.support.RegionChecks;
import regionscope.support.Scratch;
import regionscope.support.Vm;
import regionscope.support.WorkerChecks;

/** Regions, both kinds of scan and the survey, on every JDK and collector, from start-up and after an attach. */
class ScanMatrixTest {
    private static final int ITEMS = 5000;
    private static final int PLUGIN_PARTS = 7000;
    private static final List<String> HELD =
            List.of("ByStatic", "ByFrame", "ByJniGlobal", "ByThreadLocal", "BySoftReference");
    private static final List<String> NOT_HELD =
            List.of("LabRoots$ByWeakReference", "LabRoots$ByJniWeak", "LabRoots$ByNothing", "LabGraph$Garbage");
    /** Garbage objects that stale words on the stacks may keep alive, as doubtful. */
    private static final int STALE = 8;

    private final Path folder = Scratch.folder();
    private LabSetup setup;
    private Lab lab;
    private GraphOracle oracle;

    /** The short form has each JDK, each design of collector and each special layout once. */
    static Stream<LabSetup> setups() {
        List<LabSetup> setups = new ArrayList<>(List.of(
                LabSetup.of(8, G1, "-XX:-UseCompressedOops"),
                LabSetup.of(11, G1, "-XX:ObjectAlignmentInBytes=16").attached(),
                LabSetup.of(11, ZGC),
                LabSetup.of(17, PARALLEL, "-XX:-UseCompressedClassPointers", "-XX:HeapBaseMinAddress=64g"),
                LabSetup.of(17, SHENANDOAH, "-Xshare:off", "-Xcheck:jni").attached(),
                LabSetup.of(21, G1, "-Xshare:on", "-Xmx8g", "-XX:G1HeapRegionSize=1m"),
                LabSetup.of(21, ZGC).attached(),
                LabSetup.of(25, SERIAL, "-XX:ObjectAlignmentInBytes=64"),
                LabSetup.of(25, SHENANDOAH, "-XX:ShenandoahGCMode=generational"),
                LabSetup.of(25, ZGC_GENERATIONAL, "-XX:+UseCompactObjectHeaders").attached()));
        if (Depth.FULL) {
            Vm.all().map(LabSetup::of).forEach(setup -> setups.addAll(List.of(setup, setup.attached())));
            setups.addAll(List.of(
                    LabSetup.of(17, SHENANDOAH, "-XX:-UseCompressedOops").attached(),
                    LabSetup.of(21, G1, "-XX:-UseCompressedOops"),
                    LabSetup.of(21, SERIAL, "-XX:-UseCompressedOops", "-XX:-UseCompressedClassPointers"),
                    LabSetup.of(25, PARALLEL, "-XX:ObjectAlignmentInBytes=64"),
                    LabSetup.of(17, G1, "-XX:HeapBaseMinAddress=64g"),
                    LabSetup.of(25, G1, "-XX:+UseCompactObjectHeaders"),
                    LabSetup.of(25, SERIAL, "-XX:+UseCompactObjectHeaders", "-XX:-UseCompressedOops").attached(),
                    LabSetup.of(25, SHENANDOAH, "-XX:+UseCompactObjectHeaders"),
                    LabSetup.of(17, G1, "-Xshare:off", "-Xcheck:jni"),
                    LabSetup.of(25, G1, "-Xshare:off").attached()));
        }
        return setups.stream().distinct().filter(setup -> setup.vm().wanted());
    }

    @ParameterizedTest
    @MethodSource("setups")
    void agreesWithTheJvm(LabSetup chosen) throws IOException {
        setup = chosen;
        try (Lab started = Lab.launch(setup.relocatingEagerly(), "scan=off,interval=20ms", "-Xms128m", "-Xmx1g")) {
            lab = started;
            lab.ask("roots");
            lab.ask("plugin " + PLUGIN_PARTS);
            lab.ask("gc");
            lab.ask("graph 1");
            lab.ask("gc");
            lab.connect();
            assertAll(setup.toString(), this::regions, this::scansAndSurvey, this::histogram, this::virtualThreads);
        }
    }

    private void regions() {
        HeapView view = RegionChecks.awaitUsedBytes(lab);
        assertEquals(setup.collectorName(), view.text("jvm.collector"));
        assertFalse(view.has("heap.live_bytes"), "live bytes are unknown before a scan");
        assertEquals(List.of(), view.regions(region -> region.used() > 0 && region.live() != null));
        assertTrue(view.regions.size() * view.regionBytes() >= view.number("jvm.max_heap_bytes"), view.toString());
        RegionChecks.assertAsDocumented(lab, setup.vm(), view);
        if (setup.vm().jdk() >= 11 && List.of("G1", "Shenandoah").contains(setup.collectorName())) {
            RegionChecks.awaitVmInfo(lab);
        }
    }

    private void scansAndSurvey() throws IOException {
        long base = RegionChecks.heapBase(lab);
        long collections = lab.ask("collections");
        lab.ask("layout " + folder.resolve("before"));
        lab.ask("litter");
        HeapView exact = lab.scan();
        assertEquals(collections, lab.ask("collections"), "the garbage is still there, and nothing has moved");
        assertAll(() -> assertScan(exact, "exact"), () -> {
            oracle = new GraphOracle(folder.resolve("before"), base, exact);
            assertAll(() -> oracle.assertScan(exact, STALE), () -> automaticScan(exact), () -> survey(exact),
                    this::movement);
        });
    }

    private void assertScan(HeapView view, String quality) {
        assertEquals(quality, view.text("references_quality"), view.toString());
        assertCounts(view, quality);
        WorkerChecks.assertAddsUp(view);
    }

    private void assertCounts(HeapView view, String quality) {
        assertEquals(quality, view.text("heap.live_quality"));
        for (String holder : HELD) {
            assertEquals(ITEMS, view.objects("LabRoots$" + holder), quality + " count of " + holder);
        }
        assertEquals(PLUGIN_PARTS, view.objects("LabLoaders$Part"), quality + " count of a plug-in's statics");
        long garbage = 0;
        for (String name : NOT_HELD) {
            assertTrue(view.objects(name) <= STALE, quality + " count of " + name);
            garbage += view.classTotal(name, "bytes");
        }
        assertTrue(garbage <= view.number("heap.doubtful_bytes"), garbage + " bytes of garbage count as sure");
        assertTrue(view.number("heap.soft_bytes") >= view.classTotal("LabRoots$BySoftReference", "bytes"),
                view::toString);
        assertTrue(view.rows("classes").size() >= 100, "at least the 100 largest classes are listed");
        assertEquals(view.number("heap.live_bytes"), view.regions(region -> region.live() != null).stream()
                .mapToLong(HeapView.Region::live).sum(), "the regions' live bytes add up to the heap's");
        RegionChecks.assertConsistent(view);
    }

    private void automaticScan(HeapView exact) {
        HeapView view = lab.automaticScan();
        assertScan(view, "approximate");
        oracle.assertScan(view, STALE);
        double live = exact.real("heap.live_bytes");
        assertEquals(live, view.real("heap.live_bytes"), live * 0.005, "approximate live bytes against exact ones");
    }

    private void survey(HeapView exact) {
        HeapView before = lab.view();
        HeapView view = lab.survey();
        assertCounts(view, "estimated");
        oracle.assertNothingInvented(view, STALE);
        assertTrue(oracle.foundShare(view) >= 0.99, "an idle survey found only " + oracle.foundShare(view));
        assertEquals(before.number("scan_plan.scans"), view.number("scan_plan.scans"), "a survey is not a scan");
        double live = exact.real("heap.live_bytes");
        assertEquals(live, view.real("heap.live_bytes"), live * 0.005, "estimated live bytes against exact ones");
    }

    private void movement() throws IOException {
        HeapView scanned = lab.scan();
        assertEquals("exact", scanned.text("references_quality"), "a scan replaces the survey");
        assertFalse(scanned.has("matrix.reached_bytes"), scanned.toString());
        oracle.assertScan(scanned, STALE);
        // The total would follow the bytes in use down, if the collection left even a few less.
        lab.ask("arrays 16 65536");
        lab.ask("gc");
        lab.ask("layout " + folder.resolve("after"));
        Set<Integer> vacated = oracle.vacated(folder.resolve("after"));
        assertFalse(vacated.isEmpty(), "the collection moved part of the graph");
        HeapView view = lab.eventually(seen -> {
            assertEquals(List.of(), seen.regions(region -> vacated.contains(region.index()) && region.used() > 0
                    && region.live() != null), "live bytes of regions whose contents moved");
            assertEquals(List.of(), seen.references.keySet().stream()
                    .filter(cell -> vacated.contains(cell.from()) || vacated.contains(cell.to())).toList(),
                    "references of regions whose contents moved");
            vacated.forEach(region -> assertFalse(seen.has("region_classes." + region), "classes of " + region));
        });
        assertEquals(scanned.number("heap.live_bytes"), view.number("heap.live_bytes"), "the heap's total stays");
        assertEquals(scanned.scanNumber(), view.scanNumber());
    }

    /** A collection changes the form of the chunks that hold their frames, so both forms are scanned. */
    private void virtualThreads() {
        if (setup.vm().jdk() < 21) {
            return;
        }
        lab.ask("virtual-threads");
        assertHeldByVirtualFrames(lab.scan());
        lab.ask("gc");
        assertHeldByVirtualFrames(setup.late() ? lab.automaticScan() : lab.scan());
        // These collectors leave a map of the references in each chunk.
        assertEquals(setup.vm().collector().concurrent() ? "approximate" : "exact",
                histogram().text("references_quality"));
    }

    private void assertHeldByVirtualFrames(HeapView view) {
        assertEquals(ITEMS, view.objects("LabRoots$ByVirtualFrame"), "held by parked virtual threads");
    }

    private HeapView histogram() {
        ClassHistogram histogram = ClassHistogram.afterCollection(lab.target);
        HeapView view = lab.scan();
        List<String> names = new ArrayList<>(List.of("LabGraph$Node", "[LLabGraph$Node;", "LabLoaders$Part"));
        HELD.forEach(holder -> names.add("LabRoots$" + holder));
        for (String name : names) {
            assertEquals(histogram.objects().getOrDefault(name, 0L), view.objects(name), "objects of " + name);
            assertEquals(histogram.bytes().getOrDefault(name, 0L), view.classTotal(name, "bytes"), "bytes of " + name);
        }
        histogram.assertTotal(view, setup.vm().jdk());
        return view;
    }
}
