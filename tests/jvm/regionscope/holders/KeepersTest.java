package regionscope.holders;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Launch;
import regionscope.support.Vm;

/** Memory is put down to what the user wrote, with sizes that follow from the program's source. */
class KeepersTest {
    private static final int PIECE = (64 << 10) + 16;
    private static final int MIB = 1 << 20;
    /** For the collections around the pieces. */
    private static final int TRIMMINGS = 8000;

    /** In a smaller heap ZGC would collect to warm up, and the entries of an instance that moves are unknown. */
    static Lab start(Vm vm) {
        Lab lab = new Lab(Launch.of(vm, "Keepers").flags("-Xms256m", "-Xmx2g", "-Xcheck:jni").agent("scan=off"));
        lab.connect();
        return lab;
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#covering")
    void aScanAndASurveyNameEachKeeper(Vm vm) {
        try (Lab lab = start(vm)) {
            for (HeapView view : List.of(lab.holders(), lab.surveyWithHolders())) {
                assertThreads(view);
                if (vm.unloadsClasses()) {
                    assertLoaders(view);
                }
                assertInstances(view);
                assertOutside(view, vm.jdk() >= 22);
                assertEquals(30 * PIECE, shared(view, "LISTENERS", "PAINTED", "FOCUSED").get("bytes").getAsLong(), 240);
                assertTrue(view.holder("Keepers.SEEN").get("application").getAsBoolean());
                assertFalse(view.holder("java.lang.Thread.threadLocals").get("application").getAsBoolean());
                assertEquals("[true]", view.holder("Keepers$Topic.waiting").get("path_application").toString());
            }
            lab.configure("application=*$Topic");
            assertFalse(lab.view().holder("Keepers.SEEN").get("application").getAsBoolean());
            assertTrue(lab.view().holder("Keepers$Topic.waiting").get("application").getAsBoolean());
        }
    }

    private static void assertPieces(long pieces, long bytes, HeapView view) {
        assertEquals(pieces * PIECE + TRIMMINGS / 2.0, bytes, TRIMMINGS / 2.0, view::toString);
    }

    private static JsonObject shared(HeapView view, String... fields) {
        Set<String> names = Set.of(fields).stream().map(field -> "Keepers." + field).collect(Collectors.toSet());
        return view.rows("holding.shared").stream().filter(group -> names.equals(group.getAsJsonArray("names").asList()
                .stream().map(name -> name.getAsString()).collect(Collectors.toSet()))).findFirst()
                .orElseThrow(() -> new AssertionError(names + " in " + view.rows("holding.shared")));
    }

    private static void assertThreads(HeapView view) {
        assertPieces(40, view.retained("Keepers.SEEN"), view);
        assertPieces(20, view.retained("Keepers.SCRATCH"), view);
        assertEquals("handler-*", view.holder("Keepers.SEEN").get("pool").getAsString());
        assertPieces(25, view.retained("Keepers.TIMEOUTS"), view);
        JsonObject queue = view.holder("java.util.concurrent.ThreadPoolExecutor.workQueue");
        assertEquals(25, queue.get("entries").getAsLong());
        assertEquals("[\"Keepers.TIMEOUTS\"]", queue.get("path").toString());
    }

    private static void assertLoaders(HeapView view) {
        JsonObject threads = view.holder("threads pool-*-thread-*");
        assertEquals(5, threads.get("loaders").getAsLong(), () -> threads + " in " + view);
        assertEquals(6, threads.get("instances").getAsLong());
        assertEquals("java.lang.Thread.contextClassLoader", threads.get("through").getAsString());
    }

    private static void assertInstances(HeapView view) {
        JsonObject waiting = view.holder("Keepers$Topic.waiting");
        assertEquals(40, waiting.get("instances").getAsLong());
        assertEquals(141, waiting.get("entries").getAsLong());
        assertPieces(100, waiting.get("largest_instance_bytes").getAsLong(), view);
        assertEquals("java.util.concurrent.LinkedBlockingQueue", waiting.get("value_class").getAsString());
        JsonObject second = waiting.getAsJsonArray("largest_instances").get(1).getAsJsonObject();
        assertPieces(3, second.get("retained_bytes").getAsLong(), view);
        assertEquals(3, second.get("entries").getAsLong());
        JsonObject topics = view.holder("Keepers.TOPICS");
        assertEquals(1, topics.get("instances").getAsLong());
        assertEquals(40, topics.get("entries").getAsLong());
        assertEquals(topics.get("retained_bytes"), topics.get("largest_instance_bytes"));
    }

    private static void assertOutside(HeapView view, boolean segments) {
        assertEquals(8 * MIB, shared(view, "FRAMES", "VIEWS").get("native_bytes").getAsLong());
        assertEquals(64 * MIB, view.holder("Keepers.mapped").get("mapped_bytes").getAsLong());
        assertEquals(0, view.holder("Keepers.mapped").get("native_bytes").getAsLong());
        assertEquals(8, view.holder("Keepers.STREAMS").get("deflaters").getAsLong());
        // The JDK's own buffer over its file of modules is not among these.
        assertEquals((segments ? 56 : 8) * MIB, view.number("holding.native_bytes"), MIB / 8.0);
        if (segments) {
            assertEquals(view.holder("Keepers.SEGMENTS"), view.rows("holders").get(0));
            assertEquals(48 * MIB, view.holder("Keepers.SEGMENTS").get("native_bytes").getAsLong());
        }
    }
}
