package regionscope.sampling;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static regionscope.support.Samples.list;
import static regionscope.support.Samples.texts;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Samples;
import regionscope.support.Soak;
import regionscope.support.Target;
import regionscope.support.Vm;

/** Programs of known answer. The long form runs every scenario on every JVM, and 20 times on one. */
class AccessTest {
    private static final long ARRAY_BYTES = 8L << 22;
    private static final int ENOUGH = 50;

    static Stream<Arguments> layouts() {
        Stream<Arguments> special = Stream.of(
                Arguments.of(new Vm(25, Collector.G1), "-XX:+UseCompactObjectHeaders"),
                Arguments.of(new Vm(8, Collector.G1), "-XX:-UseCompressedOops"),
                Arguments.of(new Vm(21, Collector.PARALLEL), "-XX:TieredStopAtLevel=1"));
        return Stream.concat(Vm.all().map(vm -> Arguments.of(vm, "-Dplain")), special);
    }

    static Stream<Vm> sharingRuns() {
        return Soak.LONG ? Stream.concat(Vm.all(), IntStream.range(0, 20).mapToObj(run -> Vm.DEFAULT))
                : Stream.of(Vm.DEFAULT, new Vm(25, Collector.ZGC_GENERATIONAL)).filter(Vm::wanted);
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void samplesLandInTheirRegionsAndFields(Vm vm, String flag) {
        try (Target target = lab(Launch.of(vm, "AccessLab").flags(flag))) {
            checkPrivateArrays(target);
            Samples seen = run(target, "fields");
            for (String side : List.of("left", "right")) {
                JsonObject field = seen.hot("fields").stream()
                        .filter(row -> texts(List.of(row), "field").contains(side)).findFirst()
                        .orElseThrow(() -> new AssertionError("no field " + side + " in " + seen));
                assertEquals("AccessLab$Adjacent", field.get("class").getAsString());
                assertEquals(List.of(side.equals("left") ? "fields-0" : "fields-1"),
                        texts(list(field, "threads"), "name"));
                assertEquals(List.of("fields-*"), texts(list(field, "pools"), "name"));
                assertTrue(field.get("writes").getAsInt() > 0, seen::toString);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("sharingRuns")
    void sharingIsClassedRight(Vm vm) {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "sharing needs two CPUs");
        try (Target target = lab(Launch.of(vm, "AccessLab"))) {
            JsonObject fields = finding(target, "fields", "false-sharing", "AccessLab$Adjacent");
            assertEquals(Set.of("left", "right"), evidence(fields, "fields", "field"));
            assertTrue(fields.get("action").getAsString().contains("Contended"), fields::toString);

            JsonObject elements = finding(target, "elements", "false-sharing", "[I");
            assertEquals(2, evidence(elements, "fields", "element").size());
            assertTrue(evidence(elements, "fields", "element").stream().allMatch(index -> index.matches("6[456]")));

            JsonObject statics = finding(target, "statics", "false-sharing", "AccessLab$Statics");
            assertEquals(Set.of("left", "right"), evidence(statics, "fields", "field"));

            JsonObject objects = finding(target, "objects", "false-sharing", "AccessLab$Cell");
            assertTrue(objects.get("action").getAsString().contains("side by side"), objects::toString);

            JsonObject counter = finding(target, "true", "true-sharing", "AccessLab$Counter");
            assertEquals(Set.of("left"), evidence(counter, "fields", "field"));

            for (String control : List.of("padded", "spread", "handoff", "reading")) {
                run(target, control);
                Samples seen = Samples.await(target, "evidence", now -> now.figure("samples") > 4 * ENOUGH
                        && (!control.equals("reading") || texts(now.hot("sharing"), "kind").contains("read-only")));
                assertEquals(List.of(), seen.sharing(control + "-0"));
            }
        }
    }

    /** No request raises the rate here: the agent must suspect the sharing, look closer, and calm down again. */
    @Test
    void sharingIsFoundUnasked() {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "sharing needs two CPUs");
        try (Target target = Launch.of(Vm.DEFAULT, "AccessLab").agent("scan=off").start()) {
            target.expect("ready");
            target.ask("fields");
            target.awaitStatus("the finding, and a low rate after it", status -> {
                Samples seen = new Samples(status);
                return texts(seen.sharing("fields-0"), "kind").equals(List.of("false-sharing"))
                        && seen.figure("requested_hz") <= 50;
            });
        }
    }

    /** The program has the annotation that the action asks for, and lacks only the flag. */
    @Test
    void theAdvisedPaddingMakesTheFindingGoAway() {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1, "sharing needs two CPUs");
        String action;
        try (Target target = lab(Launch.of(Vm.DEFAULT, "AccessLab"))) {
            action = finding(target, "fields", "false-sharing", "AccessLab$Adjacent").get("action").getAsString();
        }
        assertTrue(action.contains("@jdk.internal.vm.annotation.Contended"), action);
        String flag = Pattern.compile("-XX:[-+]\\w+").matcher(action).results().findFirst().orElseThrow().group();
        try (Target target = lab(Launch.of(Vm.DEFAULT, "AccessLab").flags(flag))) {
            run(target, "fields");
            assertEquals(List.of(), Samples.await(target, "evidence", now -> now.figure("samples") > 8 * ENOUGH)
                    .hot("sharing"));
        }
    }

    /** With a young generation this small, each address holds several objects a second. */
    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachCollector")
    void aClassIsNeverResolvedAcrossAMove(Vm vm) {
        String heap = vm.collector().concurrent() ? "-Xmx256m" : "-Xmx48m";
        try (Target target = lab(Launch.of(vm, "AccessLab").flags(heap))) {
            run(target, "young");
            Samples seen = Samples.await(target, "both classes", now -> texts(now.hot("classes"), "class")
                    .containsAll(List.of("AccessLab$Young", "[I")));
            Map<String, String> users = Map.of("AccessLab$Young", "young-0", "[I", "young-1");
            for (JsonObject type : seen.hot("classes")) {
                String user = users.get(type.get("class").getAsString());
                assertTrue(user == null || texts(list(type, "threads"), "name").equals(List.of(user)), type::toString);
            }
        }
    }

    @Test
    void aRegionForgetsItsSamplesWhenItsContentsMove() {
        try (Target target = lab(Launch.of(new Vm(17, Collector.SERIAL), "AccessLab"))) {
            assertFalse(run(target, "true").hot("regions").isEmpty());
            target.ask("stop");
            target.diagnose("GC.run");
            Samples seen = Samples.now(target);
            assertEquals(List.of(), seen.hot("regions"));
            assertEquals("AccessLab$Counter", seen.hot("fields").get(0).get("class").getAsString());
        }
    }

    /** Reflection on the library is the oracle: a wrong offset or a stale class gives a name that is not there. */
    @ParameterizedTest
    @ValueSource(strings = {"H2Work", "LuceneWork"})
    void realLibrariesGetFieldsAndMethodsThatTheyHave(String workload) throws Exception {
        try (Target target = Launch.of(Vm.DEFAULT, workload, 10_000_000).flags("-Xmx1g").agent("scan=off").start();
                Declarations library = new Declarations()) {
            Samples seen = Samples.await(target, "samples",
                    now -> now.figure("heap_samples") > Soak.pick(300, 5000) && now.hot("fields").size() >= 10);
            assertTrue(seen.figure("field_samples") > seen.figure("heap_samples") / 2, seen::toString);
            assertTrue(seen.figure("method_samples") > seen.figure("heap_samples") / 2, seen::toString);
            for (JsonObject field : seen.hot("fields")) {
                library.assertField(field.get("class").getAsString(), field.get("field").getAsString());
                for (String method : texts(list(field, "methods"), "name")) {
                    library.assertMethod(method);
                }
            }
            for (JsonObject finding : seen.sharing()) {
                boolean changes = false;
                for (JsonObject field : list(finding.getAsJsonObject("evidence"), "fields")) {
                    changes |= field.get("writes").getAsInt() > 0 && (field.get("field").isJsonNull()
                            || library.canChange(field.get("class").getAsString(), field.get("field").getAsString()));
                }
                assertTrue(changes, finding::toString);
            }
        }
    }

    private static void checkPrivateArrays(Target target) {
        Samples seen = run(target, "private");
        JsonObject hottest = seen.hot("fields").get(0);
        assertEquals("[J []", hottest.get("class").getAsString() + " " + hottest.get("field").getAsString());
        assertTrue(texts(list(hottest, "methods"), "name").get(0).startsWith("AccessLab"), seen::toString);
        assertEquals(0, seen.of("main"));

        List<Map<String, JsonElement>> rows = Stream.of("private-0", "private-1")
                .map(name -> seen.thread(name).orElseThrow().getAsJsonObject("regions").entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue))).toList();
        String[] addresses = target.ask("arrays").split(" ");
        for (int side = 0; side < 2; side++) {
            Set<String> own = regionsOf(target, seen, Long.parseLong(addresses[side]));
            Set<String> other = rows.get(1 - side).keySet();
            long all = 0;
            long right = 0;
            for (Map.Entry<String, JsonElement> cell : rows.get(side).entrySet()) {
                all += cell.getValue().getAsLong();
                boolean isOwn = own == null ? !other.contains(cell.getKey()) : own.contains(cell.getKey());
                right += isOwn ? cell.getValue().getAsLong() : 0;
            }
            assertTrue(all > 0 && right >= all * 0.97 - 1, right + " of " + all + " in " + own + ": " + seen);
        }
    }

    /** From the heap's start as the JVM prints it. Null for ZGC, whose regions are not in address order. */
    private static Set<String> regionsOf(Target target, Samples seen, long address) {
        if (target.vm().collector().isZ()) {
            return null;
        }
        long start = Pattern.compile("\\[0x(\\p{XDigit}+), ?0x").matcher(target.diagnose("GC.heap_info")
                .split("Metaspace")[0]).results().mapToLong(range -> Long.parseLong(range.group(1), 16))
                .min().orElseThrow();
        long size = seen.document().getAsJsonObject("heap").get("region_bytes").getAsLong();
        Set<String> regions = new HashSet<>();
        for (long region = (address - start) / size; region <= (address + ARRAY_BYTES - start) / size; region++) {
            regions.add(String.valueOf(region));
        }
        return regions;
    }

    private static JsonObject finding(Target target, String scenario, String kind, String className) {
        run(target, scenario);
        List<JsonObject> found = Samples.await(target, kind, now -> !now.sharing(scenario + "-0").isEmpty())
                .sharing(scenario + "-0");
        assertEquals(List.of(kind), texts(found, "kind"), found::toString);
        JsonObject finding = found.get(0);
        assertEquals(className, finding.getAsJsonObject("evidence").get("class").getAsString());
        assertEquals(Set.of(scenario + "-0", scenario + "-1"), evidence(finding, "threads", "name"));
        assertTrue(finding.get("summary").getAsString().contains("In, or inlined into: "), finding::toString);
        assertTrue(evidence(finding, "methods", "name").stream().anyMatch(name -> name.startsWith("AccessLab")));
        return finding;
    }

    private static Set<String> evidence(JsonObject finding, String table, String key) {
        return new HashSet<>(texts(list(finding.getAsJsonObject("evidence"), table), key));
    }

    /** Selecting the scenario's threads drops the samples of those before. */
    private static Samples run(Target target, String scenario) {
        assertEquals("running", target.ask(scenario));
        target.viewer("attach", "threads=" + scenario + "-*").ok();
        return Samples.await(target, "samples of " + scenario, now -> now.of(scenario + "-0") >= ENOUGH
                && now.of(scenario + "-1") >= ENOUGH && now.figure("method_samples") > 0);
    }

    private static Target lab(Launch launch) {
        Target target = launch.agent("scan=off,threads=none").start();
        target.expect("ready");
        return target;
    }
}
