package regionscope.install;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Predicate;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Child;
import regionscope.support.Scratch;
import regionscope.support.Viewer;

/** The main job on a real arm64 kernel with pages of 16 KiB, seen from outside through the kept counter file. */
@EnabledIfEnvironmentVariable(named = "REGIONSCOPE_SUBJECT", matches = ".*/aarch64",
        disabledReason = "it is part of ./dev soak aarch64")
class LargePagesTest {
    private static final Duration PATIENCE = Duration.ofMinutes(15);

    @ParameterizedTest
    @CsvSource({"G1, 100s", "Z, 0"})
    void everyFeatureWorks(String collector, String pause) {
        Path folder = Scratch.folder();
        Path counters = folder.resolve("kept.counters");
        try (Child guest = new Child(new ProcessBuilder(Build.SOURCE + "/scripts/aarch64-guest.sh", folder.toString(),
                "-Xmx256m", "-XX:+Use" + collector + "GC", "-cp", Build.programClassPath(),
                "-agentpath:" + Build.AGENT + "=" + MainJobTest.OPTIONS + ",pause=" + pause + ",file=" + counters,
                "MainJob", String.valueOf(MainJobTest.ITEMS)))) {
            guest.patience(PATIENCE);
            assertEquals("16 kB", guest.expect("KernelPageSize:"));
            guest.expect("ready");
            String markings = "0".equals(pause) ? "surveys" : "scans";
            await(counters, "three " + markings + " that find the items",
                    status -> status.getAsJsonObject("scan_plan").get(markings).getAsLong() >= 3
                            && MainJobTest.hasAboutTheItems(status));
            await(counters, "writes to the counter's field", MainJobTest::hasTheCountersWrites);
            await(counters, "the packer's pins and calls", MainJobTest::hasThePackersCalls);
        }
    }

    private static void await(Path counters, String what, Predicate<JsonObject> passes) {
        Await.until(what, PATIENCE, () -> Viewer.run("status", counters, "--json").json(), passes);
    }
}
