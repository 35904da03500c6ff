package regionscope.lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.Residents.at;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Containers;
import regionscope.support.Depth;
import regionscope.support.Launch;
import regionscope.support.Residents;
import regionscope.support.Result;
import regionscope.support.Scratch;
import regionscope.support.Soak;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** The file that file= keeps. */
class BlackBoxTest {
    @Test
    void theLastStateSurvivesAKill() {
        for (int round = 0; round < Soak.pick(2, 100); round++) {
            Launch launch = Residents.on(Vm.DEFAULT).agent("file=%p.counters,interval=1ms");
            try (Target target = Residents.publishing(launch)) {
                target.ask("load");
                Residents.assertScans(target.pid());
                Await.sleep(round * 37 % 1000);
                target.kill();
                JsonObject kept = Viewer.json("status", target.folder().resolve(target.pid() + ".counters"));
                assertEquals(100_000, Residents.links(kept), 500);
            }
        }
    }

    @Test
    void theFileTellsHowTheRunEnded() throws IOException {
        try (Target target = Residents.publishing(Residents.on(Vm.DEFAULT).agent("file=first"))) {
            target.viewer("attach", "stop").ok();
            target.viewer("attach", "file=at-%t-100%%").ok();
            target.finish().ok();
            List<Path> files = Residents.list(target.folder());
            assertEquals(2, files.size(), files::toString);
            assertTrue(files.get(0).toString().matches(".*/at-\\d{4}-\\d\\d-\\d\\d_\\d\\d-\\d\\d-\\d\\d-100%"));
            assertEquals("exited", at(Viewer.json("status", files.get(0)), "jvm.state").getAsString());
            assertEquals("stopped", at(Viewer.json("status", files.get(1)), "jvm.state").getAsString());
        }
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachCollector")
    void theFileExplainsAnOutOfMemoryErrorAfterwards(Vm vm) {
        try (Target target = Residents.publishing(Residents.on(vm).flags("-Xmx40m").agent("file=kept,scan=off"))) {
            target.send("leak");
            target.expect("survived");
            // By now the leak is garbage, and a later state would not show it.
            Residents.assertScans(target.pid());
            assertFalse(at(target.json("status"), "features.file.available").getAsBoolean());
            target.finish().ok();

            JsonObject kept = Viewer.json("status", target.folder().resolve("kept"));
            assertTrue(at(kept, "jvm.out_of_memory").getAsBoolean());
            assertEquals("exited", at(kept, "jvm.observed_state").getAsString());
            assertTrue(at(kept, "verdict.summary").getAsString().startsWith("When last seen: Out of memory"));
            JsonObject largest = kept.getAsJsonArray("classes").get(0).getAsJsonObject();
            assertEquals("[LResident$Leak;", largest.get("name").getAsString());
            assertTrue(largest.get("bytes").getAsLong() > 15 << 20, largest::toString);
            assertEquals("main", at(kept, "out_of_memory.thread").getAsString());
            String stack = at(kept, "out_of_memory.stack").toString();
            assertTrue(stack.matches(".*\"Resident.fill:\\d+\",\"Resident.leak:\\d+\",.*\"Resident.main:\\d+\"]"),
                    stack);
        }
    }

    @Test
    void aRestartSetsTheRecordOfAnErrorAsideAndALoopOfThemKeepsOne() throws IOException {
        Path file = Scratch.folder().resolve("kept");
        Launch launch = Residents.on(Vm.DEFAULT).flags("-Xmx32m").agent("scan=off,file=" + file);
        long failed = 0;
        for (int run = 0; run < 2; run++) {
            try (Target target = Residents.publishing(launch)) {
                target.send("leak");
                target.expect("survived");
                failed = target.pid();
            }
        }
        Path aside = file.resolveSibling("kept.oom");
        Residents.assertOneLine(launch.run().err(), "the earlier record of a full heap is now in " + aside);
        assertEquals("", launch.run().err());
        assertEquals(List.of(file, aside), Residents.list(file.getParent()));
        assertEquals(failed, at(Viewer.json("status", aside), "jvm.pid").getAsLong());
    }

    @ParameterizedTest
    @MethodSource("stopping")
    void aJvmThatExitsOnTheErrorLeavesAFileThatShowsTheFullHeap(Vm vm) {
        Path file = Scratch.folder().resolve("kept");
        // JDK 11's ZGC keeps so much in reserve that the program would not start in less.
        String heap = vm.equals(new Vm(11, Collector.ZGC)) ? "-Xmx256m" : "-Xmx64m";
        Launch launch = Residents.on(vm).flags(heap, "-XX:+ExitOnOutOfMemoryError")
                .agent("scan=off,interval=1h,file=" + file);
        try (Target target = Residents.publishing(launch)) {
            target.send("drip");
            assertEquals(3, target.waitFor().status());
        }
        JsonObject kept = Viewer.json("status", file);
        assertTrue(at(kept, "jvm.heap_nearly_full").getAsBoolean(), kept.get("heap")::toString);
        assertTrue(at(kept, "heap.used_after_collection_bytes").getAsLong() > 32 << 20, kept.get("heap")::toString);
        Residents.assertOneLine(launch.run().err(), "kept.oom");
    }

    static Stream<Vm> stopping() {
        return Depth.FULL ? Vm.all() : Stream.of(Vm.DEFAULT, new Vm(8, Collector.PARALLEL)).filter(Vm::wanted);
    }

    @Test
    void namingAFileAgainCatchesTheNextError() {
        try (Target target = Residents.publishing(Residents.on(Vm.DEFAULT).flags("-Xmx32m").agent("scan=off"))) {
            for (String file : List.of("first", "second")) {
                target.viewer("attach", "file=" + file).ok();
                target.send("leak");
                target.expect("survived");
            }
            target.finish().ok();
            assertEquals(2, at(Viewer.json("status", target.folder().resolve("second")), "scan.number").getAsInt());
            JsonObject first = Viewer.json("status", target.folder().resolve("first"));
            assertEquals("saved", at(first, "jvm.observed_state").getAsString(), "it was not told of the exit");
            assertTrue(at(first, "verdict.summary").getAsString().startsWith("When last seen: Out of memory"));
        }
    }

    @Test
    void withoutAFileTheErrorIsSeenButNothingIsScanned() {
        try (Target target = Residents.publishing(Residents.on(Vm.DEFAULT).flags("-Xmx32m").agent("file=kept"))) {
            target.viewer("attach", "file=none,scan=off").ok();
            target.ask("leak");
            JsonObject status = target.awaitStatus("the error", now -> at(now, "jvm.out_of_memory").getAsBoolean());
            assertNotEquals("exact", at(status, "heap.live_quality").getAsString());
            assertEquals(new Result(0, "ready\nsurvived\n", ""), target.finish());
        }
    }

    @Test
    void neitherALinkNorAnotherFileIsOverwritten() throws IOException {
        Path precious = Files.writeString(Scratch.folder().resolve("precious"), "data");
        Path link = Files.createSymbolicLink(precious.resolveSibling("link"), precious);
        assertRefused(precious, "it exists, and is not a counter file");
        assertRefused(link, "it is a symbolic link");
        assertRefused(precious.getParent(), "it is not a regular file");
        assertEquals("data", Files.readString(link));
        assertEquals(List.of(link, precious), Residents.list(precious.getParent()));
    }

    @Test
    void aFullDiskIsNamedAndLeftClean() throws IOException {
        Path disk = Scratch.folder();
        Launch launch = Residents.on(Vm.DEFAULT).agent("file=" + disk + "/kept")
                .wrapper(Containers.mounting("mount -t tmpfs -o size=4k none " + disk));
        try (Target target = Residents.publishing(launch)) {
            Residents.assertScans(target.pid());
            assertTrue(at(target.json("status"), "features.file.reason").getAsString().contains("No space left"));
            target.viewer("attach", "stop").ok();
            assertEquals(List.of(), Residents.list(Path.of("/proc/" + target.pid() + "/root" + disk)));
            Residents.assertOneLine(target.finish().err(), "No space left on device");
        }
    }

    private static void assertRefused(Path file, String cause) {
        assertEquals(new Result(0, Residents.READY, "regionscope: cannot write " + file + ": " + cause + "\n"),
                Residents.on(Vm.DEFAULT).agent("file=" + file).run());
    }
}
