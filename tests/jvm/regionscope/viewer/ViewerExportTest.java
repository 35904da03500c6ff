package regionscope.viewer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static regionscope.support.MadeCounters.MIB;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import regionscope.support.MadeCounters;
import regionscope.support.Viewer;
import regionscope.viewer.frame.Frame;

/** Other tools' formats. */
class ViewerExportTest {
    private final Path file = new MadeCounters().region('E', MIB / 2, -1, 8).region('O', MIB, MIB / 4, 2 | 16)
            .region('H', MIB, 0, 4).region('.', 0, -1, 1).region('_', 0, -1, 1)
            .set("regionscope.regions.status", 4L | 8).write();

    @Test
    void csvLeavesUnknownEmpty() {
        assertEquals("""
                timestamp_ms,index,kind,used_bytes,live_bytes,flags
                1700000000000,0,eden,524288,,recently-allocated
                1700000000000,1,old,1048576,262144,collection-set pinned
                1700000000000,2,humongous,1048576,0,humongous
                1700000000000,3,free,0,,unused
                1700000000000,4,uncommitted,0,,unused
                """, Viewer.run("export", file, "--format", "CSV").ok());
    }

    @Test
    void shenandoahLogHasTheVisualizersLayout() {
        List<String> lines = Viewer.run("export", file, "--format", "shenandoah-log").ok().lines().toList();
        assertEquals("1000000 3 5 1024 2", lines.get(0), "it plays no log that starts at time 0");
        assertEquals(List.of("used 50 live 50 affiliation 1 state 2", "used 100 live 25 affiliation 2 state 8",
                "used 100 live 0 affiliation 1 state 3", "used 0 live 0 affiliation 0 state 1",
                "used 0 live 0 affiliation 0 state 0"),
                Arrays.stream(lines.get(1).split(" ")).map(Long::parseLong).map(ViewerExportTest::decoded).toList());
    }

    private static String decoded(long word) {
        return "used " + (word & 127) + " live " + (word >> 7 & 127) + " affiliation " + (word >> 56 & 3)
                + " state " + (word >>> 58);
    }

    @Test
    void recordingGivesAllItsFramesOrAsFewAsAsked() throws IOException {
        List<Frame> frames = RecordingTest.frames(RecordingTest.SAMPLE);
        Path log = file.resolveSibling("log");
        Viewer.run("export", RecordingTest.SAMPLE, "--format", "shenandoah-log", "-o", log).ok();
        assertEquals(2 * frames.size(), Files.readAllLines(log).size());
        assertEquals(1 + frames.get(0).regions().size(),
                Viewer.run("export", RecordingTest.SAMPLE, "--format", "csv", "--duration", "0").ok().lines().count());
        String thinned = Viewer.run("export", RecordingTest.SAMPLE, "--format=shenandoah-log", "--interval=1h").ok();
        assertEquals(4, thinned.lines().count(), "the first frame, and the one that says that the JVM has exited");
    }
}
