package regionscope.holders;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Collector;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Result;
import regionscope.support.Vm;

/** Which instance of a holder has the memory, and which line allocated it. */
class WhichOneTest {
    static Stream<Vm> bothKindsOfString() {
        return Stream.of(new Vm(8, Collector.PARALLEL), new Vm(25, Collector.ZGC_GENERATIONAL)).filter(Vm::wanted);
    }

    static Stream<Vm> sampling() {
        return Stream.of(Vm.DEFAULT, new Vm(25, Collector.ZGC_GENERATIONAL)).filter(Vm::wanted);
    }

    @ParameterizedTest
    @MethodSource("bothKindsOfString")
    void contentsGoToWhoeverAsksAndNowhereElse(Vm vm) throws IOException {
        try (Lab lab = KeepersTest.start(vm)) {
            Path folder = lab.target.folder();
            lab.configure("file=" + folder.resolve("box.counters") + ",log=" + folder.resolve("agent.log"));
            String plain = lab.target.viewer("holders", "--now", "--instances", " topic.waiting").ok();
            assertTrue(plain.contains("40 instances") && plain.contains("71%") && !plain.contains("secret"), plain);

            String[] reveal = {"--now", "--instances", "Keepers$Topic.waiting", "--reveal"};
            JsonObject largest = new HeapView(lab.target.json("holders", (Object[]) reveal))
                    .rows("instances.largest").get(0);
            assertEquals("secret-key-7", largest.get("key").getAsString());
            assertEquals("secret-title-7", largest.getAsJsonObject("strings").get("title").getAsString());
            assertEquals("secret-address-\u00e9\u20ac\u001b[1m7",
                    largest.getAsJsonObject("strings").get("address.name").getAsString());
            String shown = lab.target.viewer("holders", (Object[]) reveal).ok();
            assertTrue(shown.contains("secret-key-7") && !shown.contains("\u001b"), shown);

            lab.target.viewer("record", "--duration", "1s", "-o", folder.resolve("after.rec")).ok();
            lab.target.viewer("report", "-o", folder.resolve("after.html")).ok();
            assertFalse(lab.view().json.toString().contains("secret-"));
            assertNoSecretIn(folder, Path.of("/proc/" + lab.target.process().pid() + "/fd"));
            Result unknown = lab.target.viewer("holders", "--instances", "Topic.missing");
            assertTrue(unknown.status() != 0 && unknown.err().contains("no holder has the name"), unknown::toString);
        }
    }

    /** The second has the counters and the control file. */
    private static void assertNoSecretIn(Path folder, Path descriptors) throws IOException {
        var files = new ArrayList<>(List.of(folder.resolve("box.counters"), folder.resolve("after.rec"),
                folder.resolve("after.html"), folder.resolve("agent.log")));
        files.removeIf(file -> file.endsWith("agent.log") && !Files.exists(file));
        int written = files.size();
        try (Stream<Path> links = Files.list(descriptors)) {
            for (Path link : links.toList()) {
                if (Files.isRegularFile(link) && Files.readSymbolicLink(link).toString().contains("regionscope-")) {
                    files.add(link);
                }
            }
        }
        assertTrue(files.size() >= written + 2, files::toString);
        for (Path file : files) {
            assertFalse(Files.readString(file, StandardCharsets.ISO_8859_1).contains("secret-"), file::toString);
        }
    }

    @ParameterizedTest
    @MethodSource("sampling")
    void ofTwoEqualLinesTheOneWhoseObjectsStayIsNamed(Vm vm) {
        try (Lab lab = KeepersTest.start(vm)) {
            lab.configure("scan=auto");
            lab.target.send("g");
            String shown = lab.target.viewer("allocations", "--retained", "--duration", "2s").ok();
            assertTrue(shown.contains("Keepers.GROWING") && shown.contains("at Keepers.load:")
                    && !shown.contains("render"), shown);
            for (HeapView view : List.of(lab.view(), lab.holders())) {
                JsonObject site = view.holder("Keepers.GROWING").getAsJsonArray("sites").get(0).getAsJsonObject();
                assertEquals("[B", site.get("class").getAsString());
                assertTrue(site.getAsJsonArray("stack").get(0).getAsString().startsWith("Keepers.load:"),
                        site::toString);
                assertEquals(0, view.holder("Keepers.TOPICS").getAsJsonArray("sites").size());
            }
        }
    }
}
