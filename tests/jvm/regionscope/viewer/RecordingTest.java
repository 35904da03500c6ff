package regionscope.viewer;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.ViewerChecks.refused;
import static regionscope.support.ViewerChecks.shows;
import static regionscope.support.ViewerChecks.subject;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Child;
import regionscope.support.Command;
import regionscope.support.MadeCounters;
import regionscope.support.Result;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;
import regionscope.viewer.frame.Document;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.JvmState;
import regionscope.viewer.frame.Region;
import regionscope.viewer.recording.RecordingWriter;
import regionscope.viewer.source.Source;

/** Writing recordings, and opening them whatever became of the writer. */
class RecordingTest {
    /** Written by release 0.1.0. Never write it again: it stands for the recordings that users keep. */
    static final Path SAMPLE = Build.SOURCE.resolve("tests/jvm/data/version-1.rec");

    private final Path file = Scratch.folder().resolve("test.rec");

    @Test
    void sampleOfVersion1OpensWhole() {
        List<Frame> frames = frames(SAMPLE);
        assertEquals(14, frames.size());
        assertEquals(176_631_520,
                frames.stream().flatMap(f -> f.regions().stream()).mapToLong(Region::usedBytes).sum());
        assertFalse(frames.get(0).table("scan").present());
        JsonObject last = Viewer.json("scan", SAMPLE, "--last");
        assertEquals(14_406_040, last.getAsJsonObject("heap").get("live_bytes").getAsLong());
        assertEquals(41_299, last.getAsJsonArray("references").asList().stream()
                .mapToLong(cell -> cell.getAsJsonObject().get("count").getAsLong()).sum());
        shows(Viewer.run("scan", SAMPLE, "--last").ok(), "JVM 16471 exited", "4,009 long[]");
        for (String command : List.of("status", "hot", "advise", "holders", "allocations")) {
            shows(Viewer.run(command, SAMPLE).ok(), "JDK 17.0.15 · G1 · recorded");
        }
    }

    @Test
    void everyFrameComesBackAcrossKeyFrames() throws IOException {
        List<Frame> written = randomFrames(1250);
        List<Long> ends = write(written);
        assertEquals(documents(written), documents(frames(file)));
        byte[] whole = Files.readAllBytes(file);
        for (int count : new int[] {1, 599, 600, 601, 602, 1201, 1250}) {
            Files.write(file, Arrays.copyOf(whole, ends.get(count - 1).intValue()));
            assertEquals(documents(written.subList(count - 1, count)), documents(List.of(latest(file))));
        }
    }

    @Test
    void cutAtAnyByteItOpensUpToItsLastWholeFrame() throws IOException {
        List<Frame> written = randomFrames(4);
        List<Long> ends = write(written);
        byte[] whole = Files.readAllBytes(file);
        for (int length = ends.get(0).intValue(); length <= whole.length; length++) {
            int kept = length;
            int count = (int) ends.stream().filter(end -> end <= kept).count();
            Files.write(file, Arrays.copyOf(whole, length));
            assertEquals(count, frames(file).size());
            assertEquals(written.get(count - 1).timestampMs(), latest(file).timestampMs());
            // As a file system leaves it that had made room, but not written, when the machine crashed.
            Files.write(file, new byte[whole.length], StandardOpenOption.APPEND);
            assertTrue(frames(file).size() - count <= 1 && frames(file).size() >= count);
        }
        Files.write(file, Arrays.copyOf(whole, ends.get(0).intValue() - 1));
        refused(Viewer.run("status", file), 1, "truncated", "first whole frame");
    }

    @Test
    void damageCostsOnlyTheFramesUpToTheNextKeyFrame() throws IOException {
        List<Frame> written = randomFrames(604);
        List<Long> ends = write(written);
        byte[] whole = Files.readAllBytes(file);
        for (int lost : new int[] {0, 597, 600, 602, 603}) {
            long start = lost == 0 ? 16 : ends.get(lost - 1);
            List<Frame> kept = new ArrayList<>(written.subList(0, lost));
            kept.addAll(written.subList(lost < 600 ? 600 : 604, 604));
            for (long at : new long[] {start + 1, start + 14}) {
                byte[] bytes = whole.clone();
                bytes[(int) at] ^= 0x40;
                Path damaged = MadeCounters.save(bytes);
                assertEquals(documents(kept), documents(frames(damaged)));
                assertEquals(kept.get(kept.size() - 1).sequence(), latest(damaged).sequence());
                Result export = Viewer.run("export", damaged, "--format", "csv");
                export.ok();
                shows(export.err(), "warning", "the frame at byte " + start + " is damaged",
                        "; " + (604 - kept.size()) + " frame");
                assertEquals(lost >= 600, Viewer.run("status", damaged).err().contains("is damaged"));
            }
        }
    }

    @Test
    void recordingWithNoGoodFrameAndLaterVersionsAreRefused() throws IOException {
        write(randomFrames(4));
        byte[] whole = Files.readAllBytes(file);
        whole[40] ^= 0x40;
        refused(Viewer.run("status", MadeCounters.save(whole)), 1, "the frame at byte 16 is damaged");
        whole[15] = 2;
        refused(Viewer.run("status", MadeCounters.save(whole)), 1, "version 2", "newer viewer");
    }

    @Test
    void growingRecordingGivesEachFrameOnce() throws IOException {
        List<Frame> written = randomFrames(4);
        int first = write(written).get(0).intValue();
        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, first));
        List<Frame> seen = new ArrayList<>();
        Source source = Source.open(file.toString());
        source.follow(Duration.ZERO, seen::add);
        for (int at = first; at < whole.length; at++) {
            Files.write(file, new byte[] {whole[at]}, StandardOpenOption.APPEND);
            source.followAppended(seen::add);
        }
        assertEquals(documents(written), documents(seen));
        assertEquals(Optional.empty(), source.warning());
    }

    @Test
    void forceMakesAFileThatOthersCouldReadPrivate() throws IOException {
        for (List<String> words : List.of(List.of("record"), List.of("report"), List.of("export", "--format=csv"))) {
            Files.setPosixFilePermissions(Files.writeString(file, "old"), PosixFilePermissions.fromString("rw-r--r--"));
            Viewer.run(Stream.concat(words.stream(), Stream.of(SAMPLE, "-o", file, "--force")).toArray()).ok();
            assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        }
    }

    @Test
    void existingFileIsNotOverwrittenUnasked() throws IOException {
        Files.writeString(file, "precious");
        refused(Viewer.run("record", SAMPLE, "-o", file), 1, "exists", "--force");
        refused(Viewer.run("export", SAMPLE, "--format", "csv", "-o", file), 1, "exists", "--force");
        refused(Viewer.run("record", MadeCounters.save(Arrays.copyOf(Files.readAllBytes(SAMPLE), 40)), "-o", file,
                "--force"), 1, "truncated");
        assertEquals("precious", Files.readString(file));
        Viewer.run("record", SAMPLE, "-o", file, "--force").ok();
        assertEquals(documents(frames(SAMPLE)), documents(frames(file)));
        byte[] before = Files.readAllBytes(file);
        refused(Viewer.run("record", file, "-o", file, "--force"), 2, "the target itself");
        assertArrayEquals(before, Files.readAllBytes(file));
    }

    @Test
    void writerThatRunsOutOfRoomSaysSoAndKeepsItsFrames() throws IOException {
        write(randomFrames(200));
        Path cut = file.resolveSibling("cut.rec");
        refused(Command.run("sh", "-c", "ulimit -f 16; exec \"$0\" record \"$1\" -o \"$2\"", Build.LAUNCHER, file, cut),
                1, "cannot write more than", "File too large");
        List<Frame> kept = frames(cut);
        assertEquals(documents(frames(file).subList(0, kept.size())), documents(kept));
    }

    @Test
    void recordsARealJvmUntilASignalOrItsEnd() throws IOException {
        Path ended = file.resolveSibling("ended.rec");
        Path killed = file.resolveSibling("killed.rec");
        try (Target target = subject(subject(Vm.DEFAULT).agent("scan=off"))) {
            JsonObject scan = Await.until("a scan", () -> target.json("scan"), document -> true);
            try (Child toTheEnd = Viewer.start("record", target.pid(), "-o", file);
                    Child toSignal = Viewer.start("record", target.pid(), "-o", ended);
                    Child toKill = Viewer.start("record", target.pid(), "-o", killed)) {
                Await.until("frames", () -> List.of(file, ended, killed).stream().allMatch(f -> !frames(f).isEmpty()));
                shows(toSignal.terminate().ok(), "Wrote", "frame");
                toKill.kill();
                target.ask("grow");
                target.json("scan");
                target.kill();
                toTheEnd.waitFor().ok();
            }
            for (Path early : List.of(ended, killed)) {
                JsonObject recorded = Viewer.json("scan", early, "--last");
                assertEquals(scan.get("references"), recorded.get("references"));
                assertEquals(scan.get("classes"), recorded.get("classes"));
                assertTrue(latest(early).running());
            }
        }
        assertEquals(2, latest(file).table("scan").get("number").whole());
        assertEquals(JvmState.ENDED, latest(file).observedState());
        shows(Viewer.run("status", file).ok(), "recorded 20");
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    }

    @Test
    void dashIsStandardOutput() {
        Result result = Command.run("sh", "-c", "cd \"${2%/*}\" && \"$0\" record \"$1\" -o - >\"$2\"", Build.LAUNCHER,
                SAMPLE, file);
        result.ok();
        shows(result.err(), "Wrote 14 frames", "standard output");
        assertEquals(documents(frames(SAMPLE)), documents(frames(file)));
        assertFalse(Files.exists(file.resolveSibling("-")));
    }

    @Test
    void durationEndsARecordingOfASourceThatNeverChanges() {
        shows(Viewer.run("record", new MadeCounters().write(), "-o", file, "--duration", "0.2 S").ok(),
                "Wrote 1 frame");
    }

    static List<Frame> frames(Path recording) {
        List<Frame> frames = new ArrayList<>();
        Source.open(recording.toString()).follow(Duration.ZERO, frames::add);
        return frames;
    }

    private static Frame latest(Path target) {
        return Source.open(target.toString()).latest();
    }

    /** Regions, matrix and tables each change on their own, and tables come and go. */
    private static List<Frame> randomFrames(int count) {
        Random random = new Random(count);
        List<Frame> pool = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            MadeCounters made = MadeCounters.random(random, 7).table("table" + i % 3, "[" + i + "]");
            pool.add(latest((count > 4 && i % 2 == 0 ? made.withTables() : made).write()));
        }
        List<Frame> frames = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            long time = MadeCounters.TIMESTAMP + 100L * i;
            frames.add(new Frame(2L * i, time, time, random.nextInt(16), MadeCounters.MIB,
                    pool.get(random.nextInt(6)).regions(), pool.get(i / 2 % 6).references(),
                    pool.get(i / 3 % 6).tables()));
        }
        return frames;
    }

    /** Returns where each frame ends. */
    private List<Long> write(List<Frame> frames) throws IOException {
        List<Long> ends = new ArrayList<>();
        try (RecordingWriter writer = new RecordingWriter(Files.newOutputStream(file), "test")) {
            for (Frame frame : frames) {
                writer.write(frame);
                ends.add(Files.size(file));
            }
        }
        return ends;
    }

    private static List<String> documents(List<Frame> frames) {
        return frames.stream().map(frame -> Document.text(frame, true)).toList();
    }
}
