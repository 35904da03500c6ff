package regionscope.allocations;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.Residents.at;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Build;
import regionscope.support.ClassHistogram;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Residents;
import regionscope.support.Result;
import regionscope.support.Target;
import regionscope.support.Vm;

/** Allocation sites, against a program whose allocation is known. */
class AllocationsTest {
    private static final String QUIET = "scan=off,sample=off,mirror=off";
    private static final int ROUNDS = 120;
    private static final int SMALL_PER_ROUND = 32_768;
    private static final Map<String, String> SOURCE = Map.of("[B", "new byte[", "[I", "new int[", "[J", "new long[",
            "Allocating$Small", "new Small()");

    static Stream<Vm> sampling() {
        return Vm.covering().filter(vm -> vm.jdk() > 8);
    }

    @ParameterizedTest
    @MethodSource("sampling")
    void sitesHaveTheirTrueBytesAndLines(Vm vm) throws IOException {
        List<String> source = Files.readAllLines(Build.SOURCE.resolve("tests/jvm/programs/Allocating.java"));
        try (Target target = Residents.publishing(Launch.of(vm, "Allocating").agent(QUIET + ",threads=main"))) {
            assertTrue(target.json("status").get("allocations").isJsonNull());
            target.viewer("attach", "allocations=on,window=10s").ok();
            target.ask(ROUNDS + " 10000");
            target.viewer("attach", "allocations=off").ok();
            JsonObject status = target.json("status");
            assertFalse(at(status, "allocation_sampling.active").getAsBoolean());
            assertEquals(List.of(), sites(status, "[C"));
            assertOnlyWhatIsKeptStays(target);

            bytesPerRound(target).forEach((type, perRound) -> {
                JsonObject site = sites(status, type).get(0);
                double truth = (double) ROUNDS * perRound;
                double fiveErrors = 5 / Math.sqrt(site.get("samples").getAsDouble());
                assertTrue(fiveErrors < 0.8, site::toString);
                double bytes = site.get("bytes").getAsDouble();
                // Older JVMs miss some of the arrays that are about as large as an allocation buffer.
                double least = "[J".equals(type) && vm.jdk() < 25 ? 0.5 : 1;
                assertTrue(bytes > truth * least * (1 - fiveErrors) && bytes < truth * (1 + fiveErrors),
                        site::toString);
                double seconds = at(status, "allocation_sampling.duration_ms").getAsDouble() / 1000;
                assertEquals(bytes, site.get("bytes_per_s").getAsDouble() * seconds, bytes / 1000);
                JsonArray stack = site.getAsJsonArray("stack");
                int line = Integer.parseInt(stack.get(0).getAsString().replaceFirst("^Allocating\\.\\w+:", ""));
                assertTrue(source.get(line - 1).contains(SOURCE.get(type)), site::toString);
                assertTrue(stack.get(stack.size() - 1).getAsString().startsWith("Allocating.main:"), site::toString);
                boolean hasRegions = vm.collector() == Collector.G1 || vm.collector().concurrent();
                boolean sharesPage = vm.equals(new Vm(11, Collector.ZGC));
                assertEquals("[I".equals(type) && hasRegions && !sharesPage, site.get("humongous").getAsBoolean());
            });
        }
    }

    @Test
    void theCapabilityIsHeldOnlyWhileSamplingAndARivalIsNamed() {
        try (Target target = Residents.ready(Launch.of(Vm.DEFAULT, "Allocating"))) {
            target.viewer("attach", QUIET + ",allocations-now=1h").ok();
            assertTrue(at(target.json("status"), "allocation_sampling.active").getAsBoolean());
            assertFalse(loadRival(target));

            target.viewer("attach", "allocations-now=100ms").ok();
            target.awaitStatus("the end", status -> !at(status, "allocation_sampling.active").getAsBoolean());
            assertTrue(loadRival(target));
            assertRefused(target.viewer("attach", "allocations-now=1s"), "another agent");
            target.viewer("attach", "allocations=on").ok();
            assertFalse(at(target.json("status"), "features.allocations.available").getAsBoolean());
        }
    }

    @Test
    void stopLetsTheCapabilityGoAndOldSitesLeaveTheWindow() {
        Launch launch = Launch.of(Vm.DEFAULT, "Allocating").agent(QUIET + ",allocations=on,window=1s");
        try (Target target = Residents.publishing(launch)) {
            target.send("30 40000");
            target.awaitStatus("a site", status -> !sites(status, "[I").isEmpty());
            target.awaitStatus("only the site that goes on",
                    status -> sites(status, "[I").isEmpty() && !sites(status, "[C").isEmpty());
            target.viewer("attach", "stop").ok();
            assertTrue(loadRival(target));
        }
    }

    @Test
    void jdk8SaysThatItCannot() {
        try (Target target = Residents.publishing(Residents.on(new Vm(8, Collector.G1)).agent("allocations=on"))) {
            assertRefused(target.viewer("attach", "allocations-now=1s"), "JDK 11");
            assertTrue(at(target.json("status"), "features.allocations.reason").getAsString().contains("JDK 11"));
        }
    }

    private static Map<String, Long> bytesPerRound(Target target) {
        String small = "Allocating$Small";
        ClassHistogram kept = ClassHistogram.afterCollection(target);
        return Map.of("[B", 4L << 20, "[I", 3L << 20, "[J", 2L << 20,
                small, SMALL_PER_ROUND * kept.bytes().get(small) / kept.objects().get(small));
    }

    private static void assertOnlyWhatIsKeptStays(Target target) {
        target.diagnose("GC.run");
        JsonObject status = target.awaitStatus("the garbage to go", now -> unfreedShare(now, "[B") == 0);
        double samples = sites(status, "Allocating$Small").get(0).get("samples").getAsDouble();
        double fiveErrors = 5 * Math.sqrt(0.125 * 0.875 / samples);
        assertEquals(0.125, unfreedShare(status, "Allocating$Small"), fiveErrors);
        assertTrue(unfreedShare(status, "Allocating$Small") > 0);
    }

    private static double unfreedShare(JsonObject status, String type) {
        JsonObject site = sites(status, type).get(0);
        return site.get("unfreed_bytes").getAsDouble() / site.get("bytes").getAsDouble();
    }

    private static List<JsonObject> sites(JsonObject status, String type) {
        List<JsonObject> sites = new ArrayList<>();
        for (JsonElement site : status.getAsJsonArray("allocations")) {
            if (type.equals(site.getAsJsonObject().get("class").getAsString())) {
                sites.add(site.getAsJsonObject());
            }
        }
        return sites;
    }

    private static boolean loadRival(Target target) {
        String library = Build.library("rival_profiler").toString();
        return target.diagnose("JVMTI.agent_load", library).contains("return code: 0");
    }

    private static void assertRefused(Result result, String reason) {
        assertNotEquals(0, result.status());
        Residents.assertOneLine(result.err(), reason);
    }
}
