package regionscope.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Writes a counter file of known content from the format's description, sharing no code with agent or viewer. */
public final class MadeCounters {
    public static final long MIB = 1 << 20;
    public static final long TIMESTAMP = 1_700_000_000_000L;
    /** Has something in every table of release 0.1.0. */
    public static final Path TABLES = Build.SOURCE.resolve("tests/jvm/data/tables.json");
    /** Has the later tables, of a JVM that leaks. */
    public static final Path LEAK = Build.SOURCE.resolve("tests/jvm/data/leak.json");
    /** A file has this counter, and the weights' offset, only if it is set. */
    public static final String MATRIX_SEQUENCE = "regionscope.references.sequence";
    private static final String WEIGHTS_OFFSET = "regionscope.references.weights_offset";

    /** Live is -1 where it is unknown. */
    public record Row(char kind, long used, long live, int flags) {
    }

    public final List<Row> rows = new ArrayList<>();
    /** Target, then source. */
    public final Map<Integer, Map<Integer, Long>> cells = new TreeMap<>();
    private final Map<String, Object> overrides = new LinkedHashMap<>();

    public static MadeCounters random(Random random, int regions) {
        MadeCounters made = new MadeCounters();
        for (int i = 0; i < regions; i++) {
            long used = random.nextLong(MIB + 1);
            made.region("_.ESYOHAR".charAt(random.nextInt(9)), used, random.nextLong(-used / 3 - 1, used + 1),
                    random.nextInt(32));
        }
        for (int i = 0; i < 3 * regions; i++) {
            made.reference(random.nextInt(regions), random.nextInt(regions),
                    1 + (random.nextLong() >>> 24 + random.nextInt(40)));
        }
        return made.table("matrix", "{'quality':'exact','timestamp_ms':" + TIMESTAMP + "}");
    }

    public MadeCounters withTables() {
        return withTables(TABLES);
    }

    /** Those of {@link #TABLES}, with those of {@link #LEAK} over them. */
    public MadeCounters withLeak() {
        return withTables().withTables(LEAK);
    }

    private MadeCounters withTables(Path file) {
        try {
            JsonParser.parseString(Files.readString(file))
                    .getAsJsonObject().entrySet()
                    .forEach(table -> set("regionscope.table." + table.getKey(), ascii(table.getValue().toString())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    public MadeCounters region(char kind, long used, long live, int flags) {
        rows.add(new Row(kind, used, Math.max(-1, live), flags));
        return this;
    }

    public MadeCounters reference(int from, int to, long count) {
        cells.computeIfAbsent(to, key -> new TreeMap<>()).put(from, count);
        return this;
    }

    /** Single quotes stand for double ones. */
    public MadeCounters table(String name, String json) {
        return set("regionscope.table." + name, json.replace('\'', '"'));
    }

    /** Adds or replaces a counter: a Long or a String. */
    public MadeCounters set(String name, Object value) {
        overrides.put(name, value);
        return this;
    }

    public Path write() {
        return save(bytes());
    }

    public static Path save(byte[] bytes) {
        try {
            return Files.write(Scratch.folder().resolve("made"), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public byte[] bytes() {
        List<byte[]> entries = counters().entrySet().stream().map(c -> entry(c.getKey(), c.getValue())).toList();
        int used = 32 + entries.stream().mapToInt(entry -> entry.length).sum();
        ByteBuffer file = ByteBuffer.allocate(used).putInt(0xcafec0c0).put(new byte[] {1, 2, 0, 1});
        file.order(ByteOrder.LITTLE_ENDIAN).putInt(used).putInt(0).putLong(0).putInt(32).putInt(entries.size());
        entries.forEach(file::put);
        return file.array();
    }

    /** Where the value of regionscope.sequence is: at the end of the second entry. */
    public static int sequenceOffset() {
        return 32 + entry("regionscope.version", 0L).length + entry("regionscope.sequence", 0L).length - 8;
    }

    public static int matrixSequenceOffset() {
        return sequenceOffset() + entry("regionscope.regions.timestamp", 0L).length + entry(MATRIX_SEQUENCE, 0L).length;
    }

    private Map<String, Object> counters() {
        Map<String, Object> all = new LinkedHashMap<>();
        all.put("regionscope.version", 1L);
        all.put("regionscope.sequence", 2L);
        all.put("regionscope.regions.timestamp", TIMESTAMP);
        if (overrides.containsKey(MATRIX_SEQUENCE)) {
            all.put(MATRIX_SEQUENCE, 0L);
            all.put(WEIGHTS_OFFSET, 0L);
        }
        all.put("regionscope.regions.max_regions", (long) rows.size());
        all.put("regionscope.regions.region_size", MIB / 1024);
        all.put("regionscope.regions.status", 0L);
        Map<String, Object> matrix = new LinkedHashMap<>();
        StringBuilder kinds = new StringBuilder();
        StringBuilder remainders = new StringBuilder();
        StringBuilder weights = new StringBuilder();
        for (int to = 0; to < rows.size(); to++) {
            Row row = rows.get(to);
            long live = Math.max(0, row.live);
            all.put("regionscope.regions.region." + to + ".data",
                    row.used / 1024 | live / 1024 << 29 | (long) (row.flags | (row.live < 0 ? 0 : 32)) << 58);
            kinds.append(row.kind);
            for (long bytes : new long[] {row.used, live}) {
                remainders.append((char) (32 + bytes % 32)).append((char) (32 + bytes % 1024 / 32));
            }
            char[] sources = " ".repeat((rows.size() + 5) / 6).toCharArray();
            cells.getOrDefault(to, Map.of()).forEach((from, count) -> {
                sources[from / 6] += (char) (1 << from % 6);
                for (long rest = count; rest > 0; rest /= 32) {
                    weights.append((char) (32 + rest % 32 + (rest >= 32 ? 32 : 0)));
                }
            });
            matrix.put("regionscope.regions.region." + to + ".matrix", new String(sources));
        }
        all.put("regionscope.regions.kinds", kinds.toString());
        all.put("regionscope.regions.remainders", remainders.toString());
        all.putAll(matrix);
        all.putAll(overrides);
        if (overrides.containsKey(MATRIX_SEQUENCE)) {
            all.put(WEIGHTS_OFFSET, 32 + all.entrySet().stream().mapToLong(c -> entry(c.getKey(), c.getValue()).length)
                    .sum());
        }
        all.putIfAbsent("regionscope.references.weights", weights.toString());
        return all;
    }

    private static byte[] entry(String name, Object value) {
        byte[] text = value instanceof String string ? (string + "\0").getBytes(ISO_8859_1) : null;
        int dataAt = (20 + name.length() + 8) / 8 * 8;
        int length = dataAt + (text == null ? 8 : (text.length + 7) / 8 * 8);
        ByteBuffer entry = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        entry.putInt(length).putInt(20).putInt(text == null ? 0 : text.length).put((byte) (text == null ? 'J' : 'B'));
        entry.put(new byte[] {1, 1, 3}).putInt(dataAt).put(name.getBytes(ISO_8859_1)).position(dataAt);
        return (text == null ? entry.putLong((Long) value) : entry.put(text)).array();
    }

    public static String ascii(String json) {
        StringBuilder text = new StringBuilder();
        json.chars().forEach(c -> text.append(c < 127 ? Character.toString(c) : String.format("\\u%04x", c)));
        return text.toString();
    }
}
