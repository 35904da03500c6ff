package regionscope.bench.overhead;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Which of perf's samples are put down to a tool. */
class ProfileTest {
    private static final String SCRIPT = """
            h2-worker-0
                7f10 [unknown] (/tmp/perf-7.map)

            h2-worker-1
                ff01 get_signal ([kernel.kallsyms])
                ff02 arch_do_signal_or_restart ([kernel.kallsyms])

            h2-worker-1
                7f20 rs_sampler_tick (/opt/lib/libregionscope.so)

            regionscope
                ff03 vfs_write ([kernel.kallsyms])

            JFR Recorder Th
                7f30 JfrRecorderService::flush (/jdk/lib/server/libjvm.so)
            """;

    @Test
    void threadsFramesAndSignalsCount() {
        Profile ours = Profile.parse(SCRIPT, Variant.agent(Path.of("/opt/lib/libregionscope.so"), ""));
        assertEquals(20, ours.percent(Profile.Place.OWN_THREADS));
        assertEquals(40, ours.percent(Profile.Place.INTERRUPTIONS));
        assertEquals(40, Profile.parse(SCRIPT, Variant.JFR).toolPercent());
        assertEquals(20, Profile.parse(SCRIPT, Variant.NONE).toolPercent());
    }
}
