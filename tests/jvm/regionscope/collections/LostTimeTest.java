package regionscope.collections;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.Residents.at;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Residents;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The time that a thread waits for memory between pauses, against the JVM's own log. */
class LostTimeTest {
    private static final Pattern WAIT = Pattern.compile(
            "Allocation Stall \\(main\\) ([\\d.]+)ms|(\\d+) of +\\d+ ms \\([ \\d.]+%\\): main");

    /** The log's waits go on until the thread has a CPU again, which on a busy machine takes a few time slices. */
    private static final double WAKING_MS = 12;

    /** Shenandoah has no pacing from JDK 26. */
    static Stream<Vm> concurrent() {
        return Vm.covering()
                .filter(vm -> vm.collector().isZ() || vm.collector() == Collector.SHENANDOAH && vm.jdk() < 26);
    }

    /** The live chain is new each time, so that even a young collection takes long. */
    @ParameterizedTest
    @MethodSource("concurrent")
    void stallsAndPacingAgreeWithTheLog(Vm vm) throws IOException {
        boolean paces = vm.collector() == Collector.SHENANDOAH;
        Launch launch = Launch.of(vm, "Collecting").flags(vm.jdk() == 11 ? "-Xmx220m" : "-Xmx160m",
                "-Xlog:gc" + (paces ? ",gc+stats" : "") + ":file=gc.log:none:filecount=0");
        try (Target target = Residents.ready(launch)) {
            target.viewer("attach", "scan=off,sample=off,mirror=off,interval=5ms").ok();
            for (int round = 0; round < 200 && logged(target, WAKING_MS) < 600; round++) {
                target.ask("scatter 2000000");
            }
            target.ask("gc");
            target.viewer("attach", "interval=100ms").ok();
            JsonObject lost = at(target.json("status"), "collector.lost").getAsJsonObject();
            double most = logged(target, 0);
            double least = logged(target, WAKING_MS);
            double stalled = lost.get("stalled_ms").getAsDouble();
            double paused = lost.get("paused_ms").getAsDouble();
            assertTrue(least >= 600, "the program was hardly held up: " + least);
            // A paced thread's wait in the log includes a degenerated pause that interrupts it.
            assertTrue(stalled < most * 1.25 && stalled + paused > least * 0.75, least + " to " + most + ": " + lost);
            assertEquals((stalled + paused) / lost.get("span_ms").getAsDouble(), lost.get("share").getAsDouble(), 0.01);
        }
    }

    private static double logged(Target target, double lessMsEach) throws IOException {
        List<String> lines = Files.readAllLines(target.folder().resolve(GcLog.NAME));
        return lines.stream().flatMap(line -> WAIT.matcher(line).results())
                .mapToDouble(wait -> Double.parseDouble(wait.group(wait.group(1) == null ? 2 : 1)))
                .map(millis -> Math.max(0, millis - lessMsEach)).sum();
    }
}
