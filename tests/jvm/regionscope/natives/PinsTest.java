package regionscope.natives;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.NativeTables.assertQuietEnd;
import static regionscope.support.NativeTables.fresh;
import static regionscope.support.NativeTables.row;
import static regionscope.support.NativeTables.rows;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Target;
import regionscope.support.Vm;

/** Critical sections: their counts, their regions, and the hooks' manners. */
class PinsTest {
    private static final long BURST_SUM = 42 + 0x101 + 'a';

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#covering")
    void openAndFinishedSectionsAreSeen(Vm vm) {
        try (Target target = Launch.of(vm, "Sections").agent("scan=off,threads=none").start()) {
            target.expect("ready");
            // Enough calls for the JVM to compile the methods half way.
            assertEquals(50_000 * BURST_SUM, Long.parseLong(target.ask("burst 50000")));
            long before = System.nanoTime();
            long distance = Long.parseLong(target.ask("hold"));
            long inside = System.nanoTime();
            Await.sleep(30);
            JsonObject held = fresh(target);
            assertCount(held, "Sections.first", "main", 50_000);
            assertCount(held, "Sections.letter", "main", 100_000);
            assertEquals("exact", assertCount(held, "Sections.nest", "main", 1).get("time_quality").getAsString());
            JsonObject open = assertCount(held, "Sections.hold", "holder", 1);
            assertTrue(open.get("holding").getAsBoolean());
            assertRegions(vm, held, open, distance);

            long stillInside = System.nanoTime();
            target.ask("release");
            long after = System.nanoTime();
            JsonObject released = fresh(target);
            JsonObject closed = assertCount(released, "Sections.hold", "holder", 1);
            assertFalse(closed.get("holding").getAsBoolean());
            double heldNanos = closed.get("held_ms").getAsDouble() * 1e6;
            assertTrue(heldNanos >= 0.99 * (stillInside - inside) && heldNanos <= 1.01 * (after - before),
                    closed::toString);
            assertEquals(Set.of(), pinnedRegions(released));
            assertQuietEnd(target);
        }
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachCollector")
    void sectionsMaySpanAttachAndStop(Vm vm) {
        try (Target target = Launch.of(vm, "Sections").flags("-Xcheck:jni").start()) {
            target.expect("ready");
            String original = target.ask("entry");
            target.ask("hold small");
            target.viewer("attach", "scan=off").ok();
            assertNotEquals(original, target.ask("entry"));
            target.ask("release");
            assertEquals(0, rows(fresh(target), "pins", "method", "Sections.hold").size());

            target.ask("hold small");
            JsonObject held = fresh(target);
            assertTrue(row(held, "pins", "Sections.hold").get("holding").getAsBoolean());
            assertEquals(1, pinnedRegions(held).size());
            target.viewer("attach", "stop").ok();
            Await.until("the table to be as before", () -> original.equals(target.ask("entry")));
            target.viewer("attach", "scan=off").ok();
            target.ask("release");
            assertEquals(10 * BURST_SUM, Long.parseLong(target.ask("burst 10")));
            JsonObject again = fresh(target);
            assertCount(again, "Sections.first", "main", 10);
            assertEquals(Set.of(), pinnedRegions(again));
            assertQuietEnd(target);
        }
    }

    @Test
    void anEarlierHookIsCalledAndPutBack() {
        try (Target target = Launch.of(Vm.DEFAULT, "Sections").agent("pins=off").start()) {
            target.expect("ready");
            assertTrue(fresh(target).get("pins").isJsonNull());
            target.ask("hook");
            String theirs = target.ask("entry");
            target.viewer("attach", "pins=on").ok();
            assertHookSeesBurst(target);
            assertCount(fresh(target), "Sections.first", "main", 5);
            target.viewer("attach", "pins=off").ok();
            assertEquals(theirs, target.ask("entry"));
        }
    }

    @Test
    void aLaterHookIsLeftInPlace() {
        try (Target target = Launch.of(Vm.DEFAULT, "Sections").agent().start()) {
            target.expect("ready");
            target.ask("hook");
            target.viewer("attach", "pins=off").ok();
            assertHookSeesBurst(target);
            target.viewer("attach", "pins=on").ok();
            assertHookSeesBurst(target);
            assertCount(fresh(target), "Sections.first", "main", 5);
        }
    }

    @Test
    void endedThreadsAreSummedByName() {
        try (Target target = Launch.of(Vm.DEFAULT, "Sections").agent().start()) {
            target.expect("ready");
            target.ask("churn 3000");
            JsonObject document = Await.until("one row for them all", () -> fresh(target),
                    hot -> rows(hot, "pins", "method", "Sections.first").size() == 1);
            assertCount(document, "Sections.first", "brief", 3000);
        }
    }

    @Test
    void endedThreadsAreFoundBesideVirtualOnes() {
        try (Target target = Launch.of(new Vm(21, Collector.G1), "Sections").agent().start()) {
            target.expect("ready");
            target.ask("carriers");
            target.ask("churn 200");
            JsonObject document = Await.until("one row for them all", () -> fresh(target),
                    hot -> rows(hot, "pins", "method", "Sections.first").size() == 1);
            assertCount(document, "Sections.first", "brief", 200);
        }
    }

    private static void assertHookSeesBurst(Target target) {
        long before = Long.parseLong(target.ask("hooked"));
        target.ask("burst 5");
        assertEquals(before + 5 + 20, Long.parseLong(target.ask("hooked")));
    }

    private static JsonObject assertCount(JsonObject document, String method, String thread, long count) {
        JsonObject row = row(document, "pins", method);
        assertEquals(thread, row.get("thread").getAsString());
        assertEquals(count, row.get("count").getAsLong(), row::toString);
        return row;
    }

    /** Where regions lie in address order, the two arrays' regions are as far apart as the arrays are. */
    private static void assertRegions(Vm vm, JsonObject document, JsonObject row, long distance) {
        Set<Integer> listed = new TreeSet<>();
        row.getAsJsonArray("regions").forEach(region -> listed.add(region.getAsInt()));
        assertFalse(listed.isEmpty());
        assertEquals(listed, pinnedRegions(document));
        if (vm.collector() == Collector.G1 || vm.collector() == Collector.SHENANDOAH) {
            int small = row.getAsJsonArray("regions").get(0).getAsInt();
            int huge = row.getAsJsonArray("regions").get(1).getAsInt();
            long regionBytes = document.getAsJsonObject("heap").get("region_bytes").getAsLong();
            assertEquals(Math.floorDiv(-distance, regionBytes), small - huge);
        }
    }

    private static Set<Integer> pinnedRegions(JsonObject document) {
        Set<Integer> pinned = new TreeSet<>();
        for (JsonElement region : document.getAsJsonArray("regions")) {
            if (region.getAsJsonObject().getAsJsonArray("flags").contains(new JsonPrimitive("pinned"))) {
                pinned.add(region.getAsJsonObject().get("index").getAsInt());
            }
        }
        return pinned;
    }
}
