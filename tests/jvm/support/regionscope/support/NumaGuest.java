package regionscope.support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A shell in an emulated machine with several NUMA nodes, which runs one JVM at a time. */
public final class NumaGuest implements AutoCloseable {
    /** Emulation is slow, and slower still beside other work. */
    public static final Duration PATIENCE = Await.DEADLINE.multipliedBy(4);

    private static final String END = "end-of-answer ";

    private final Path shared = Scratch.folder();
    private final Child shell;
    private int requests;

    public NumaGuest(int nodes) {
        shell = new Child(new ProcessBuilder(Build.SOURCE.resolve("tests/numa-guest").toString(),
                "--nodes", String.valueOf(nodes), "--memory", "1536", "--timeout", "1800", "--share", shared.toString(),
                "--", "bash", "-c",
                "echo ready; while IFS= read -r line; do eval \"$line\"; echo " + END + "$?; done"));
        shell.patience(PATIENCE);
        shell.expect("ready");
    }

    /** Runs a line of bash, which must succeed, and returns what it prints. */
    public List<String> run(String command) {
        shell.send(command);
        List<String> lines = new ArrayList<>();
        String line = shell.readLine();
        for (; !line.startsWith(END); line = shell.readLine()) {
            lines.add(line);
        }
        assertEquals(END + 0, line, () -> command + " failed in " + shell);
        return lines;
    }

    /** Starts a JVM, whose pid is $JVM_PID from then on. */
    public void start(Launch launch) {
        run("coproc JVM { exec " + launch.flags("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xshare:auto").command()
                .stream().map(word -> "'" + word + "'").collect(Collectors.joining(" "))
                + "; }; exec 7<&${JVM[0]} 8>&${JVM[1]}");
    }

    public void send(String line) {
        run("echo " + line + " >&8");
    }

    /** The rest of the JVM's next line, which must start with the prefix. */
    public String expect(String prefix) {
        String line = run("read -r answer <&7 && echo \"$answer\"").get(0);
        assertEquals(prefix, line.split(" ")[0], line);
        return line.substring(prefix.length()).strip();
    }

    /** Changes the agent's options through its control file, since a viewer would take long to start. */
    public void request(String options) {
        String id = Integer.toHexString(++requests);
        String answer = run("exec 6<>$(echo /dev/shm/regionscope-0/$JVM_PID-*.control); : >/dev/fd/6; echo 'request "
                + id + " " + options + "' >&6; until read -r answer </dev/fd/6; [[ $answer == [oe]* ]]; do sleep 0.1; "
                + "done; echo \"$answer\"").get(0);
        assertEquals("ok " + id, answer.strip().replaceFirst("^(ok \\w+).*", "$1"));
    }

    /** Reads a copy of the counter file with the viewer outside. It throws if the copy is torn. */
    public JsonObject status() {
        Path copy = shared.resolve("copy.counters");
        run("cat /dev/shm/regionscope-0/$JVM_PID-*.counters >'" + copy + "'");
        return Viewer.json("status", copy);
    }

    public Advice advice() {
        return new Advice(status());
    }

    @Override
    public void close() {
        shell.close();
    }
}
