package regionscope.install;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Build;
import regionscope.support.Collector;
import regionscope.support.Depth;
import regionscope.support.Launch;
import regionscope.support.NativeTables;
import regionscope.support.Samples;
import regionscope.support.Target;
import regionscope.support.Vm;

/** Every feature once, in one JVM: what a build for another system has to show. */
class MainJobTest {
    static final int ITEMS = 20_000;
    static final String OPTIONS = "scan=1s,sample=250hz,natives=java.util.zip.Deflater.deflate*";
    /** An item and its array, with the smallest headers and with the largest. */
    private static final long FEWEST_BYTES = ITEMS * (16L + 1016);
    private static final long MOST_BYTES = ITEMS * (24L + 1024 + 16);

    static Stream<Vm> vms() {
        return Depth.FULL ? Vm.all() : Stream.of(Vm.DEFAULT, new Vm(17, Collector.ZGC)).filter(Vm::wanted);
    }

    @ParameterizedTest
    @MethodSource("vms")
    void everyFeatureWorks(Vm vm) {
        try (Target target = launch(vm, Build.AGENT).start()) {
            check(target);
        }
    }

    static Launch launch(Vm vm, Path agent) {
        return Launch.of(vm, "MainJob", ITEMS).flags("-agentpath:" + agent + "=" + OPTIONS);
    }

    static void check(Target target) {
        target.expect("ready");
        checkSurvey(target);
        checkSamples(target);
        target.awaitStatus("the packer's pins and calls", MainJobTest::hasThePackersCalls);
        target.viewer("attach", "scan=off").ok();
        checkScan(target);
        NativeTables.assertQuietEnd(target);
    }

    static boolean hasAboutTheItems(JsonObject status) {
        return Math.abs(retained(status) - FEWEST_BYTES) < FEWEST_BYTES / 10;
    }

    static boolean hasTheCountersWrites(JsonObject status) {
        return NativeTables.rows(status.getAsJsonObject("hot"), "fields", "field", "turns").stream()
                .anyMatch(row -> row.get("writes").getAsLong() > 20);
    }

    static boolean hasThePackersCalls(JsonObject status) {
        return Samples.list(status, "natives").stream().anyMatch(row -> row.get("calls").getAsLong() > 0)
                && Samples.texts(NativeTables.rows(status, "pins", "thread", "packer"), "method").stream()
                        .anyMatch(method -> method.startsWith("java.util.zip.Deflater.deflate"));
    }

    private static void checkSurvey(Target target) {
        JsonObject status = target.awaitStatus("a survey that finds the items", MainJobTest::hasAboutTheItems);
        assertEquals("estimated", status.get("holders_quality").getAsString());
        long used = Samples.list(status, "regions").stream().mapToLong(row -> row.get("used_bytes").getAsLong()).sum();
        assertTrue(used >= FEWEST_BYTES && used <= 256 << 20, () -> used + " bytes in the regions");
    }

    private static void checkSamples(Target target) {
        Samples samples = Samples.await(target, "writes to the counter's field",
                seen -> hasTheCountersWrites(seen.document()));
        assertEquals("MainJob$Tally", samples.hot("fields").get(0).get("class").getAsString(), samples::toString);
        assertTrue(samples.of("counter") > 20 && samples.thread("packer").isPresent(), samples::toString);
    }

    private static void checkScan(Target target) {
        JsonObject scan = target.json("scan", "--max-pause", "100s");
        List<JsonObject> items = NativeTables.rows(scan, "classes", "name", "MainJob$Item");
        assertEquals(1, items.size(), scan::toString);
        assertEquals(ITEMS, items.get(0).get("objects").getAsLong());
        assertFalse(scan.getAsJsonArray("references").isEmpty());
        assertFalse(scan.getAsJsonArray("advice").isEmpty());

        JsonObject holders = target.json("holders", "--now", "--max-pause", "100s");
        assertTrue(retained(holders) >= FEWEST_BYTES && retained(holders) <= MOST_BYTES,
                () -> holders.get("holders").toString());
    }

    private static long retained(JsonObject document) {
        return NativeTables.rows(document, "holders", "name", "MainJob.ITEMS").stream()
                .mapToLong(row -> row.get("retained_bytes").getAsLong()).sum();
    }
}
