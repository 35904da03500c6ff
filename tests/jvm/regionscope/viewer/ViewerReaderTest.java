package regionscope.viewer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.ViewerChecks.refused;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import regionscope.support.Build;
import regionscope.support.Command;
import regionscope.support.MadeCounters;
import regionscope.support.Result;
import regionscope.support.Scratch;
import regionscope.support.Viewer;
import regionscope.support.ViewerChecks;
import regionscope.support.Vm;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.source.Source;

/** The viewer's reader of counter files, on files of known content. */
class ViewerReaderTest {
    @Test
    void documentHasEveryFigureOfTheFile() {
        Random random = new Random(1);
        for (int regions : new int[] {1, 5, 6, 7, 100, 4096}) {
            MadeCounters made = MadeCounters.random(random, regions);
            JsonObject document = Viewer.json("status", made.write(), "--references");
            assertEquals(regions, document.getAsJsonArray("regions").size());
            for (int i = 0; i < regions; i++) {
                JsonObject region = document.getAsJsonArray("regions").get(i).getAsJsonObject();
                MadeCounters.Row row = made.rows.get(i);
                assertEquals(row.used(), region.get("used_bytes").getAsLong());
                assertEquals(row.live() < 0 ? "null" : "" + row.live(), region.get("live_bytes").toString());
                assertEquals(Integer.bitCount(row.flags()), region.getAsJsonArray("flags").size());
            }
            List<String> cells = new ArrayList<>();
            made.cells.forEach((to, sources) -> sources.forEach((from, count) ->
                    cells.add("{\"from\":" + from + ",\"to\":" + to + ",\"count\":" + count + "}")));
            assertEquals("[" + String.join(",", cells) + "]", document.get("references").toString());
        }
    }

    @Test
    void namesAreSpelledAsDocumentedAndUnknownIsNull() {
        Path file = new MadeCounters().region('O', 5, 0, 2 | 16).region('#', 0, -1, 1 | 4 | 8)
                .set("regionscope.regions.status", 9L).table("scan", "").table("later", "{'timestamp_ms':1}").write();
        JsonObject document = Viewer.json("status", file, "--references");
        assertEquals("[{'index':0,'kind':'old','used_bytes':5,'live_bytes':0,'flags':['collection-set','pinned']},"
                + "{'index':1,'kind':'unknown','used_bytes':0,'live_bytes':null,"
                + "'flags':['unused','humongous','recently-allocated']}]",
                document.get("regions").toString().replace('"', '\''));
        assertEquals("[\"marking\",\"pause\"]", document.get("status").toString());
        for (String key : List.of("scan", "classes", "references", "references_quality", "threads", "pins", "advice")) {
            assertTrue(document.get(key).isJsonNull(), key);
        }
        assertTrue(document.getAsJsonObject("later").get("age_ms").getAsLong() > MadeCounters.TIMESTAMP);
    }

    /**
     * Each publication has one number in all its regions and in a table. Every fourth has another matrix and a longer
     * table, which moves what follows it.
     */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void neverShowsATornSnapshot(boolean matrixHasASequence) throws IOException {
        List<byte[]> publications = new ArrayList<>();
        for (int number = 12; number < 20; number++) {
            MadeCounters made = new MadeCounters().table("padding", "'" + "x".repeat(number / 4 * 25_000) + "'");
            for (int i = 0; i < 200; i++) {
                made.region('O', number * 1025, -1, 0).reference(i, number / 4, number / 4);
            }
            if (matrixHasASequence) {
                made.set(MadeCounters.MATRIX_SEQUENCE, 0L);
            }
            publications.add(made.table("number", "" + number * 1025).bytes());
        }
        Path path = MadeCounters.save(publications.get(0));
        AtomicBoolean done = new AtomicBoolean();
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE);
                Source source = Source.open(path.toString())) {
            ByteBuffer file = channel.map(FileChannel.MapMode.READ_WRITE, 0, MadeCounters.MIB);
            var writer = CompletableFuture.runAsync(() -> publish(file, publications, matrixHasASequence, done),
                    task -> new Thread(task).start());
            try {
                Set<Long> sequences = new HashSet<>();
                while (sequences.size() < 300 && !writer.isDone()) {
                    Frame frame = source.latest();
                    long number = frame.table("number").whole();
                    assertTrue(frame.regions().stream().allMatch(region -> region.usedBytes() == number));
                    frame.references().forEach((from, to, count) ->
                            assertEquals(List.of(number / 4100, number / 4100), List.of((long) to, count)));
                    sequences.add(frame.sequence());
                }
            } finally {
                done.set(true);
                writer.join();
            }
        }
    }

    private static void publish(ByteBuffer file, List<byte[]> publications, boolean matrixHasASequence,
            AtomicBoolean done) {
        int at = MadeCounters.sequenceOffset();
        file.order(ByteOrder.LITTLE_ENDIAN);
        for (int turn = 1; !done.get(); turn++) {
            byte[] next = publications.get(turn % publications.size());
            if (matrixHasASequence) {
                ByteBuffer.wrap(next).order(file.order()).putLong(MadeCounters.matrixSequenceOffset(), turn / 4);
            }
            file.putLong(at, 2L * turn + 1);
            VarHandle.fullFence();
            file.put(0, next, 0, at).put(at + 8, next, at + 8, next.length / 4);
            LockSupport.parkNanos(20_000);
            file.put(at + 8, next, at + 8, next.length - at - 8);
            VarHandle.fullFence();
            file.putLong(at, 2L * turn + 2);
            LockSupport.parkNanos(100_000);
        }
    }

    @Test
    void fileLeftInMidWriteIsRefused() {
        refused(Viewer.run("status", new MadeCounters().set("regionscope.sequence", 3L).write()), 1,
                "middle of a write");
    }

    @Test
    void truncatedFileIsRefusedAtEveryLength() throws IOException {
        byte[] whole = MadeCounters.random(new Random(2), 4).bytes();
        Path file = MadeCounters.save(whole);
        for (int length = 4; length < whole.length; length += 7) {
            Files.write(file, Arrays.copyOf(whole, length));
            refused(Viewer.run("status", file), 1, file + " is truncated");
        }
    }

    @Test
    void foreignFilesAreRefused() {
        Path folder = Scratch.folder();
        Command.run("mkfifo", folder.resolve("pipe")).ok();
        refused(Viewer.run("status", Build.LAUNCHER), 1, "is not a regionscope counter file or recording");
        refused(Viewer.run("status", MadeCounters.save(new byte[0])), 1, "is empty");
        refused(Viewer.run("status", folder), 1, "not a regular file");
        refused(Viewer.run("status", folder.resolve("pipe")), 1, "not a regular file");
        refused(Viewer.run("status", folder.resolve("missing")), 1, "missing: no such file");
        refused(Viewer.run("status", new MadeCounters().set("regionscope.version", 2L).write()), 1, "version 2");
        Path jvms = folder.resolve("hsperfdata");
        ViewerChecks.subject(Vm.DEFAULT).flags("-XX:PerfDataSaveFile=" + jvms).run().ok();
        refused(Viewer.run("status", jvms), 1, "not the agent's", "pid");
    }

    @Test
    void oversizedInputIsRefused() throws IOException {
        Path huge = new MadeCounters().write();
        try (RandomAccessFile file = new RandomAccessFile(huge.toFile(), "rw")) {
            file.setLength(8L << 30);
            file.seek(8);
            file.writeInt(Integer.reverseBytes(Integer.MAX_VALUE));
        }
        refused(Viewer.run("status", huge), 1, "too large", "128 MiB");
        refused(status(new MadeCounters().set("regionscope.regions.max_regions", 1L << 40)), 1, "4,096 regions");
        refused(status(new MadeCounters().table("threads", "[".repeat(100_000))), 1, "table 'threads'");
        refused(status(new MadeCounters().table("threads", "[" + "0,".repeat(3_000_000) + "0]")), 1, "table 'threads'");
        refused(status(new MadeCounters().table("threads", "'" + "x".repeat(17 << 20) + "'")), 1, "16 MiB");
    }

    @Test
    void figuresThatContradictEachOtherAreRefused() {
        refused(status(new MadeCounters().set("regionscope.regions.max_regions", 2L)), 1, "regions are missing");
        refused(status(new MadeCounters().region('O', 1, 1, 0).reference(3, 0, 1)), 1, "region that is not there");
        refused(status(new MadeCounters().region('O', 1, 1, 0).reference(0, 0, 1)
                .set("regionscope.references.weights", "")), 1, "weights do not match");
        refused(status(new MadeCounters().table("heap", "{'used_bytes':NaN}")), 1, "table 'heap'");
    }

    private static Result status(MadeCounters made) {
        return Viewer.run("status", made.write());
    }
}
