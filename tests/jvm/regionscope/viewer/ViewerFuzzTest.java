package regionscope.viewer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.sun.management.ThreadMXBean;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import regionscope.support.MadeCounters;
import regionscope.support.Result;
import regionscope.support.Scratch;
import regionscope.support.Soak;
import regionscope.support.Viewer;
import regionscope.support.ViewerChecks;

/** Damaged input gives a view or one line, never a stack trace, a terminal escape or a large allocation. */
class ViewerFuzzTest {
    private static final int ROUNDS = Soak.pick(400, 60_000);
    private static final long MOST_ALLOCATED = 32 << 20;
    private static final int[] EDGES = {0, 1, -1, 19, 20, 32, 4096, 127 << 20, Integer.MAX_VALUE, Integer.MIN_VALUE};
    private static final List<String> COMMANDS = List.of("status", "status --map live --references",
            "status --map heat", "status --json --references", "scan --last --workers", "hot",
            "advise --policies --table", "holders", "allocations", "why", "why --markdown",
            "export --format csv", "export --format shenandoah-log");
    private static final List<String> VALUES = List.of("null", "true", "-1", "0", "1e300", "-1e300", "1e999", "99999",
            "9223372036854775807", "0.5", "''", "'['", "'[L'", "'\\u001b[2J\\ud800'", "[]", "[null,[{}]]", "{}",
            "{'-1':1,'99999':2,'x':3}", "'" + "\\u6ce8".repeat(300) + "'");

    private final Path file = Scratch.folder().resolve("input");

    @Test
    void counterFiles() throws IOException {
        Random random = new Random(3);
        byte[] sound = MadeCounters.random(random, 20).withTables().bytes();
        int refusals = 0;
        for (int round = 0; round < ROUNDS; round++) {
            byte[] bytes = damaged(sound, random, ByteOrder.LITTLE_ENDIAN);
            // An odd sequence is waited for, which has its own test.
            bytes[MadeCounters.sequenceOffset()] &= ~1;
            refusals += survives(bytes, random);
        }
        assertTrue(refusals > ROUNDS / 10 && refusals < ROUNDS, "refusals: " + refusals);
    }

    @Test
    void tablesOfAnyShapeAreShown() throws IOException {
        Random random = new Random(4);
        JsonObject sound = JsonParser.parseString(Files.readString(MadeCounters.TABLES)).getAsJsonObject();
        JsonParser.parseString(Files.readString(MadeCounters.LEAK)).getAsJsonObject().asMap().forEach(sound::add);
        sound.add("out_of_memory", JsonParser.parseString("{timestamp_ms:1,thread:main,stack:['java.A.b:1','C.d:2']}"));
        for (int round = 0; round < ROUNDS; round++) {
            MadeCounters made = MadeCounters.random(random, random.nextInt(20));
            for (Map.Entry<String, JsonElement> table : sound.entrySet()) {
                made.table(table.getKey(), scrambled(table.getValue(), random));
            }
            assertTrue(survives(made.bytes(), random) == 0 || made.rows.isEmpty(), "round " + round);
            // These may find nothing to show, and say so.
            survives(made.bytes(), List.of("holders --since 1m", "holders --against " + file, "holders --collapsed",
                    "allocations --collapsed").get(round % 4));
        }
    }

    @Test
    void recordings() throws IOException {
        Random random = new Random(5);
        byte[] sound = Files.readAllBytes(RecordingTest.SAMPLE);
        for (int round = 0; round < ROUNDS / 2; round++) {
            survives(damaged(sound, random, ByteOrder.BIG_ENDIAN), random);
        }
    }

    /** Checksums stop nearly all of the damage above, so this damages what is behind them and sets them right. */
    @Test
    void recordingsWithSoundChecksums() throws IOException {
        Random random = new Random(6);
        byte[] head = ByteBuffer.allocate(28).putLong(2).putLong(MadeCounters.TIMESTAMP).putLong(1 << 20).array();
        byte[] regions = ByteBuffer.allocate(36).put((byte) 'O').put((byte) 0).putLong(9).putLong(5).array();
        List<String> names = List.of("head", "regions", "rows", "weights", "table.matrix");
        List<byte[]> values = List.of(head, regions, "!\n#\n".getBytes(), "!!A!".getBytes(),
                "{\"quality\":\"exact\"}".getBytes());
        int refusals = 0;
        for (int round = 0; round < ROUNDS; round++) {
            int victim = round == 0 ? -1 : random.nextInt(names.size() + 2);
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            for (int i = 0; i < names.size(); i++) {
                byte[] value = i == victim ? damaged(values.get(i), random, ByteOrder.BIG_ENDIAN) : values.get(i);
                body.write(part(names.get(i), value.length, packed(value, 1)));
            }
            byte[] bytes = body.toByteArray();
            bytes = victim >= names.size() ? damaged(bytes, random, ByteOrder.BIG_ENDIAN) : bytes;
            refusals += survives(recording(bytes), random);
            assertTrue(round > 0 || refusals == 0, "the undamaged recording must open");
        }
        assertTrue(refusals > ROUNDS / 10 && refusals < ROUNDS, "refusals: " + refusals);
    }

    @Test
    void recordingThatUnpacksToTooMuchIsRefusedUnread() throws IOException {
        byte[] bomb = recording(part("weights", 200 << 20, packed(new byte[1 << 20], 200)));
        assertEquals(1, survives(bomb, new Random(7)));
        ViewerChecks.refused(Viewer.run("status", file), 1, "128 MiB");
    }

    /** Returns the exit status. */
    private int survives(byte[] bytes, Random random) throws IOException {
        return survives(bytes, COMMANDS.get(random.nextInt(COMMANDS.size())));
    }

    private int survives(byte[] bytes, String command) throws IOException {
        Files.write(file, bytes);
        List<Object> words = new ArrayList<>(List.of(command.split(" ")));
        words.add(file);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        Result result = Viewer.run(words.toArray());
        assertTrue(MOST_ALLOCATED > threads.getCurrentThreadAllocatedBytes() - before, words.toString());
        if (result.status() != 0) {
            // An export has printed the frames before the damage.
            ViewerChecks.refused(new Result(result.status(), "", result.err()), 1);
        } else if (words.contains("--json")) {
            assertEquals(1, result.json().get("schema").getAsInt());
        }
        ViewerChecks.obeysNothing(result.out() + result.err());
        return result.status();
    }

    private static byte[] damaged(byte[] sound, Random random, ByteOrder order) {
        int lost = random.nextInt(10) == 0 ? random.nextInt(sound.length / 2) : 0;
        byte[] bytes = Arrays.copyOf(sound, sound.length - lost);
        for (int hits = 1 + random.nextInt(3); hits > 0; hits--) {
            int at = random.nextInt(random.nextInt(4) == 0 ? Math.min(400, bytes.length) : bytes.length);
            if (random.nextBoolean() && (at & ~3) + 4 <= bytes.length) {
                ByteBuffer.wrap(bytes).order(order).putInt(at & ~3, EDGES[random.nextInt(EDGES.length)]);
            } else {
                bytes[at] ^= (byte) (1 << random.nextInt(8));
            }
        }
        return bytes;
    }

    /** The same JSON, with about one value in twenty replaced by something else. */
    private static String scrambled(JsonElement element, Random random) {
        if (random.nextInt(20) == 0) {
            return VALUES.get(random.nextInt(VALUES.size()));
        }
        List<String> parts = new ArrayList<>();
        if (element instanceof JsonObject object) {
            object.entrySet().forEach(m -> parts.add("'" + m.getKey() + "':" + scrambled(m.getValue(), random)));
            return "{" + String.join(",", parts) + "}";
        }
        if (element instanceof JsonArray array) {
            array.forEach(item -> parts.add(scrambled(item, random)));
            return "[" + String.join(",", parts) + "]";
        }
        return MadeCounters.ascii(element.toString());
    }

    private static byte[] packed(byte[] value, int times) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Deflater deflater = new Deflater(Deflater.BEST_SPEED, true);
        try (DeflaterOutputStream out = new DeflaterOutputStream(packed, deflater)) {
            for (int i = 0; i < times; i++) {
                out.write(value);
            }
        }
        deflater.end();
        return packed.toByteArray();
    }

    private static byte[] part(String name, int length, byte[] packed) {
        return ByteBuffer.allocate(10 + name.length() + packed.length).putShort((short) name.length())
                .put(name.getBytes()).putInt(length).putInt(packed.length).put(packed).array();
    }

    private static byte[] recording(byte[] body) {
        ByteBuffer bytes = ByteBuffer.allocate(29 + body.length).put("regionscope\0".getBytes()).putInt(1);
        bytes.putInt(body.length).put((byte) 1).putInt(checksum(body, 0, body.length));
        return bytes.putInt(checksum(bytes.array(), 16, 9)).put(body).array();
    }

    private static int checksum(byte[] bytes, int offset, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }
}
