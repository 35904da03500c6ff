package regionscope.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the tests that run the program Resident share. */
public final class Residents {
    /** All that the program prints if it is given no command. */
    public static final String READY = "ready\n";

    private Residents() {
    }

    public static Launch on(Vm vm) {
        return Launch.of(vm, "Resident");
    }

    public static Target ready(Launch launch) {
        Target target = launch.start();
        target.expect("ready");
        return target;
    }

    /** Also waits for the agent's first counters. */
    public static Target publishing(Launch launch) {
        Target target = ready(launch);
        target.awaitStatus("counters", status -> true);
        return target;
    }

    /** Follows a path such as "jvm.state". */
    public static JsonElement at(JsonObject document, String path) {
        JsonElement element = document;
        for (String key : path.split("\\.")) {
            element = element.getAsJsonObject().get(key);
        }
        return element;
    }

    public static String option(Target target, String key) {
        return at(target.json("status"), "agent.options." + key).getAsString();
    }

    public static long links(JsonObject scanned) {
        for (JsonElement entry : scanned.getAsJsonArray("classes")) {
            if ("Resident$Link".equals(entry.getAsJsonObject().get("name").getAsString())) {
                return entry.getAsJsonObject().get("objects").getAsLong();
            }
        }
        return 0;
    }

    /** The whole path works: a request in, a scan, and its counters out. */
    public static void assertScans(long pid) {
        assertEquals(100_000, links(Viewer.json("scan", pid, "--max-pause", "60s")));
    }

    public static void assertOneLine(String output, String part) {
        assertTrue(output.contains(part) && output.lines().count() == 1, output);
    }

    public static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        }
    }

    /** What the process has open, by the links in /proc. */
    public static List<String> openFiles(long pid) throws IOException {
        List<String> files = new ArrayList<>();
        for (Path link : list(Path.of("/proc/" + pid + "/fd"))) {
            try {
                files.add(Files.readSymbolicLink(link).toString());
            } catch (IOException closedMeanwhile) {
                continue;
            }
        }
        return files;
    }

    public static Path liveFile(long pid, String suffix) throws IOException {
        List<String> found = openFiles(pid).stream().filter(file -> file.endsWith(suffix)).toList();
        assertEquals(1, found.size(), found::toString);
        return Path.of(found.get(0));
    }

    /** The kernel's names of its threads. */
    public static List<String> threads(long pid) throws IOException {
        List<String> names = new ArrayList<>();
        for (Path task : list(Path.of("/proc/" + pid + "/task"))) {
            try {
                names.add(Files.readString(task.resolve("comm")).strip());
            } catch (IOException endedMeanwhile) {
                continue;
            }
        }
        return names;
    }
}
