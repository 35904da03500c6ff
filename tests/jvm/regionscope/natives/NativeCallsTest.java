package regionscope.natives;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.NativeTables.assertQuietEnd;
import static regionscope.support.NativeTables.fresh;
import static regionscope.support.NativeTables.row;
import static regionscope.support.NativeTables.rows;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Build;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Target;
import regionscope.support.Vm;

/** natives=: wrapped methods behave as before, and are counted exactly. */
class NativeCallsTest {
    /** Enough for the JVM to compile the methods half way. */
    private static final int ROUNDS = 5000;
    private static final Map<String, Integer> CALLS_A_ROUND = Map.of("echoBoolean", 1, "echoByte", 1, "echoLong", 1,
            "echoFloat", 1, "echoObject", 2, "echoArray", 1, "mix", 1, "fail", 1, "callBack", 3);
    private static String digest;

    static Stream<Vm> vms() {
        return Vm.covering();
    }

    @BeforeAll
    static void runWithoutAgent() {
        try (Target target = Launch.of(Vm.DEFAULT, "Signatures").start()) {
            target.expect("ready");
            digest = target.ask(String.valueOf(ROUNDS));
        }
    }

    @ParameterizedTest
    @MethodSource("vms")
    void everyNativeMethodCanBeWrappedFromTheStart(Vm vm) {
        try (Target target = Launch.of(vm, "Signatures").flags("-Xcheck:jni").agent("natives=*").start()) {
            target.expect("ready");
            JsonObject document = runCounted(target);
            assertEquals(1, row(document, "natives", "java.util.zip.Deflater.end").get("calls").getAsInt());
            assertQuietEnd(target);
        }
    }

    @ParameterizedTest
    @MethodSource("vms")
    void boundAndCompiledMethodsAreWrappedLater(Vm vm) {
        try (Target target = Launch.of(vm, "Signatures").flags("-Xcheck:jni").start()) {
            target.expect("ready");
            run(target);
            target.viewer("attach", "natives=Signatures.*+java.util.zip.*+!*.echoInt").ok();
            JsonObject document = runCounted(target);
            assertEquals(List.of(), rows(document, "natives", "method", "Signatures.echoInt"));
            JsonObject own = row(document, "natives", "java.util.zip.Deflater.end");
            assertEquals(vm.jdk() <= 11 ? "1" : "null", own.get("calls").toString());
            assertEquals(vm.jdk() <= 11, own.get("reason").isJsonNull());
            assertQuietEnd(target);
        }
    }

    /** JDK 8 keeps an id for each method that JVMTI has listed, and searches them all to make the next. */
    @Test
    void methodsAreFoundAmongManyClassesWithoutListingThem() {
        try (Target target = Launch.of(new Vm(8, Collector.G1), "ManyClasses", 20_000)
                .flags("-XX:NativeMemoryTracking=summary").agent("scan=off").start()) {
            target.expect("ready");
            run(target);
            long before = internalKib(target);
            target.viewer("attach", "natives=*").ok();
            assertTrue(runCounted(target).getAsJsonObject("features").getAsJsonObject("natives").get("reason")
                    .isJsonNull());
            long growth = internalKib(target) - before;
            assertTrue(growth < 20_000 * 10 * Long.BYTES / 1024 / 2, growth + " KiB");
        }
    }

    private static long internalKib(Target target) {
        return Pattern.compile("(?:Internal|Class) \\(reserved[^)]*\\)[^-]*?malloc=(\\d+)KB")
                .matcher(target.jcmd("VM.native_memory")).results().map(found -> Long.valueOf(found.group(1)))
                .reduce(Long::sum).orElseThrow();
    }

    @Test
    void whatCannotBeProvedIsTurnedOff() {
        try (Target target = Launch.of(Vm.DEFAULT, "Signatures").flags("-agentpath:" + Build.library("rebinder"))
                .agent("natives=Signatures.*").start()) {
            target.expect("ready");
            run(target);
            JsonObject document = fresh(target);
            assertTrue(document.get("natives").isJsonNull());
            assertEquals("this JVM's native methods cannot be read",
                    document.getAsJsonObject("features").getAsJsonObject("natives").get("reason").getAsString());
        }
    }

    @Test
    void argumentsAreFoundInTheirRegion() {
        try (Target target = Launch.of(Vm.DEFAULT, "Signatures").agent("natives=Signatures.nap").start()) {
            target.expect("ready");
            target.ask("0");
            target.ask("0");
            JsonObject document = fresh(target);
            JsonObject regions = row(document, "natives", "Signatures.nap").getAsJsonObject("regions");
            int huge = rows(document, "regions", "kind", "humongous").get(0).get("index").getAsInt();
            assertEquals("{\"" + huge + "\":2}", regions.toString());
        }
    }

    @Test
    void countingFollowsTheOptions() {
        try (Target target = Launch.of(Vm.DEFAULT, "Signatures").agent("natives=Sig*,threads=other").start()) {
            target.expect("ready");
            run(target);
            assertEquals(0, row(fresh(target), "natives", "Signatures.mix").get("calls").getAsInt());
            target.viewer("attach", "threads=main").ok();
            runCounted(target);
            target.viewer("attach", "stop").ok();
            run(target);
            target.viewer("attach", "scan=off").ok();
            assertTrue(fresh(target).get("natives").isJsonNull());
            target.viewer("attach", "natives=Sig*").ok();
            runCounted(target);
        }
    }

    private static void run(Target target) {
        assertEquals(digest, target.ask(String.valueOf(ROUNDS)));
    }

    private static JsonObject runCounted(Target target) {
        run(target);
        JsonObject document = fresh(target);
        CALLS_A_ROUND.forEach((method, calls) -> assertEquals(calls * ROUNDS,
                row(document, "natives", "Signatures." + method).get("calls").getAsInt(), method));
        assertTrue(row(document, "natives", "Signatures.nap").get("total_ms").getAsDouble() >= 20);
        return document;
    }
}
