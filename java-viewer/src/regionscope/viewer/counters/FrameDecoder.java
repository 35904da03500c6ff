package regionscope.viewer.counters;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import regionscope.viewer.frame.Corrupt;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Kind;
import regionscope.viewer.frame.References;
import regionscope.viewer.frame.Region;
import regionscope.viewer.frame.Tables;

/** Turns the counters of one publication into a frame. It passes over counters that it does not know. */
final class FrameDecoder {
    private static final String REGION = "regionscope.regions.region.";
    private static final String TABLE = "regionscope.table.";

    private static final int KIB = 1024;
    private static final int FIELD_BITS = 29;
    private static final long FIELD_MASK = (1L << FIELD_BITS) - 1;
    private static final int LIVE_KNOWN = 32;
    private static final int REMAINDER_CHARS = 4;
    private static final int DIGIT = 32;

    private final long[] words = new long[Frame.MOST_REGIONS];
    private final BitSet hasWord = new BitSet();
    private final String[] rows = new String[Frame.MOST_REGIONS];
    private final Map<String, String> tables = new LinkedHashMap<>();
    private long timestampMs = -1;
    private long count = -1;
    private long regionKib;
    private long status;
    private String kinds = "";
    private String remainders = "";
    private String weights = "";

    private FrameDecoder() {
        Arrays.fill(rows, "");
    }

    /** What has not changed since the previous frame, if there is one, is not checked again. */
    static Frame decode(PerfData entries, long sequence, Frame previous) {
        var decoder = new FrameDecoder();
        while (entries.next()) {
            decoder.take(entries);
        }
        Corrupt.unless(entries.sawAllEntries(), "its entries run past its end");
        return decoder.frame(sequence, previous);
    }

    private void take(PerfData entry) {
        String name = entry.name();
        if (name.startsWith(REGION)) {
            takeRegion(name, entry);
        } else if (name.startsWith(TABLE)) {
            String text = entry.text();
            if (!text.isEmpty()) {
                tables.put(name.substring(TABLE.length()), text);
                Corrupt.unless(tables.size() <= Tables.MOST_TABLES, "it has too many tables");
            }
        } else {
            takeHeader(name, entry);
        }
    }

    private void takeHeader(String name, PerfData entry) {
        switch (name) {
            case "regionscope.regions.timestamp" -> timestampMs = entry.number();
            case "regionscope.regions.max_regions" -> count = entry.number();
            case "regionscope.regions.region_size" -> regionKib = entry.number();
            case "regionscope.regions.status" -> status = entry.number();
            case "regionscope.regions.kinds" -> kinds = entry.text();
            case "regionscope.regions.remainders" -> remainders = entry.text();
            case "regionscope.references.weights" -> weights = entry.text();
            default -> { }
        }
    }

    private void takeRegion(String name, PerfData entry) {
        int index;
        try {
            index = Integer.parseInt(name, REGION.length(), Math.max(REGION.length(), name.lastIndexOf('.')), 10);
        } catch (NumberFormatException e) {
            throw new Corrupt("a region counter has no index");
        }
        Corrupt.unless(index >= 0 && index < Frame.MOST_REGIONS, "it has more than 4,096 regions");
        if (name.endsWith(".data")) {
            words[index] = entry.number();
            hasWord.set(index);
        } else if (name.endsWith(".matrix")) {
            rows[index] = entry.text();
        }
    }

    private Frame frame(long sequence, Frame previous) {
        Corrupt.unless(timestampMs >= 0 && count >= 0, "its region header is missing");
        Corrupt.unless(count <= Frame.MOST_REGIONS, "it has more than 4,096 regions");
        Corrupt.unless(regionKib >= 0 && regionKib <= FIELD_MASK, "its region size is out of range");
        Corrupt.unless(hasWord.nextClearBit(0) >= count && kinds.length() == count
                && remainders.length() == count * REMAINDER_CHARS, "some of its regions are missing");
        var regions = new ArrayList<Region>((int) count);
        for (int index = 0; index < count; index++) {
            regions.add(region(index));
        }
        var references = new References(Arrays.asList(rows).subList(0, (int) count), weights);
        return new Frame(sequence, timestampMs, System.currentTimeMillis(), (int) status, regionKib * KIB, regions,
                references.checked(previous), Tables.checked(tables, previous));
    }

    private Region region(int index) {
        long word = words[index];
        int flags = (int) (word >>> 2 * FIELD_BITS);
        long used = (word & FIELD_MASK) * KIB + remainder(index * REMAINDER_CHARS);
        long live = (word >>> FIELD_BITS & FIELD_MASK) * KIB + remainder(index * REMAINDER_CHARS + 2);
        return new Region(index, Kind.of(kinds.charAt(index)), used, (flags & LIVE_KNOWN) == 0 ? Region.UNKNOWN : live,
                flags & Region.ALL_FLAGS);
    }

    private int remainder(int at) {
        int low = remainders.charAt(at) - DIGIT;
        int high = remainders.charAt(at + 1) - DIGIT;
        Corrupt.unless((low | high) >= 0 && (low | high) < DIGIT, "a byte remainder is out of range");
        return high * DIGIT + low;
    }
}
