package regionscope.advice;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Advice;
import regionscope.support.Await;
import regionscope.support.Launch;
import regionscope.support.Soak;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The humongous-waste finding, and that following it works. */
class HumongousAdviceTest {
    private static final String KIND = "humongous-waste";
    private static final int MIB = 1 << 20;
    private static final int HEADER = 16;

    private static Launch buffers(Vm vm) {
        return Launch.of(vm, "Buffers").flags("-Xms128m", "-Xmx128m");
    }

    private static Advice scan(Target target) {
        return new Advice(target.json("scan", "--max-pause", "30s"));
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachJdk")
    void advisedRegionSizeLetsAProgramThatRanOutOfMemoryFinish(Vm vm) {
        String flag;
        try (Target target = buffers(vm).agent().start()) {
            assertEquals("held 40", target.ask("hold 40 " + MIB));
            Advice advice = scan(target);
            assertEquals(KIND, advice.kinds().get(0));
            assertEquals("[B", advice.evidence(KIND, "class").getAsString());
            assertEquals(MIB + HEADER, advice.evidence(KIND, "object_bytes").getAsLong());
            assertEquals(40L * (MIB - HEADER), advice.evidence(KIND, "class_waste_bytes").getAsLong());
            flag = advice.text(KIND, "action");

            target.send("hold 45 " + MIB);
            assertTrue(target.finish().err().contains("OutOfMemoryError"));
        }
        try (Target target = buffers(vm).flags(flag).agent().start()) {
            assertEquals("held 85", target.ask("hold 85 " + MIB));
            assertFalse(scan(target).has(KIND));
            target.finish().ok();
        }
    }

    @Test
    void arraysJustOverHalfARegionAreNamedUntilTheyAreGone() {
        int bytes = MIB / 2 + 1024;
        try (Target target = buffers(Vm.DEFAULT).agent().start()) {
            target.ask("hold 80 " + bytes);
            Advice advice = scan(target);
            assertEquals(80L * (MIB - bytes - HEADER), advice.evidence(KIND, "waste_bytes").getAsLong());
            assertEquals(80, advice.evidence(KIND, "objects").getAsInt());
            String summary = advice.text(KIND, "summary");
            assertTrue(summary.contains("40 MiB") && summary.contains("byte[]")
                    && summary.contains(String.valueOf(bytes + HEADER)), summary);
            assertEquals("-XX:G1HeapRegionSize=4m", advice.text(KIND, "action"));

            target.ask("drop");
            assertFalse(scan(target).has(KIND));
        }
    }

    /** The short form fills the heap, since then the waste need not have lasted. */
    @Test
    void wasteThatArisesAfterTheFirstSurveyIsNamedWithoutAScan() {
        try (Target target = buffers(Vm.DEFAULT).agent(Soak.pick("scan=200ms", "")).start()) {
            target.awaitStatus("a survey", status -> !status.get("scan").isJsonNull());
            int count = Soak.pick(55, 30);
            target.ask("hold " + count + " " + MIB);
            Advice advice = Await.until(KIND + " of every array", () -> new Advice(target.json("status")),
                    seen -> seen.evidence(KIND, "objects").getAsInt() == count);
            assertEquals("estimated", advice.evidence(KIND, "quality").getAsString());
            assertEquals("-XX:G1HeapRegionSize=8m", advice.text(KIND, "action"));
            assertEquals(0, advice.document().getAsJsonObject("scan_plan").get("scans").getAsInt());
        }
    }

    @Test
    void arraysThatFillTheirRegionsAreNoFinding() {
        try (Target target = buffers(Vm.DEFAULT).agent().start()) {
            target.ask("hold 40 " + (2 * MIB - 1024));
            assertFalse(scan(target).has(KIND));
        }
    }
}
