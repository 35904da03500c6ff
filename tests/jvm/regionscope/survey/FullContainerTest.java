package regionscope.survey;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import regionscope.support.Await;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Launch;
import regionscope.support.MadeGroup;
import regionscope.support.Residents;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** The agent in a container with little to spare. ./dev bench container has a kernel that enforces the limits. */
class FullContainerTest {
    private static final long MIB = 1 << 20;

    private static Lab startIn(MadeGroup group) {
        Lab lab = new Lab(group.around(Launch.of(Vm.DEFAULT, "HeapLab"))
                .flags("-Xms256m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1").agent("scan=off"));
        lab.connect();
        return lab;
    }

    @ParameterizedTest
    @ValueSource(strings = {"soft", "finalizable", "queues"})
    void itTakesHalfOfWhatIsSpareAtMostAndSaysHowMuch(String kind) throws IOException {
        try (MadeGroup group = new MadeGroup(); Lab lab = startIn(group)) {
            lab.ask("many " + kind + " 1500000");
            lab.ask("gc");
            long live = lab.ask("used");
            group.leave(lab.target, 40 * MIB);
            long pid = lab.target.pid();
            long held = lab.view().number("agent.memory_bytes");
            Files.writeString(Path.of("/proc/" + pid + "/clear_refs"), "5");
            long resident = MadeGroup.statusBytes(pid, "VmRSS");

            HeapView view = lab.surveyWithHolders();
            long taken = MadeGroup.statusBytes(pid, "VmHWM") - resident;
            assertEquals(live, view.real("heap.live_bytes"), 0.03 * live);
            assertTrue(view.retained("HeapLab.KEPT") > live / 5, view::toString);
            assertTrue(taken <= Math.min(20 * MIB, live * 6 / 100 + 8 * MIB), taken + " bytes for " + live);
            assertEquals(taken, view.number("agent.peak_memory_bytes") - held, 8 * MIB);
            lab.eventually(after -> assertTrue(after.number("agent.memory_bytes") < held + 3 * MIB));
        }
    }

    @Test
    void shortOfMemoryItOnlyCountsAndThenOnlySaysWhy() {
        try (MadeGroup group = new MadeGroup(); Lab lab = startIn(group)) {
            lab.ask("many queues 3000000");
            lab.ask("gc");
            group.leave(lab.target, 6 * MIB);
            lab.configure("scan=1s");
            HeapView nothing = lab.await("a reason", view -> view.has("scan_plan.survey_reason"));
            assertTrue(nothing.text("scan_plan.survey_reason").startsWith("marking the heap needs"), nothing::toString);
            assertTrue(!nothing.has("heap.live_bytes") && nothing.has("heap.used_after_collection_bytes"),
                    nothing::toString);

            group.leave(lab.target, nothing.number("agent.memory_bytes") + 16 * MIB);
            HeapView counted = lab.await("live bytes without holders", view -> view.has("heap.live_bytes")
                    && String.valueOf(view.text("scan_plan.survey_reason")).contains("holders"));
            assertFalse(counted.has("holders"), counted::toString);

            group.leave(lab.target, 100 * MIB);
            lab.await("holders", view -> view.has("holders") && !view.has("scan_plan.survey_reason"));
        }
    }

    @ParameterizedTest
    @CsvSource({"11, true", "3, false"})
    void theBlackBoxHasAPlainScanOrElseTheLastFigures(int spareMib, boolean scanned) {
        try (MadeGroup group = new MadeGroup(); Target target = Residents.publishing(group.around(
                Residents.on(Vm.DEFAULT)).flags("-Xms40m", "-Xmx40m", "-XX:+AlwaysPreTouch", "-Xint")
                .agent("file=kept,scan=off"))) {
            HeapView before = new HeapView(target.json("holders", "--now"));
            group.leave(target, before.number("agent.memory_bytes") + spareMib * MIB);
            target.send("leak");
            target.expect("survived");
            target.finish().ok();
            HeapView kept = new HeapView(Viewer.json("status", target.folder().resolve("kept")));
            assertEquals(before.number("holding.timestamp_ms"), kept.number("holding.timestamp_ms"));
            assertEquals(scanned, kept.scanNumber() > before.scanNumber(), kept::toString);
            assertTrue(kept.number(scanned ? "heap.live_bytes" : "heap.used_after_collection_bytes") > 30 * MIB,
                    kept::toString);
            assertTrue(kept.has("out_of_memory.thread") && !kept.rows("classes").isEmpty(), kept::toString);
        }
    }

    /** A slower or busier machine gives the survey less still. */
    @Test
    void aSurveyTakesUnderHalfOfAQuotaAndItsTimeIsCountedAsItGoes() {
        try (MadeGroup group = new MadeGroup(); Lab lab = startIn(group)) {
            lab.ask("service 1000000");
            group.quota(20);
            lab.configure("scan=1s");
            HeapView first = lab.await("a survey", view -> view.text("scan_plan.surveying").equals("true"));
            long start = System.nanoTime();
            double before = lab.view().real("agent.cpu_ms");
            HeapView later = lab.await("its time, before it has ended",
                    view -> view.real("agent.cpu_ms") > before + 60);
            assertTrue(!first.has("holders") && !later.has("holders"), later::toString);
            Await.sleep(2000);
            double taken = lab.view().real("agent.cpu_ms") - before;
            // The first figure may have been a second old.
            assertTrue(taken < 0.1 * ((System.nanoTime() - start) / 1e6 + 1000), taken + " ms");
        }
    }
}
