package regionscope.support;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** The memory table of one viewer document. */
public record Memory(JsonObject table) {
    public static final long MIB = 1 << 20;

    public static Memory in(JsonObject document) {
        return new Memory(document.getAsJsonObject("memory"));
    }

    /** Waits for figures that were taken after now. Something must have moved, or that takes a minute. */
    public static Memory next(Target target) {
        long now = System.currentTimeMillis();
        return Await.until("new figures", () -> in(target.json("status")), seen -> seen.number("timestamp_ms") > now);
    }

    /** The kernel's own sum, by a walk that the agent does not use. A page that is mapped thrice counts once. */
    public static long byKernel(long pid) {
        return kernelFigure(pid, "smaps_rollup", "Pss_Anon:")
                + Math.max(kernelFigure(pid, "smaps_rollup", "Pss_Shmem:"), heapFileBytes(pid))
                + kernelFigure(pid, "smaps_rollup", "Private_Hugetlb:") + kernelFigure(pid, "status", "RssFile:");
    }

    /** JDK 11's ZGC takes the pages of its heap's file from the kernel long before it touches them. */
    private static long heapFileBytes(long pid) {
        return 512 * Command.run("find", "/proc/" + pid + "/fd", "-lname", "/memfd:java_heap*", "-exec", "stat", "-Lc",
                "%b", "{}", "+").out().lines().mapToLong(Long::parseLong).sum();
    }

    private static long kernelFigure(long pid, String file, String key) {
        try {
            return 1024 * Long.parseLong(Files.readAllLines(Path.of("/proc/" + pid, file)).stream()
                    .filter(line -> line.startsWith(key)).findFirst().orElseThrow().split("\\s+")[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long number(String key) {
        return table.get(key).getAsLong();
    }

    /** Resident bytes by name. Every part must be known. */
    public Map<String, Long> parts() {
        Map<String, Long> parts = new LinkedHashMap<>();
        Advice.objects(table.getAsJsonArray("parts")).forEach(
                part -> parts.put(part.get("name").getAsString(), part.get("resident_bytes").getAsLong()));
        return parts;
    }

    public long part(String name) {
        return parts().get(name);
    }

    public long sum() {
        return parts().values().stream().mapToLong(Long::longValue).sum();
    }
}
