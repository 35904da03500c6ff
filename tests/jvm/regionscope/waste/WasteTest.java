package regionscope.waste;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.ViewerChecks.lacks;
import static regionscope.support.ViewerChecks.shows;
import static regionscope.support.WasteLab.ROW;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Launch;
import regionscope.support.Soak;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;
import regionscope.support.WasteLab;

/** Waste against its cure: the program applies it, and two exact scans tell what that has freed. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
final class WasteTest {
    private static final int ROWS = 12_000;
    /** What the program's own command can change between two scans. */
    private static final int NOISE = 4096;
    /** Distinct strings are sampled; collections are counted. */
    private static final double STRINGS = 0.1;
    private static final double COLLECTIONS = 0.005;
    private static final String DEDUPLICATE = "-XX:+UseStringDeduplication";

    /** The agent has to watch these for a while, which it does during the other tests. */
    private static Target full;
    private static Target roomy;

    @BeforeAll
    static void startServices() {
        full = words("faulty");
        roomy = words("cured");
    }

    @AfterAll
    static void endServices() {
        try {
            full.close();
        } finally {
            roomy.close();
        }
    }

    static Stream<Arguments> layouts() {
        return Stream.of(Arguments.of(new Vm(8, Collector.PARALLEL), "-XX:+UseCompressedOops"),
                Arguments.of(new Vm(11, Collector.SERIAL), "-XX:-CompactStrings"),
                Arguments.of(Vm.DEFAULT, "-XX:ObjectAlignmentInBytes=16"),
                Arguments.of(new Vm(21, Collector.ZGC_GENERATIONAL), "-XX:+CompactStrings"),
                Arguments.of(new Vm(25, Collector.G1), "-XX:+UseCompactObjectHeaders"));
    }

    private static double tolerance(String field, long bytes) {
        return NOISE + bytes * (WasteLab.DUPLICATES.contains(field) ? STRINGS : COLLECTIONS);
    }

    private static void assertThriftyAreNotListed(HeapView view) {
        for (String field : WasteLab.THRIFTY) {
            assertEquals(List.of(), WasteLab.rows(view, ROW + field));
        }
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void eachRowIsWhatItsCureFrees(Vm vm, String flag) {
        try (Lab lab = WasteLab.start(vm, ROWS, "-Xms256m", flag)) {
            lab.ask("scatter");
            lab.ask("cure interned");
            lab.ask("gc");
            HeapView view = WasteLab.measure(lab);
            assertThriftyAreNotListed(view);
            long before = WasteLab.liveBytes(lab);
            for (String field : WasteLab.WASTEFUL) {
                lab.ask("cure " + field);
                long freed = before - WasteLab.liveBytes(lab);
                before -= freed;
                List<JsonObject> rows = WasteLab.rows(view, ROW + field);
                assertEquals(List.of(WasteLab.DUPLICATES.contains(field) ? "duplicate-strings"
                        : WasteLab.EMPTY.contains(field) ? "empty-collections" : "spare-capacity"),
                        rows.stream().map(row -> row.get("kind").getAsString()).toList(), field);
                assertEquals(freed, WasteLab.bytes(view, ROW + field), tolerance(field, freed), rows::toString);
            }
            assertEquals("java.io.File.path", WasteLab.rows(view, ROW + "files").get(0).get("via").getAsString());
            assertEquals(ROWS, WasteLab.rows(view, ROW + "emptyWrapped").get(0).get("objects").getAsLong());
            assertEquals(ROWS * 3 / 4, WasteLab.rows(view, ROW + "emptyList").get(0).get("objects").getAsLong());
            HeapView cured = WasteLab.measure(lab);
            for (String field : WasteLab.WASTEFUL) {
                assertEquals(List.of(), WasteLab.rows(cured, ROW + field));
            }
        }
    }

    static Stream<Vm> movers() {
        return Soak.pick(Stream.of(Vm.DEFAULT, new Vm(21, Collector.SERIAL), new Vm(21, Collector.SHENANDOAH),
                new Vm(25, Collector.ZGC_GENERATIONAL)), Vm.covering());
    }

    /** With a small eden, collections come in the middle of each survey. */
    @ParameterizedTest
    @MethodSource("movers")
    void whatTheCollectorMovesMeanwhileCountsOnce(Vm vm) {
        try (Lab lab = WasteLab.start(vm, 2 * ROWS, "-Xms400m", "-Xmx400m", "-Xmn12m",
                "-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockExperimentalVMOptions", "-XX:ZCollectionInterval=1",
                "-XX:ShenandoahGuaranteedGCInterval=700")) {
            lab.ask("scatter");
            HeapView atRest = WasteLab.measure(lab);
            lab.ask("churn");
            for (int i = 0; i < 3; i++) {
                HeapView busy = WasteLab.measure(lab);
                assertThriftyAreNotListed(busy);
                for (String field : WasteLab.WASTEFUL) {
                    long expected = WasteLab.bytes(atRest, ROW + field);
                    assertEquals(expected, WasteLab.bytes(busy, ROW + field), tolerance(field, expected), field);
                }
            }
        }
    }

    @Test
    void deduplicationSavesWhatIsSaidOfIt() {
        try (Lab plain = WasteLab.start(Vm.DEFAULT, ROWS);
                Lab sharing = WasteLab.start(Vm.DEFAULT, ROWS, DEDUPLICATE, "-XX:StringDeduplicationAgeThreshold=1");
                Lab unable = WasteLab.start(new Vm(17, Collector.PARALLEL), 1)) {
            long promised = WasteLab.measure(plain).number("waste_survey.deduplication_bytes");
            long without = WasteLab.liveBytes(plain);
            Await.until("the JVM to share the arrays", () -> {
                sharing.ask("gc");
                return Math.abs(without - WasteLab.liveBytes(sharing) - promised) < promised * STRINGS;
            });
            HeapView left = WasteLab.measure(sharing);
            assertFalse(left.has("waste_survey.deduplication_bytes"));
            assertFalse(WasteLab.measure(unable).has("waste_survey.deduplication_bytes"));
            assertThriftyAreNotListed(left);
            long before = WasteLab.liveBytes(sharing);
            sharing.ask("cure few");
            long freed = before - WasteLab.liveBytes(sharing);
            assertEquals(freed, WasteLab.bytes(left, ROW + "few"), tolerance("few", freed));
        }
    }

    @Test
    void theCommandShowsCuresAndNoContents() throws IOException {
        try (Lab lab = WasteLab.start(Vm.DEFAULT, ROWS)) {
            Path file = lab.target.folder().resolve("kept.counters");
            shows(lab.target.viewer("waste", "--last").ok(), "not measured");
            shows(lab.target.viewer("waste", "--top", 20).ok(), "could be saved (estimated", ROW + "few",
                    "duplicate strings", "String.intern()", "trimToSize()", "java.io.File.path", DEDUPLICATE);
            lab.configure("file=" + file);
            Await.until("the file", () -> Files.exists(file) && Viewer.run("waste", file).out().contains(ROW));
            lacks(Files.readString(file, StandardCharsets.ISO_8859_1), "two hundred words", "/var/lib/shop");
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aFullAndSteadyHeapIsMeasuredOnceUnasked() {
        HeapView view = new HeapView(full.awaitStatus("the finding",
                status -> "waste".equals(new HeapView(status).text("verdict.kind"))));
        assertEquals("trouble", view.text("verdict.state"));
        shows(view.text("verdict.summary"), "Column.name", "Column.type", "Column.notes");
        shows(view.text("verdict.action"), "String.intern()", "first entry", DEDUPLICATE);
        long freed = liveBytes(full) - liveBytes(roomy);
        assertEquals(freed, view.number("verdict.evidence.saving_bytes"), freed * 0.02);
        JsonObject pressure = full.awaitStatus("pressure", status -> status.toString().contains("heap-pressure"));
        assertTrue(new HeapView(pressure).rows("advice").stream().anyMatch(finding -> finding.get("action")
                .getAsString().matches("Cure the waste first.*-Xmx.*Column.name.*")), pressure::toString);
        assertEquals(1, new HeapView(full.json("status")).number("waste_survey.number"));
        assertEquals(0, new HeapView(roomy.json("status")).number("waste_survey.number"));
        String answer = full.viewer("why").ok();
        shows(answer, "could be saved", "in empty collections, under cases.Words$Column.notes");
        lacks(answer, "Line ");
    }

    private static long liveBytes(Target target) {
        return new HeapView(target.json("scan", "--max-pause", Lab.ANY_PAUSE)).number("heap.live_bytes");
    }

    private static Target words(String form) {
        Target target = Launch.of(Vm.DEFAULT, "cases.Service", "Words", form)
                .flags("-Xmx224m", "-XX:TieredStopAtLevel=1").agent().start();
        target.expect("ready");
        return target;
    }
}
