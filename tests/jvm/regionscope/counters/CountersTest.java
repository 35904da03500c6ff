package regionscope.counters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.Residents.at;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Collector;
import regionscope.support.Command;
import regionscope.support.Launch;
import regionscope.support.Residents;
import regionscope.support.Result;
import regionscope.support.Soak;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** The JDK's own tools read the counters, and a decoder of the test's gets the viewer's figures from them. */
class CountersTest {
    /** The agent changes nothing unasked, so while the program rests all readers see the same state. */
    private static final String STILL = "interval=1h,scan=off,sample=off";

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachJdk")
    void jcmdAndJstatGiveTheViewersFigures(Vm vm) {
        try (Target target = Residents.publishing(Residents.on(vm).flags("-Xcheck:jni").agent(STILL))) {
            target.ask("gc");
            // The first attach starts a thread, which takes heap.
            target.jcmd("VM.version");
            JsonObject document = scanned(target);
            Counters byJcmd = Counters.parse(target.jcmd("PerfCounter.print"), Counters.OWN);
            Counters byPid = Counters.parse(target.jstat("-snap", "local://" + target.pid()), Counters.OWN);
            Counters byFile = Counters.parse(target.jstat("-snap", "file:" + byPid.text("regionscope.file")),
                    Counters.OWN);

            for (Counters counters : List.of(byJcmd, byPid, byFile)) {
                assertEquals(1, counters.number("regionscope.version"));
                assertWords(document, counters, true);
                assertEquals(references(document).keySet(), Set.copyOf(counters.cells()));
            }
            assertEquals(0, byPid.number("regionscope.mirror.omitted"));
            assertExact(document, byFile);
            assertEquals(new Result(0, "ready\ndone\n", ""), target.finish());
        }
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachCollector")
    void theMirrorHasRoomForEveryRegion(Vm vm) {
        for (String heap : Soak.pick(List.of("1001m"), List.of("33m", "1001m", "2g", "2049m", "5g"))) {
            try (Target target = Residents.publishing(Residents.on(vm).flags("-Xmx" + heap).agent(STILL))) {
                target.viewer("attach", "").ok();
                JsonObject status = target.json("status");
                boolean beyondTheLargestSize = status.getAsJsonArray("regions").size() > 3000;
                assertEquals(!beyondTheLargestSize, at(status, "features.mirror.available").getAsBoolean(), heap);
            }
        }
    }

    @Test
    void theMirrorAppearsUnaskedAndIsEmptiedAndReusedAcrossAStop() throws IOException {
        try (Target target = Residents.publishing(Residents.on(Vm.DEFAULT).agent())) {
            Counters first = Await.until("the mirror", () -> mirror(target, Counters.OWN),
                    counters -> counters.number("regionscope.regions.timestamp") > 0);
            assertEquals(Residents.liveFile(target.pid(), ".counters").toString(), first.text("regionscope.file"));

            target.viewer("attach", "stop").ok();
            Counters stopped = mirror(target, Counters.OWN);
            assertEquals(0, stopped.regions());
            assertEquals(0, stopped.number("regionscope.regions.region.0.data"));
            assertEquals("", stopped.text("regionscope.file"));

            target.viewer("attach", STILL).ok();
            assertWords(scanned(target), mirror(target, Counters.OWN), true);
            assertEquals(first.values().keySet(), mirror(target, Counters.OWN).values().keySet());
        }
    }

    @Test
    void theShenandoahMirrorFollowsThe2017Protocol() {
        try (Target target = Residents.publishing(Residents.on(Vm.DEFAULT).agent(STILL + ",mirror=shenandoah"))) {
            target.ask("gc");
            JsonObject document = scanned(target);
            Counters counters = mirror(target, Counters.SHENANDOAH);
            assertWords(document, counters, false);
            assertEquals(references(document).keySet(), Set.copyOf(counters.cells()));
            assertFalse(counters.values().containsKey("regionscope.regions.max_regions"));
        }
    }

    @Test
    void theShenandoahMirrorLeavesTheJvmItsOwnNames() {
        Launch launch = Residents.on(new Vm(21, Collector.SHENANDOAH)).agent("mirror=shenandoah")
                .flags("-XX:+UnlockExperimentalVMOptions", "-XX:+ShenandoahRegionSampling");
        try (Target target = Residents.publishing(launch)) {
            assertTrue(at(target.json("status"), "features.mirror.reason").getAsString().contains("itself"));
            target.viewer("attach", "").ok();
            Counters counters = mirror(target, Counters.SHENANDOAH);
            assertTrue(counters.regions() > 0);
            assertFalse(counters.values().containsKey(Counters.SHENANDOAH + "region.0.matrix"));
        }
    }

    @Test
    void everyRegionIsShownWhenTheJvmsCounterMemoryIsTooSmall() {
        Launch launch = Residents.on(Vm.DEFAULT).agent(STILL)
                .flags("-Xmx4g", "-XX:G1HeapRegionSize=1m", "-XX:PerfDataMemorySize=64k");
        try (Target target = Residents.publishing(launch)) {
            JsonObject document = scanned(target);
            assertEquals(4096, document.getAsJsonArray("regions").size());
            Counters counters = mirror(target, Counters.OWN);
            long present = counters.values().keySet().stream().filter(name -> name.contains(".region.")).count();
            assertTrue(present > 100);
            assertEquals(2 * 4096 - present, counters.number("regionscope.mirror.omitted"));
            assertTrue(at(document, "features.mirror.reason").getAsString().contains("PerfDataMemorySize"));
            assertEquals(0, counters.number("sun.perfdata.overflow"));
            assertEquals(64 * 1024, counters.number("sun.perfdata.size"));
            assertTrue(target.jstat("-gc", "local://" + target.pid()).contains("YGC"));
        }
    }

    @Test
    void neitherArgumentsNorTheContentsOfObjectsArePublished() throws IOException {
        String secret = "swordfish-4711";
        try (Target target = Residents.publishing(Launch.of(Vm.DEFAULT, "Resident", secret).agent())) {
            assertEquals("Resident", at(scanned(target), "jvm.main").getAsString());
            byte[] file = Files.readAllBytes(Residents.liveFile(target.pid(), ".counters"));
            assertFalse(new String(file, StandardCharsets.ISO_8859_1).contains(secret));
        }
    }

    @Test
    void aFileOfFormatVersionOneStillOpensWhole() {
        Path sample = Build.SOURCE.resolve("tests/jvm/samples/version1.counters");
        JsonObject document = Viewer.json("status", sample, "--references");
        Counters counters = Counters.parse(Command.run(Vm.DEFAULT.tool("jstat"), "-snap", "file:" + sample).ok(),
                Counters.OWN);
        assertExact(document, counters);
        assertEquals(100_000, Residents.links(document));
        assertEquals("exited", at(document, "jvm.state").getAsString());
        counters.values().keySet().stream().filter(name -> name.startsWith("regionscope.table."))
                .forEach(name -> assertTrue(document.has(name.substring("regionscope.table.".length())), name));
    }

    /** Making the mirror takes heap, which the next refresh would show, so an empty request comes first. */
    private static JsonObject scanned(Target target) {
        target.viewer("attach", "").ok();
        return target.json("scan", "--max-pause", "60s");
    }

    private static Counters mirror(Target target, String prefix) {
        return Counters.parse(target.jcmd("PerfCounter.print"), prefix);
    }

    private static void assertWords(JsonObject document, Counters counters, boolean marksLive) {
        JsonArray regions = document.getAsJsonArray("regions");
        assertEquals(regions.size(), counters.regions());
        assertEquals(at(document, "heap.region_bytes").getAsLong(),
                1024 * counters.number(counters.prefix() + "region_size"));
        for (int i = 0; i < regions.size(); i++) {
            JsonObject region = regions.get(i).getAsJsonObject();
            JsonElement live = region.get("live_bytes");
            assertEquals(region.get("used_bytes").getAsLong() / 1024, counters.usedKib(i));
            assertEquals(live.isJsonNull() ? 0 : live.getAsLong() / 1024, counters.liveKib(i));
            assertEquals(marksLive && !live.isJsonNull(), counters.flags(i) >= 32);
            assertEquals(region.get("flags").toString().contains("unused"), counters.flags(i) % 2 == 1);
        }
    }

    private static void assertExact(JsonObject document, Counters counters) {
        JsonArray regions = document.getAsJsonArray("regions");
        assertEquals(regions.size(), counters.regions());
        for (int i = 0; i < regions.size(); i++) {
            JsonElement live = regions.get(i).getAsJsonObject().get("live_bytes");
            assertEquals(regions.get(i).getAsJsonObject().get("used_bytes").getAsLong(), counters.usedBytes(i));
            assertEquals(live.isJsonNull() ? null : live.getAsLong(), counters.liveBytes(i));
        }
        assertEquals(references(document), counters.weightedCells());
    }

    private static Map<List<Long>, Long> references(JsonObject document) {
        Map<List<Long>, Long> cells = new HashMap<>();
        for (JsonElement element : document.getAsJsonArray("references")) {
            JsonObject cell = element.getAsJsonObject();
            cells.put(List.of(cell.get("from").getAsLong(), cell.get("to").getAsLong()), cell.get("count").getAsLong());
        }
        assertTrue(cells.size() > 3, cells::toString);
        return cells;
    }
}
