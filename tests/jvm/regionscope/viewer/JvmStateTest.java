package regionscope.viewer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.ViewerChecks.lacks;
import static regionscope.support.ViewerChecks.shows;
import static regionscope.support.ViewerChecks.subject;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import regionscope.support.Await;
import regionscope.support.MadeCounters;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** What the viewer says has become of the JVM behind a counter file. */
class JvmStateTest {
    private final Path kept = Scratch.folder().resolve("kept.counters");

    @Test
    void keptFileFollowsItsJvmUntilItIsKilled() {
        try (Target target = subject(subject(Vm.DEFAULT).agent("file=" + kept))) {
            Await.until("the file", () -> state(kept).equals("running"));
            JsonObject document = Viewer.json("status", kept);
            JsonObject jvm = document.getAsJsonObject("jvm");
            assertEquals("idle", state(aged(jvm, 20_000)));
            assertEquals("suspended", state(aged(jvm, 3_600_000)));
            assertEquals("ended", state(aged(with(jvm, "start_ticks", "1"), 0)), "its pid is another's now");
            assertEquals("unknown", state(aged(with(jvm, "boot_id", "'another machine'"), 20_000)));
            assertEquals("running", state(aged(with(jvm, "boot_id", "'another machine'"), 0)));
            assertEquals("unknown", state(aged(with(jvm, "start_ticks", "null"), 20_000)), "as release 0.1.0 wrote");

            target.freeze();
            try {
                Await.until("the stop", () -> state(kept).equals("suspended"));
            } finally {
                target.kill();
            }
        }
        assertEquals("ended", state(kept));
        String text = Viewer.run("status", kept).ok();
        assertTrue(text.startsWith("The JVM ended abruptly"), text);
        shows(text, "ended without closing this file");
        assertEquals("failed", Viewer.json("status", kept).getAsJsonObject("verdict").get("state").getAsString());
    }

    @Test
    void jvmThatExitsOnOutOfMemoryHasNotClosedItsFile() {
        try (Target target = subject(subject(Vm.DEFAULT).agent("file=" + kept).flags("-XX:+ExitOnOutOfMemoryError"))) {
            Await.until("the file", () -> Files.exists(kept));
            target.send("leak");
            assertEquals(3, target.waitFor().status());
        }
        assertEquals("ended", state(kept));
        shows(Viewer.run("holders", kept).ok(), "ended without closing this file");
    }

    @Test
    void fileThatWasClosedSaysHow() {
        try (Target target = subject(subject(Vm.DEFAULT).agent("file=" + kept))) {
            Await.until("the file", () -> Files.exists(kept));
            target.viewer("attach", "stop").ok();
            assertEquals("stopped", state(kept));
            target.viewer("attach", "file=" + kept).ok();
            target.finish().ok();
        }
        assertEquals("exited", state(kept));
        lacks(Viewer.run("status", kept).ok(), "abruptly", "without closing");
    }

    @Test
    void onlyAJvmThatRunsIsToldToActOnItsPid() {
        String finding = "{'state':'trouble','summary':'Full.','action':'Ask it.','later_action':'Read the file.'}";
        MadeCounters made = new MadeCounters().table("verdict", finding).table("advice", "[" + finding + "]")
                .set("regionscope.regions.timestamp", System.currentTimeMillis() + 600_000);
        shows(Viewer.run("why", made.table("jvm", "{'state':'running'}").write()).ok(), "Next Ask it.");
        Path dead = made.table("jvm", "{'state':'exited'}").write();
        shows(Viewer.run("why", dead).ok(), "Next Read the file.");
        shows(Viewer.run("advise", dead).ok(), "Action Read the file.");
    }

    private static String state(Path file) {
        return Viewer.json("status", file).getAsJsonObject("jvm").get("observed_state").getAsString();
    }

    private static JsonObject with(JsonObject jvm, String key, String value) {
        JsonObject changed = jvm.deepCopy();
        changed.add(key, JsonParser.parseString(value));
        return changed;
    }

    /** A file of that JVM, last written so long ago. With an age of 0 it is from the future, and stays fresh. */
    private static Path aged(JsonObject jvm, long ageMs) {
        return new MadeCounters().table("jvm", jvm.toString()).table("agent", "{'keep_period_ms':600000}")
                .set("regionscope.regions.timestamp", System.currentTimeMillis() - (ageMs == 0 ? -600_000 : ageMs))
                .write();
    }
}
