package regionscope.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.Memory.MIB;
import static regionscope.support.ViewerChecks.lacks;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Memory;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The parts against what a program has planted, the kernel's sum, and native memory tracking. */
final class MemoryPartsTest {
    /** No two are alike, so that no part can pass for another. */
    private static final Map<String, Integer> PLANTED = Map.of("direct-buffers", 20, "malloc", 28, "other", 36,
            "mapped-files", 44, "stacks", 52, "metaspace", 12);
    /** What the JVM adds by itself while it plants: code, symbols, the records of classes and threads. */
    private static final long BESIDES = 3 * MIB;

    private static Launch planting(Vm vm) {
        return Launch.of(vm, "Planting").flags("-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1",
                "-XX:MetaspaceSize=128m");
    }

    private static long tracked(String report, String category, String figure) {
        Matcher found = Pattern.compile("- +" + category + " \\(reserved[^-]*?" + figure + "=(\\d+)KB").matcher(report);
        assertTrue(found.find(), report);
        return 1024 * Long.parseLong(found.group(1));
    }

    private static Memory plant(Target target, Map<String, Integer> parts) {
        target.expect("ready");
        // The first use of each makes the JVM take memory of its own.
        parts.keySet().stream().filter(part -> !part.equals("metaspace")).forEach(part -> target.ask(part + " 4"));
        target.ask("other 2");
        Memory before = Memory.next(target);
        parts.forEach((part, mib) -> target.ask(part + " " + mib));
        target.ask("other 2");
        Memory after = Await.until("the parts to add up to the kernel's figure", () -> Memory.in(target.json("memory")),
                seen -> Math.abs(seen.sum() - Memory.byKernel(target.pid())) < 1.5 * MIB);
        assertEquals(after.sum(), after.number("resident_bytes"));
        after.parts().forEach((part, bytes) -> assertEquals(
                (parts.getOrDefault(part, 0) + (part.equals("other") ? 2 : 0)) * MIB,
                bytes - before.part(part), BESIDES,
                () -> part + " from " + before.parts() + " to " + after.parts()));
        return after;
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#covering")
    void whatIsPlantedInAPartIsFoundThere(Vm vm) {
        try (Target target = planting(vm).flags("-XX:NativeMemoryTracking=summary").agent("scan=off").start()) {
            Memory memory = plant(target, PLANTED);
            assertEquals(Long.parseLong(target.ask("committed-metaspace")), memory.number("metaspace_committed_bytes"),
                    MIB);
            String report = target.diagnose("VM.native_memory", "summary");
            // JDK 11's ZGC commits all of -Xms, and tracks only the part that it has mapped.
            long heap = vm.equals(new Vm(11, Collector.ZGC)) ? 64 * MIB : tracked(report, "Java Heap", "committed");
            assertEquals(heap, memory.part("heap"), 2 * MIB, report);
            assertEquals(tracked(report, "Code", "mmap: reserved=\\d+KB, committed"), memory.part("code"), MIB, report);
            if (!vm.collector().name().startsWith("ZGC")) {
                assertTrue(memory.part("collector") >= 64 * MIB / 512, "at least a byte for each card: " + memory);
                assertTrue(memory.part("collector") <= tracked(report, "GC", "committed"), report);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"jemalloc, libjemalloc.so.2", "tcmalloc, libtcmalloc_minimal.so.4"})
    void otherAllocatorsAreAskedForTheirShare(String allocator, String library) {
        try (Target target = planting(Vm.DEFAULT).env("LD_PRELOAD", library).agent("scan=off").start()) {
            target.expect("ready");
            target.ask("other 2");
            Memory before = Memory.next(target);
            long kernelBefore = Memory.byKernel(target.pid());
            target.ask("other 60");
            target.ask("malloc 100");
            Memory after = Await.until("the kernel's figure", () -> Memory.in(target.json("memory")),
                    seen -> Math.abs(seen.sum() - Memory.byKernel(target.pid())) < 1.5 * MIB);
            assertEquals(allocator, after.table().get("allocator").getAsString());
            // Their own count includes pages that were never touched, so some of the other memory may pass for theirs.
            long found = after.part("malloc") - before.part("malloc");
            assertTrue(found >= 98 * MIB && found <= 125 * MIB, () -> before.parts() + " " + after.parts());
            assertEquals(Memory.byKernel(target.pid()) - kernelBefore,
                    found + after.part("other") - before.part("other"),
                    2 * BESIDES, () -> before.parts() + " " + after.parts());
        }
    }

    @Test
    void aLateAttachSplitsHugePagesWithoutTheJvmsCounters() {
        try (Target target = planting(Vm.DEFAULT).flags("-XX:+UseTransparentHugePages", "-XX:-UsePerfData").start()) {
            target.expect("ready");
            target.ask("direct-buffers 20");
            target.viewer("attach", "scan=off").ok();
            Memory memory = Await.until("figures", () -> Memory.in(target.json("memory")), seen -> seen.sum() > 0);
            assertEquals(64 * MIB, memory.part("heap"), 2 * MIB, memory::toString);
            assertEquals(20 * MIB, memory.part("direct-buffers"), MIB, memory::toString);
            String text = target.viewer("memory").ok();
            assertTrue(Pattern.compile("direct-buffers +20 MiB +\\d+% +64 MiB").matcher(text).find(), text);
            text = target.viewer("status").ok();
            assertTrue(Pattern.compile("(?m)^Memory +\\d+ MiB resident.* heap 6").matcher(text).find(), text);
            lacks(text, "mirror");
            for (int mib = 24; mib <= 32; mib += 4) {
                target.ask("direct-buffers 4");
                assertEquals(mib * MIB, Memory.in(target.json("memory")).part("direct-buffers"), MIB, "with no wait");
            }
        }
    }
}
