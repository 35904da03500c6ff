package regionscope.bench.overhead;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import regionscope.support.Build;
import regionscope.support.Command;
import regionscope.support.Target;

/** What a running JVM has used so far. */
final class Usage {
    private Usage() {
    }

    static double cpuSeconds(Target target) {
        return Long.parseLong(Command.run(Build.tool("cpu_time"), target.pid()).ok().strip()) / 1e9;
    }

    /** Of the agent's threads, ended ones too, as the agent publishes it. */
    static double agentCpuSeconds(Target target) {
        return target.json("status").getAsJsonObject("agent").get("cpu_ms").getAsDouble() / 1e3;
    }

    /** Mapped files count, so the agent's code and the mirror do. The counter file is not mapped, and is added. */
    static double residentMib(Target target) {
        try {
            String line = Files.readAllLines(Path.of("/proc/" + target.pid() + "/smaps_rollup")).stream()
                    .filter(text -> text.startsWith("Rss:")).findFirst().orElseThrow();
            String fileKib = Command.run("sh", "-c",
                    "du -ck /dev/null /dev/shm/regionscope-$(id -u)/" + target.pid() + "-* | tail -1").out();
            return (Long.parseLong(line.replaceAll("\\D", "")) + Long.parseLong(fileKib.split("\t")[0])) / 1024.0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
