package regionscope.collections;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.Residents.at;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.collections.GcLog.Pause;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Depth;
import regionscope.support.Launch;
import regionscope.support.Residents;
import regionscope.support.Target;
import regionscope.support.Vm;

/** Pauses, their causes and what they leave, against the JVM's own log. */
class CollectionsTest {
    private static final long MIB = 1 << 20;
    private static final String QUIET = "scan=off,sample=off,mirror=off";

    private record Group(String kind, String cause, long count, double millis, double longest) {
    }

    static Stream<Vm> withoutCounters() {
        return Depth.FULL ? Vm.all() : Stream.of(Vm.DEFAULT, new Vm(21, Collector.ZGC)).filter(Vm::wanted);
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#covering")
    void pausesAgreeWithTheLog(Vm vm) throws IOException {
        try (Target target = start(vm)) {
            JsonObject status = workAndCompareCounts(target);
            List<Pause> logged = GcLog.read(vm, target.folder());
            List<Group> groups = groups(status);
            assertEquals("jvm-start", at(status, "heap.pauses_since").getAsString());
            assertTrue(groups.stream().allMatch(group -> group.cause != null), groups::toString);
            assertTrue(groups.stream().anyMatch(group -> "System.gc()".equals(group.cause)), groups::toString);
            if (vm.collector() == Collector.ZGC_GENERATIONAL) {
                return; // An old cycle's pause in the middle of a young cycle has that one's cause.
            }
            // A full collection that follows a young one in the same pause is logged under a cause of its own.
            logged.stream().filter(pause -> pause.cause() != null && !"full".equals(pause.kind()))
                    .collect(groupingBy(pause -> List.of(pause.kind(), pause.cause()), counting()))
                    .forEach((key, count) -> assertEquals(count, groups.stream()
                            .filter(group -> key.equals(List.of(group.kind, group.cause)))
                            .mapToLong(Group::count).sum(), key + " in " + groups));
        }
    }

    @ParameterizedTest
    @MethodSource("withoutCounters")
    void withoutTheJvmsCountersOnlyTheCausesAreUnknown(Vm vm) {
        try (Target target = start(vm, "-XX:-UsePerfData")) {
            List<Group> groups = groups(workAndCompareCounts(target));
            assertTrue(groups.stream().allMatch(group -> group.cause == null), groups::toString);
        }
    }

    @ParameterizedTest
    @MethodSource("withoutCounters")
    void theAllocationRateIsTheProgramsOwn(Vm vm) {
        try (Target target = Residents.ready(collecting(vm))) {
            target.ask("steady 100");
            target.viewer("attach", QUIET).ok();
            target.awaitStatus("100 MiB a second", status -> at(status, "heap.pauses").getAsInt() > 2
                    && Math.abs(at(status, "heap.allocation_bytes_per_s").getAsDouble() / MIB - 100) < 10);
        }
    }

    @Test
    void anAttachedAgentSaysSinceWhenItCountsAndSeesACollectionThatHasNoEvent() {
        try (Target target = Residents.ready(Launch.of(Vm.DEFAULT, "Collecting"))) {
            target.ask("gc");
            target.viewer("attach", QUIET).ok();
            JsonObject heap = target.json("status").getAsJsonObject("heap");
            assertEquals("agent-start", heap.get("pauses_since").getAsString());
            assertTrue(heap.get("used_after_collection_bytes").isJsonNull());
            target.diagnose("GC.class_histogram");
            Group group = groups(target.awaitStatus("the pause", status -> !groups(status).isEmpty())).get(0);
            assertEquals(new Group("full", "Heap Inspection Initiated GC", 1, group.millis, group.millis), group);
        }
    }

    /** JDK 11's ZGC keeps much of a small heap in reserve. */
    private static Launch collecting(Vm vm) {
        int mib = vm.equals(new Vm(11, Collector.ZGC)) ? 256 : 96;
        return Launch.of(vm, "Collecting").flags("-Xms" + mib + "m", "-Xmx" + mib + "m");
    }

    private static Target start(Vm vm, String... flags) {
        Launch launch = collecting(vm).flags(GcLog.flag(vm)).flags(flags);
        // G1 then marks after nearly every young collection.
        return Residents.publishing(launch.flags("-XX:InitiatingHeapOccupancyPercent=1").agent(QUIET));
    }

    private static JsonObject workAndCompareCounts(Target target) {
        List.of("keep 400000", "small 200", "humongous 300", "small 50", "gc").forEach(target::ask);
        return Await.until("the log's pauses", () -> {
            JsonObject status = target.json("status");
            List<Pause> logged = GcLog.read(target.vm(), target.folder());
            compare(target.vm(), status, logged);
            return status;
        }, status -> true);
    }

    private static void compare(Vm vm, JsonObject status, List<Pause> logged) {
        List<Group> groups = groups(status);
        Map<String, Long> counts = groups.stream().collect(groupingBy(Group::kind, summingLong(Group::count)));
        assertEquals(logged.stream().collect(groupingBy(Pause::kind, counting())), counts, groups::toString);
        assertEquals(logged.size(), at(status, "heap.pauses").getAsInt());

        // The two clocks start a few instructions apart, and on a starved machine anything can come between.
        double millis = logged.stream().mapToDouble(Pause::millis).sum();
        assertEquals(millis, at(status, "heap.pause_ms").getAsDouble(), millis / 4 + 20);
        groups.forEach(group -> assertTrue(group.longest <= group.millis
                && group.longest * group.count >= group.millis * 0.99, group::toString));

        long usedAfter = at(status, "heap.used_after_collection_bytes").getAsLong();
        Long loggedAfter = logged.get(logged.size() - 1).usedAfter();
        if (vm.collector().concurrent()) {
            assertEquals(at(status, "heap.used_bytes").getAsLong(), usedAfter, 2.0 * MIB);
        } else {
            assertEquals(loggedAfter + MIB / 2, usedAfter, MIB / 2.0);
        }
        assertEquals(at(status, "heap.pause_ms").getAsDouble(), at(status, "collector.lost.paused_ms").getAsDouble(),
                0.01);
        compareBounds(vm, status, logged, usedAfter);
    }

    /** The last collection was of the whole heap. On G1, markings came before it. */
    private static void compareBounds(Vm vm, JsonObject status, List<Pause> logged, long usedAfter) {
        if (vm.collector().concurrent()) {
            assertTrue(at(status, "collector.after_full").isJsonNull());
            assertEquals(usedAfter, at(status, "collector.after_cycle.used_bytes").getAsLong());
            return;
        }
        assertEquals(usedAfter, at(status, "collector.after_full.used_bytes").getAsLong());
        Long least = null;
        boolean marked = false;
        boolean lowering = false;
        for (Pause pause : logged) {
            if ("young".equals(pause.kind()) && (marked || lowering && pause.usedAfter() < least)) {
                least = pause.usedAfter();
            }
            lowering = !"full".equals(pause.kind()) && (lowering || marked && "young".equals(pause.kind()));
            marked = "concurrent".equals(pause.kind());
        }
        if (least == null) {
            assertTrue(at(status, "collector.after_cycle").isJsonNull());
        } else {
            assertEquals(least + MIB / 2, at(status, "collector.after_cycle.used_bytes").getAsLong(), MIB / 2.0);
        }
    }

    private static List<Group> groups(JsonObject status) {
        List<Group> groups = new ArrayList<>();
        for (JsonElement element : status.getAsJsonArray("collections")) {
            JsonObject row = element.getAsJsonObject();
            JsonElement cause = row.get("cause");
            groups.add(new Group(row.get("kind").getAsString(), cause.isJsonNull() ? null : cause.getAsString(),
                    row.get("count").getAsLong(), row.get("pause_ms").getAsDouble(),
                    row.get("longest_ms").getAsDouble()));
        }
        return groups;
    }
}
