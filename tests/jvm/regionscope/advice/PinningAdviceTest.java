package regionscope.advice;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.NativeTables.fresh;
import static regionscope.support.NativeTables.rows;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Advice;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Soak;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The pinning finding, for each of the ways in which collectors deal with critical sections. */
class PinningAdviceTest {
    static Stream<Vm> waysOfPinning() {
        return Soak.LONG ? Vm.all() : Stream.of(Vm.DEFAULT, new Vm(25, Collector.SERIAL), new Vm(25, Collector.G1),
                new Vm(21, Collector.ZGC)).filter(Vm::wanted);
    }

    @ParameterizedTest
    @MethodSource("waysOfPinning")
    void repeatedLongSectionsAreNamed(Vm vm) {
        try (Target target = start(vm, "lingerer", "allocator")) {
            JsonObject evidence = awaitFinding(target).getAsJsonObject("evidence");
            assertEquals("Sections.linger", evidence.get("method").getAsString());
            assertEquals("[\"lingerer\"]", evidence.get("threads").toString());
            assertEquals(pinsRegions(vm) ? "regions-kept" : "collections-held-up", evidence.get("harm").getAsString());
        }
    }

    @ParameterizedTest
    @MethodSource("waysOfPinning")
    void aSectionThatNeverEndsIsNamed(Vm vm) {
        try (Target target = start(vm, "hold small")) {
            target.send("allocator");
            JsonObject finding = awaitFinding(target);
            String summary = finding.get("summary").getAsString();
            assertTrue(summary.contains("Sections.hold") && summary.contains("\"holder\""), summary);
            assertTrue(finding.getAsJsonObject("evidence").get("holding").getAsBoolean());
            assertEquals(1, finding.getAsJsonArray("regions").size());
            target.kill();
        }
    }

    @Test
    void compressionThatStallsAllocationIsNamed() {
        try (Target target = start(new Vm(11, Collector.G1), "compressor", "compressor", "allocator")) {
            String summary = awaitFinding(target).get("summary").getAsString();
            assertTrue(summary.contains("java.util.zip.Deflater.deflate") && summary.contains("\"compressor\""),
                    summary);
        }
    }

    @Test
    void shortSectionsThatStarveAFullHeapGetTheFlagThatCuresIt() {
        String[] flags;
        try (Target target = starved().start()) {
            target.ask("compress 32");
            target.send("cache-softly 100000");
            Advice advice = Await.until("starvation, with the bytes held softly", () -> new Advice(fresh(target)),
                    seen -> seen.evidence("pinning", "soft_bytes").getAsLong() > 32 << 20);
            assertEquals("pinning", advice.kinds().get(0));
            assertEquals("allocation-starved", advice.evidence("pinning", "harm").getAsString());
            assertTrue(advice.evidence("pinning", "method").getAsString().contains("Deflater.deflate"));
            flags = advice.text("pinning", "action").split(" +#")[0].split(" ");
            target.kill();
        }
        try (Target target = starved().flags(flags).start()) {
            target.ask("compress 32");
            assertEquals("0", target.ask("cache-softly 80"));
        }
    }

    private static Launch starved() {
        return Launch.of(Vm.DEFAULT, "Troubles").flags("-Xmx64m", "-Xlog:disable").agent("scan=500ms,sample=off");
    }

    @Test
    void ordinaryZipUseIsNoFinding() {
        try (Target target = start(Vm.DEFAULT, "zipper")) {
            assertNoFindingAfter(target, 20);
        }
    }

    /** The pause follows the section at once, as it does when it has waited for it. */
    @Test
    void collectingAfterASectionIsNoFinding() {
        try (Target target = start(new Vm(25, Collector.SERIAL), "loner")) {
            assertNoFindingAfter(target, 30);
        }
    }

    private static void assertNoFindingAfter(Target target, int pauses) {
        JsonObject document = Await.until(pauses + " pauses", () -> fresh(target),
                status -> status.getAsJsonObject("heap").get("pauses").getAsInt() >= pauses);
        assertTrue(document.getAsJsonArray("pins").size() > 0);
        assertEquals(List.of(), rows(document, "advice", "kind", "pinning"));
    }

    private static Target start(Vm vm, String... commands) {
        Target target = Launch.of(vm, "Sections").flags("-Xmx64m").agent("scan=off").start();
        target.expect("ready");
        Stream.of(commands).forEach(target::ask);
        return target;
    }

    private static JsonObject awaitFinding(Target target) {
        return Await.until("a pinning finding", () -> rows(fresh(target), "advice", "kind", "pinning"),
                findings -> !findings.isEmpty()).get(0);
    }

    private static boolean pinsRegions(Vm vm) {
        return vm.collector() == Collector.SHENANDOAH || vm.collector() == Collector.G1 && vm.jdk() >= 22;
    }
}
