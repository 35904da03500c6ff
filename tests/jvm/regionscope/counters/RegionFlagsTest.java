package regionscope.counters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Residents;
import regionscope.support.Target;
import regionscope.support.Vm;

/** A region's flags and kind say what is so now, and no more than is known. */
class RegionFlagsTest {
    @Test
    void aPinDoesNotOutlastItsSectionThoughG1sOwnCountDoes() {
        try (Target target = Residents.publishing(Residents.on(new Vm(25, Collector.G1)).agent("scan=off"))) {
            target.ask("deflate");
            assertEquals(List.of(), flagged(fresh(target), "pinned"));
            assertTrue(Residents.at(fresh(target), "jvm.tested").getAsBoolean());
        }
    }

    @Test
    void aPinLastsThroughAScanAndACollectionAndEndsWithItsSection() {
        Launch launch = Launch.of(new Vm(21, Collector.SHENANDOAH), "Sections").agent("scan=off");
        try (Target target = Residents.publishing(launch)) {
            target.ask("hold small");
            assertEquals(1, flagged(target.json("scan", "--max-pause", "60s"), "pinned").size());
            target.diagnose("GC.run");
            assertEquals(1, flagged(fresh(target), "pinned").size());
            target.ask("release");
            assertEquals(List.of(), flagged(fresh(target), "pinned"));
        }
    }

    @Test
    void anEmptySlotOfZgcIsNotCalledFree() {
        try (Target target = Residents.publishing(Residents.on(new Vm(17, Collector.ZGC)).agent("scan=off"))) {
            List<JsonObject> empty = flagged(fresh(target), "unused");
            assertFalse(empty.isEmpty());
            empty.forEach(region -> assertEquals("unknown", region.get("kind").getAsString()));
        }
    }

    /** Any request is answered only after a refresh. */
    private static JsonObject fresh(Target target) {
        target.viewer("attach", "scan=off").ok();
        return target.json("status");
    }

    private static List<JsonObject> flagged(JsonObject document, String flag) {
        List<JsonObject> regions = new ArrayList<>();
        for (JsonElement region : document.getAsJsonArray("regions")) {
            if (region.getAsJsonObject().getAsJsonArray("flags").contains(new JsonPrimitive(flag))) {
                regions.add(region.getAsJsonObject());
            }
        }
        return regions;
    }
}
