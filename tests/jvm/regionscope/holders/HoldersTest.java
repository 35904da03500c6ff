package regionscope.holders;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Collector;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.LabSetup;
import regionscope.support.Vm;

/** Each kind of holder, with sizes that follow from the program's source. */
class HoldersTest {
    private static final int PIECE = (64 << 10) + 16;
    /** For the lists and maps around the pieces, and what the JDK itself holds in the same way. */
    private static final int TRIMMINGS = 40_000;

    static Stream<LabSetup> setups() {
        return Stream.concat(Vm.covering().map(LabSetup::of),
                Stream.of(LabSetup.of(25, Collector.G1, "-XX:+UseCompactObjectHeaders").attached())
                        .filter(setup -> setup.vm().wanted()));
    }

    @ParameterizedTest
    @MethodSource("setups")
    void aScanAndASurveyNameEachKind(LabSetup setup) {
        // In a smaller heap ZGC would collect to warm up, and a stale word of a stack could then lead anywhere.
        try (Lab lab = Lab.launch(setup, "scan=off", "-Xms256m", "-Xmx2g", "-XX:SoftRefLRUPolicyMSPerMB=100000")) {
            lab.connect();
            lab.ask("plant firm");
            lab.ask("gc");
            lab.ask("plant soft");
            lab.eventually(view -> assertEachKind(lab.holders(), "exact", setup.vm()));
            assertEachKind(lab.surveyWithHolders(), "estimated", setup.vm());
        }
    }

    private static void assertEachKind(HeapView view, String quality, Vm vm) {
        assertEquals(quality, view.text("holders_quality"), view::toString);
        assertPieces(view, "LabHolders.carts", "static", 160);
        assertPieces(view, "LabHolders$Cart.lines", "field", 160);
        assertPieces(view, "java.lang.Thread.threadLocals", "field", 40);
        assertPieces(view, "stack of worker-*", "stack", 24);
        assertPieces(view, "JNI global references", "jni", 30);
        assertPieces(view, "LabHolders.PAGES", "static", 50);
        // The finalizer's thread has one of the 21 on its stack.
        assertPieces(view, "finalizer queue", "finalizer", 20);
        assertEquals("soft", view.holder("soft references").get("kind").getAsString());
        assertEquals(view.retained("soft references"), view.number("heap.soft_bytes"), TRIMMINGS, view::toString);
        assertTrue(view.number("heap.soft_bytes") >= 50 * PIECE, view::toString);

        JsonObject lines = view.holder("LabHolders$Cart.lines");
        assertEquals("LabHolders.carts", lines.get("within").getAsString());
        assertEquals("[\"LabHolders.carts\"]", lines.get("path").toString());
        assertEquals("[B", lines.getAsJsonArray("classes").get(0).getAsJsonObject().get("name").getAsString());
        long inItsRegions = 0;
        for (JsonElement region : lines.getAsJsonArray("regions")) {
            inItsRegions += view.regions.get(region.getAsInt()).used();
        }
        assertTrue(inItsRegions >= 160 * PIECE, view::toString);

        assertShared(view);
        assertLoaders(view, vm);
        assertEquals(5 << 20, view.holder("LabHolders.BUFFERS").get("native_bytes").getAsLong());
        assertFalse(view.json.toString().contains("secret-key"), "no object's contents are published");
        for (JsonObject holder : view.rows("holders")) {
            String name = holder.get("name").getAsString();
            assertFalse(holder.get("kind").getAsString().equals("field")
                    && name.matches("java\\.(util\\.(Hash|ArrayList|concurrent\\.Conc)|lang\\.String).*"), name);
        }
    }

    private static void assertPieces(HeapView view, String name, String kind, int pieces) {
        assertEquals(pieces * PIECE + TRIMMINGS / 2.0, view.retained(name), TRIMMINGS / 2.0 + 8 * pieces,
                () -> name + " in " + view);
        assertEquals(kind, view.holder(name).get("kind").getAsString());
    }

    private static void assertShared(HeapView view) {
        assertNull(view.holder("LabHolders.byId"));
        assertNull(view.holder("LabHolders.byName"));
        JsonObject shared = view.rows("holding.shared").get(0);
        assertEquals(Set.of("LabHolders.byId", "LabHolders.byName"), Set.of(shared.getAsJsonArray("names").get(0)
                .getAsString(), shared.getAsJsonArray("names").get(1).getAsString()));
        assertEquals(60 * PIECE, shared.get("bytes").getAsLong(), 8 * 60);
        assertTrue(view.number("holding.unheld_bytes") >= 60 * PIECE, view::toString);
    }

    private static void assertLoaders(HeapView view, Vm vm) {
        JsonObject parts = view.holder("LabLoaders$Plugin.parts");
        assertEquals(6 * 20_001, parts.get("retained_objects").getAsLong());
        if (vm.unloadsClasses()) {
            assertEquals("LabHolders.PLUGINS", parts.get("within").getAsString(), view::toString);
            assertEquals(6, view.holder("LabHolders.PLUGINS").get("loaders").getAsLong());
        } else {
            assertTrue(parts.get("within").isJsonNull(), view::toString);
            assertNull(view.holder("LabHolders.PLUGINS"));
        }
        List<JsonObject> rows = view.rows("classes").stream()
                .filter(row -> row.get("name").getAsString().equals("LabLoaders$Part")).toList();
        assertEquals(1, rows.size());
        assertEquals(6, rows.get(0).get("loaders").getAsLong());
        assertEquals(6 * 20_000, rows.get(0).get("objects").getAsLong());
    }

    @Test
    void aChainOfTenThousandLoadersIsFollowedToItsEnd() {
        try (Lab lab = Lab.start(Vm.DEFAULT, "scan=off")) {
            lab.ask("loader-chain 10000");
            for (HeapView view : List.of(lab.holders(), lab.surveyWithHolders())) {
                assertEquals(10_000, view.objects("LabClasses$Copy00000"));
                assertEquals(10_000, view.holder("HeapLab.KEPT").get("loaders").getAsLong());
            }
        }
    }
}
