package regionscope.viewer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.ViewerChecks.shows;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import regionscope.support.Build;
import regionscope.support.Command;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** A counter file and a recording of a leak, from the last agent that had holders but published no verdict. */
final class ReleasedFilesTest {
    private static final Path SAMPLES = Build.SOURCE.resolve("tests/jvm/samples");

    @ParameterizedTest
    @ValueSource(strings = {"holders.counters", "holders.rec"})
    void theyOpenWithTheirFirstFindingAsTheVerdict(String name) {
        Path sample = SAMPLES.resolve(name);
        JsonObject document = Viewer.json("status", sample);
        JsonObject verdict = document.getAsJsonObject("verdict");
        JsonObject first = document.getAsJsonArray("advice").get(0).getAsJsonObject();
        assertEquals("trouble", verdict.get("state").getAsString());
        assertTrue(verdict.get("summary").getAsString().endsWith(first.get("summary").getAsString()));
        assertEquals(first.get("action"), verdict.get("action"));
        assertEquals(256, document.getAsJsonArray("regions").size());
        shows(Viewer.run("holders", sample).ok(), "137 MiB 86% +1.9 MiB/s Leaks$Panel.model",
                "138 MiB 86% Leaks$Bus.listeners and Leaks$Theme.painted together");
        shows(Viewer.run("allocations", sample).ok(), "at Leaks$Panel.<init>:16");
    }

    @Test
    void everyTableThatJstatReadsIsInTheDocument() {
        Path sample = SAMPLES.resolve("holders.counters");
        JsonObject document = Viewer.json("status", sample);
        List<String> tables = Command.run(Vm.DEFAULT.tool("jstat"), "-snap", "file:" + sample).ok().lines()
                .filter(line -> line.startsWith("regionscope.table.")).toList();
        assertEquals(26, tables.size());
        for (String line : tables) {
            String name = line.substring("regionscope.table.".length(), line.indexOf('='));
            JsonElement shown = document.get(name);
            if (shown instanceof JsonObject object) {
                object.remove("age_ms");
                object.remove("observed_state");
            }
            assertEquals(JsonParser.parseString(line.substring(line.indexOf('=') + 2, line.length() - 1)), shown, name);
        }
    }
}
