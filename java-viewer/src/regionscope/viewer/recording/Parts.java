package regionscope.viewer.recording;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import regionscope.viewer.frame.Corrupt;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Kind;
import regionscope.viewer.frame.References;
import regionscope.viewer.frame.Region;
import regionscope.viewer.frame.Tables;

/** A frame as named byte strings, cut so that most of them stay the same from one frame to the next. */
final class Parts {
    /** The parts of a frame with the most tables. */
    static final int MOST = Tables.MOST_TABLES + 4;
    /** This part is stored as its XOR with its last value, which is zero wherever a region did not change. */
    static final String REGIONS = "regions";

    private static final String HEAD = "head";
    private static final String ROWS = "rows";
    private static final String WEIGHTS = "weights";
    private static final String TABLE = "table.";
    private static final int HEAD_BYTES = 3 * Long.BYTES + Integer.BYTES;
    private static final int REGION_BYTES = 2 + 2 * Long.BYTES;

    private Parts() {
    }

    static Map<String, byte[]> of(Frame frame) {
        var parts = new LinkedHashMap<String, byte[]>();
        parts.put(HEAD, ByteBuffer.allocate(HEAD_BYTES).putLong(frame.sequence()).putLong(frame.timestampMs())
                .putLong(frame.regionBytes()).putInt(frame.status()).array());
        var regions = ByteBuffer.allocate(frame.regions().size() * REGION_BYTES);
        for (Region region : frame.regions()) {
            regions.put((byte) region.kind().letter()).put((byte) region.flags());
            regions.putLong(region.usedBytes()).putLong(region.liveBytes());
        }
        parts.put(REGIONS, regions.array());
        var rows = new StringBuilder();
        for (String row : frame.references().rows()) {
            rows.append(row.stripTrailing()).append('\n');
        }
        parts.put(ROWS, bytes(rows.toString()));
        parts.put(WEIGHTS, bytes(frame.references().weights()));
        frame.tables().forEach((name, text) -> parts.put(TABLE + name, bytes(text)));
        return parts;
    }

    /** What is unchanged since the previous frame, which may be null, is not checked again. */
    static Frame frame(Map<String, byte[]> parts, Frame previous) {
        Corrupt.unless(parts.keySet().containsAll(List.of(HEAD, REGIONS, ROWS, WEIGHTS))
                && parts.get(HEAD).length == HEAD_BYTES, "a frame lacks a part");
        ByteBuffer head = ByteBuffer.wrap(parts.get(HEAD));
        long sequence = head.getLong();
        long timestampMs = head.getLong();
        long regionBytes = head.getLong();
        Corrupt.unless(timestampMs >= 0 && regionBytes >= 0, "a frame's time or region size is negative");
        List<Region> regions = regions(parts.get(REGIONS));
        var tables = new LinkedHashMap<String, String>();
        parts.forEach((name, value) -> {
            if (name.startsWith(TABLE)) {
                tables.put(name.substring(TABLE.length()), text(value));
            }
        });
        String[] rows = text(parts.get(ROWS)).split("\n", regions.size() + 1);
        Corrupt.unless(rows.length == regions.size() + 1, "a frame's matrix does not match its regions");
        var references = new References(List.of(rows).subList(0, regions.size()), text(parts.get(WEIGHTS)));
        return new Frame(sequence, timestampMs, timestampMs, head.getInt(), regionBytes, regions,
                references.checked(previous), Tables.checked(tables, previous));
    }

    static byte[] xor(byte[] value, byte[] previous) {
        byte[] result = value.clone();
        for (int i = 0; i < Math.min(result.length, previous.length); i++) {
            result[i] ^= previous[i];
        }
        return result;
    }

    private static List<Region> regions(byte[] part) {
        Corrupt.unless(part.length % REGION_BYTES == 0 && part.length / REGION_BYTES <= Frame.MOST_REGIONS,
                "a frame's region table has a wrong length");
        var regions = new ArrayList<Region>();
        for (ByteBuffer in = ByteBuffer.wrap(part); in.hasRemaining();) {
            Kind kind = Kind.of(in.get());
            int flags = in.get() & Region.ALL_FLAGS;
            var region = new Region(regions.size(), kind, in.getLong(), in.getLong(), flags);
            Corrupt.unless(region.usedBytes() >= 0 && region.liveBytes() >= Region.UNKNOWN,
                    "a region's size is negative");
            regions.add(region);
        }
        return regions;
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }

    private static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }
}
