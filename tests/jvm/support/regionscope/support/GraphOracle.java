package regionscope.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import regionscope.support.HeapView.Cell;

/**
 * Works out live bytes and matrix cells from the addresses that LabGraph wrote down.
 *
 * <p>The JVM has objects of its own, which neither point into the graph nor are pointed at by it. So a region
 * that the graph fills ("pure") has exactly known live bytes, and so has every cell of its row and column.
 * Elsewhere the graph gives a lower bound. Shenandoah and ZGC leave small gaps even in those, which may hold an
 * object or two of the JVM's.
 */
public final class GraphOracle {
    private record Extent(long start, long end) { }

    private static final int MIN_PURE_REGIONS = 3;
    /** No other thread's allocation buffer fits in a smaller gap. */
    private static final long MIN_BUFFER_BYTES = 2048;
    private static final long MAX_GARBAGE_BYTES = 128;
    private static final int MOST_STRANGERS = 2;
    private static final int REFERENCES_AN_OBJECT = 8;
    private static final long ZGC_OFFSET_MASK = (1L << 42) - 1;

    private final long regionBytes;
    private final boolean zgc;
    private final int strangers;
    private final long base;
    private final Map<Integer, Long> live = new TreeMap<>();
    private final Map<Integer, List<Extent>> extents = new TreeMap<>();
    private final List<Long> liveAddresses = new ArrayList<>();
    private final Map<Cell, Long> cells = new HashMap<>();
    private final Map<Cell, Long> garbageCells = new HashMap<>();
    /** From the number of a pure stretch of addresses to the index that the agent shows it under. */
    private final Map<Integer, Integer> pure = new TreeMap<>();

    /** The view is an exact scan, taken while the graph lay as the file says. */
    public GraphOracle(Path layout, long heapBase, HeapView exact) throws IOException {
        String collector = exact.text("jvm.collector");
        regionBytes = exact.regionBytes();
        zgc = collector.equals("ZGC");
        base = heapBase;
        read(records(layout));
        // These two leave the unused ends of allocation buffers where they are; the others compact.
        boolean gaps = zgc || collector.equals("Shenandoah");
        strangers = gaps ? MOST_STRANGERS : 0;
        for (int region : extents.keySet()) {
            // Shenandoah gives up a region that has no room for a buffer, with a tail that is never used.
            long end = collector.equals("Shenandoah")
                    ? Math.max(exact.regions.get(region).used(), regionBytes - MIN_BUFFER_BYTES) : regionBytes;
            // A gap at the start is not the end of a buffer: a collector has moved the JVM's objects there.
            boolean filled = widestGap(region, end) < MIN_BUFFER_BYTES
                    && extents.get(region).stream().anyMatch(part -> part.start == 0)
                    && (gaps || covered(region) == exact.regions.get(region).used());
            // The first object is the one that the rest of the program points at.
            if (filled && region != liveAddresses.get(0) / regionBytes) {
                place(region, exact);
            }
        }
        // The long array alone would fill as many, but it has no garbage and does not move.
        assertTrue(pure.keySet().stream().filter(region -> covered(region) > live.get(region)).count()
                >= MIN_PURE_REGIONS, "the graph fills only regions " + pure.keySet());
    }

    private static LongBuffer records(Path layout) throws IOException {
        return ByteBuffer.wrap(Files.readAllBytes(layout)).asLongBuffer();
    }

    private void read(LongBuffer records) {
        boolean holderLives = false;
        while (records.hasRemaining()) {
            long kind = records.get();
            long address = offset(records.get());
            long second = records.get();
            if (kind == 'R') {
                Cell cell = new Cell((int) (address / regionBytes), (int) (offset(second) / regionBytes));
                (holderLives ? cells : garbageCells).merge(cell, 1L, Long::sum);
            } else {
                holderLives = kind == 'L';
                spread(address, address + second, holderLives);
                if (holderLives) {
                    liveAddresses.add(address);
                }
            }
        }
    }

    private long offset(long address) {
        return zgc ? address & ZGC_OFFSET_MASK : address - base;
    }

    private void spread(long start, long end, boolean lives) {
        for (int region = (int) (start / regionBytes); region * regionBytes < end; region++) {
            long bottom = region * regionBytes;
            Extent part = new Extent(Math.max(start - bottom, 0), Math.min(end - bottom, regionBytes));
            extents.computeIfAbsent(region, key -> new ArrayList<>()).add(part);
            live.merge(region, lives ? part.end - part.start : 0, Long::sum);
        }
    }

    private long widestGap(int region, long end) {
        List<Extent> parts = extents.get(region);
        parts.sort(Comparator.comparingLong(Extent::start));
        long widest = 0;
        long reached = 0;
        for (Extent part : parts) {
            widest = Math.max(widest, part.start - reached);
            reached = part.end;
        }
        return Math.max(widest, end - reached);
    }

    private long covered(int region) {
        return extents.get(region).stream().mapToLong(part -> part.end - part.start).sum();
    }

    /** The agent packs ZGC's pages into slots, so a page is known by its live bytes, unless it has a twin. */
    private void place(int region, HeapView exact) {
        if (!zgc) {
            pure.put(region, region);
            return;
        }
        List<HeapView.Region> alike = exact.regions(shown -> shown.live() != null && shown.live() >= live.get(region)
                && shown.live() <= live.get(region) + strangers * MAX_GARBAGE_BYTES);
        assertTrue(!alike.isEmpty(), "no region has the " + live.get(region) + " live bytes of page " + region
                + ": " + exact.regions(shown -> shown.used() > 0));
        if (alike.size() == 1) {
            pure.put(region, alike.get(0).index());
        }
    }

    /** The indices of the pure regions. */
    public Set<Integer> pureRegions() {
        return new TreeSet<>(pure.values());
    }

    /** The indices of the pure regions that a live object has left, going by a later layout. */
    public Set<Integer> vacated(Path laterLayout) throws IOException {
        Set<Integer> vacated = new TreeSet<>();
        LongBuffer records = records(laterLayout);
        for (int at = 0, object = 0; at < records.limit(); at += 3) {
            if (records.get(at) == 'L') {
                long before = liveAddresses.get(object++);
                Integer index = pure.get((int) (before / regionBytes));
                if (index != null && offset(records.get(at + 1)) != before) {
                    vacated.add(index);
                }
            }
        }
        return vacated;
    }

    /** Slack is how many garbage objects a conservative reading of the stacks may take, if it says so. */
    public void assertScan(HeapView view, int slack) {
        long allowed = strangers * MAX_GARBAGE_BYTES
                + Math.min(slack * MAX_GARBAGE_BYTES, view.number("heap.doubtful_bytes"));
        for (int region : zgc ? pure.keySet() : live.keySet()) {
            HeapView.Region shown = view.regions.get(pure.getOrDefault(region, region));
            assertNotNull(shown.live(), "live bytes of " + shown);
            long excess = shown.live() - live.get(region);
            assertTrue(excess >= 0 && (excess <= allowed || !pure.containsKey(region)),
                    "the graph has " + live.get(region) + " live bytes in " + shown);
        }
        assertEquals(1.0, foundShare(view), "share of the graph's references in the matrix");
        assertNothingInvented(view, slack);
    }

    /** The share of the graph's references that the view has in the right cell. */
    public double foundShare(HeapView view) {
        Map<Cell, Long> shown = shownCells(view);
        Map<Cell, Long> expected = fold(cells, pure);
        long total = 0;
        long found = 0;
        for (Map.Entry<Cell, Long> cell : expected.entrySet()) {
            total += cell.getValue();
            found += Math.min(cell.getValue(), shown.getOrDefault(cell.getKey(), 0L));
        }
        return (double) found / total;
    }

    public void assertNothingInvented(HeapView view, int slack) {
        Set<Integer> exact = pureRegions();
        Map<Cell, Long> expected = fold(cells, pure);
        Map<Cell, Long> garbage = fold(garbageCells, pure);
        long fromGarbage = 0;
        long unexplained = 0;
        for (Map.Entry<Cell, Long> shown : shownCells(view).entrySet()) {
            Cell cell = shown.getKey();
            long excess = shown.getValue() - expected.getOrDefault(cell, 0L);
            if (excess > 0 && (exact.contains(cell.from()) || exact.contains(cell.to()))) {
                // Writing the layout leaves garbage too, outside the pure regions.
                boolean explained =
                        excess <= garbage.getOrDefault(cell, 0L) || slack > 0 && !exact.contains(cell.from());
                unexplained += explained ? 0 : excess;
                assertTrue(unexplained <= strangers * REFERENCES_AN_OBJECT,
                        cell + " counts " + shown.getValue() + ", of which " + excess + " are not there");
                fromGarbage += explained ? excess : 0;
            }
        }
        // On ZGC a stale word may lead to an old copy of part of the graph, whose bytes are then all doubtful.
        long copied = zgc ? expected.values().stream().mapToLong(Long::longValue).sum() : slack * REFERENCES_AN_OBJECT;
        long doubtful = slack > 0 ? Math.min(copied, view.number("heap.doubtful_bytes") / Integer.BYTES) : 0;
        assertTrue(fromGarbage <= strangers * REFERENCES_AN_OBJECT + doubtful,
                fromGarbage + " references from garbage are counted");
    }

    private Map<Cell, Long> shownCells(HeapView view) {
        return fold(view.references, pure.values().stream().collect(Collectors.toMap(i -> i, i -> i)));
    }

    /** On ZGC, renumbers the pages that could be placed, and lumps the rest together as region -1. */
    private Map<Cell, Long> fold(Map<Cell, Long> matrix, Map<Integer, Integer> renumber) {
        if (!zgc) {
            return matrix;
        }
        Map<Cell, Long> folded = new HashMap<>();
        matrix.forEach((cell, count) -> folded.merge(
                new Cell(renumber.getOrDefault(cell.from(), -1), renumber.getOrDefault(cell.to(), -1)),
                count, Long::sum));
        return folded;
    }
}
