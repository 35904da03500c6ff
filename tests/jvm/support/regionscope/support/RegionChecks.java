package regionscope.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import regionscope.support.HeapView.Region;

/** Holds the region table against what the JVM says of itself. */
public final class RegionChecks {
    private static final Pattern G1_ROW = Pattern.compile(
            "^\\| *(?<index>\\d+)\\|0x(?<bottom>\\w+), 0x(?<top>\\w+), 0x\\w+\\| *\\d+%\\| *(?<state>\\w+)\\|",
            Pattern.MULTILINE);
    private static final Pattern SHENANDOAH_ROW = Pattern.compile(
            "^\\| *(?<index>\\d+)\\|(?<state>\\w+) *\\|(?:\\w\\|)?BTE +(?<bottom>\\w+), +(?<top>\\w+),",
            Pattern.MULTILINE);
    private static final Map<String, List<String>> KINDS = Map.ofEntries(
            Map.entry("F", List.of("free")), Map.entry("EC", List.of("free")),
            Map.entry("EU", List.of("uncommitted")), Map.entry("E", List.of("eden")),
            Map.entry("S", List.of("survivor")), Map.entry("O", List.of("old")),
            Map.entry("OA", List.of("archive")), Map.entry("CA", List.of("archive")),
            Map.entry("A", List.of("archive")), Map.entry("HS", List.of("humongous")),
            Map.entry("H", List.of("humongous")), Map.entry("HC", List.of("humongous")),
            Map.entry("R", List.of("regular", "young", "old")));
    private static final Pattern TO_SPACE = Pattern.compile("to +space (\\d+)K");
    private static final Pattern RANGE_START = Pattern.compile("\\[0x(\\p{XDigit}+), ?0x");

    private RegionChecks() {
    }

    /** What must hold of any document, whatever the collector is doing. */
    public static void assertConsistent(HeapView view) {
        assertTrue(!view.regions.isEmpty() && view.regions.size() <= 4096, view.regions.size() + " regions: " + view);
        long regionBytes = view.regionBytes();
        assertEquals(view.number("heap.used_bytes"), view.regions.stream().mapToLong(Region::used).sum(),
                "the regions' used bytes add up to the heap's");
        for (Region region : view.regions) {
            assertTrue(region.used() <= regionBytes, region::toString);
            assertTrue(region.live() == null || region.live() <= region.used(), region::toString);
        }
        view.references.forEach((cell, count) -> {
            Region from = view.regions.get(cell.from());
            Region to = view.regions.get(cell.to());
            assertTrue(count > 0 && count <= from.used() / Integer.BYTES && to.used() > 0,
                    () -> count + " references from " + from + " to " + to + ": " + view);
        });
    }

    /** The rows of the table in docs/support.md that concern regions, for a JVM that has just collected. */
    public static void assertAsDocumented(Lab lab, Vm vm, HeapView view) {
        Collector collector = vm.collector();
        boolean generations = collector == Collector.ZGC_GENERATIONAL;
        List<String> kinds = new ArrayList<>(!collector.concurrent() ? List.of("eden", "survivor", "old")
                : generations ? List.of("young", "old") : List.of("regular"));
        List<String> phases = new ArrayList<>(List.of("pause"));
        if (collector == Collector.G1 || collector.concurrent()) {
            kinds.add("humongous");
            phases.add("marking");
        }
        if (collector == Collector.G1 && List.of(11, 17).contains(vm.jdk())) {
            kinds.add("archive");
        }
        if (collector.concurrent()) {
            phases.addAll(collector.isZ() ? List.of("evacuating") : List.of("evacuating", "updating-references"));
        }
        assertEquals(List.of(), view.regions(region -> region.used() > 0 && !kinds.contains(region.kind())));
        assertEquals(Set.copyOf(phases), names(view, "heap.known_status"));
        assertEquals(collector.concurrent(), names(view, "heap.known_flags").contains("collection-set"));
        assertEquals("exact", view.text("heap.used_quality"));
        assertTrue(collector.isZ() ? view.regionBytes() == 2 << 20
                : collector == Collector.SHENANDOAH || view.regionBytes() >= 1 << 20, view::toString);
        assertEquals(!collector.isZ(), view.has("heap.committed_bytes"));
        if (!collector.isZ()) {
            // The bean of a heap with fixed generations leaves out the empty survivor space.
            lab.eventually(seen -> assertEquals(lab.ask("committed") + emptySurvivorBytes(lab, collector),
                    seen.number("heap.committed_bytes"), "committed bytes"));
        }
    }

    private static Set<String> names(HeapView view, String path) {
        Set<String> names = new HashSet<>();
        HeapView.at(view.json, path).getAsJsonArray().forEach(name -> names.add(name.getAsString()));
        return names;
    }

    private static long emptySurvivorBytes(Lab lab, Collector collector) {
        if (collector == Collector.G1 || collector.concurrent()) {
            return 0;
        }
        Matcher space = TO_SPACE.matcher(lab.jcmd("GC.heap_info"));
        assertTrue(space.find(), "GC.heap_info lists the spaces");
        return Long.parseLong(space.group(1)) << 10;
    }

    /**
     * G1's bean leaves out the regions that are being filled: at most two, each perhaps of joined ones. From JDK 26,
     * Shenandoah's adds what is wasted behind humongous objects, and each region's end that is too small to use.
     */
    public static HeapView awaitUsedBytes(Lab lab) {
        return lab.eventually(view -> {
            long bean = lab.ask("used");
            long allowed = view.text("jvm.collector").equals("G1") ? 2 * view.regionBytes() : 0;
            long excess = view.number("heap.used_bytes") - bean;
            long waste = 0;
            if (view.text("jvm.collector").equals("Shenandoah") && lab.target.vm().jdk() >= 26) {
                waste = view.number("heap.humongous_waste_bytes")
                        + 4096L * view.regions(region -> region.used() > 0).size();
            }
            assertTrue(excess >= -waste && excess <= allowed, "MemoryMXBean has " + bean + " bytes used: " + view);
            assertConsistent(view);
        });
    }

    /** VM.info lists the regions of G1 and Shenandoah, from JDK 11 on. */
    public static void awaitVmInfo(Lab lab) {
        lab.eventually(view -> {
            boolean g1 = view.text("jvm.collector").equals("G1");
            long[] used = new long[view.regions.size()];
            long joined = view.number("heap.joined");
            Matcher row = (g1 ? G1_ROW : SHENANDOAH_ROW).matcher(lab.jcmd("VM.info"));
            int rows = 0;
            for (; row.find(); rows++) {
                Region region = view.regions.get((int) (Long.parseLong(row.group("index")) / joined));
                used[region.index()] += Long.parseLong(row.group("top"), 16) - Long.parseLong(row.group("bottom"), 16);
                assertTrue(joined > 1 || KINDS.getOrDefault(row.group("state"), List.of()).contains(region.kind()),
                        "VM.info has " + row.group() + " for " + region);
            }
            assertTrue(rows > 0, "VM.info lists regions");
            for (Region region : view.regions) {
                assertEquals(used[region.index()], region.used(), () -> "VM.info's used bytes for " + region);
                assertTrue(joined > 1 || region.kind().equals("humongous") == region.flags().contains("humongous"),
                        region::toString);
                assertFalse(region.used() > 0 && region.flags().contains("unused"), region::toString);
            }
        });
    }

    /** The lowest address of the heap, as the JVM prints it; 0 on ZGC, whose addresses are offsets. */
    public static long heapBase(Lab lab) {
        String heap = lab.jcmd("GC.heap_info").split("Metaspace")[0];
        return RANGE_START.matcher(heap).results().mapToLong(range -> Long.parseLong(range.group(1), 16))
                .min().orElse(0);
    }
}
