package regionscope.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.Memory.MIB;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import regionscope.support.Advice;
import regionscope.support.Await;
import regionscope.support.Containers;
import regionscope.support.Launch;
import regionscope.support.Memory;
import regionscope.support.Residents;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** The control groups here are made-up files. {@code ./dev bench memory kill} has real ones, in an emulated guest. */
final class ContainerLimitTest {
    private static final String KIND = "container-limit";

    private final Path groups = Scratch.folder();

    private void write(String file, long mib) throws IOException {
        Files.writeString(groups.resolve(file), String.valueOf(mib * MIB));
    }

    private Launch contained(String heap) {
        return Launch.of(Vm.DEFAULT, "Planting").flags(heap, "-XX:-UseContainerSupport").wrapper(Containers.mounting(
                "ln -sfn . " + groups + "/memory; mount --bind " + groups + " /sys/fs/cgroup"));
    }

    private static JsonObject figures(Target target) {
        target.expect("ready");
        return Await.until("figures", () -> target.json("memory"), seen -> Memory.in(seen).sum() > 0);
    }

    @ParameterizedTest
    @CsvSource({"memory.max, memory.current, inactive_file",
        "memory.limit_in_bytes, memory.usage_in_bytes, total_inactive_file"})
    void aHeapThatCannotFitIsFoundBeforeItIsTouched(String limit, String usage, String cache) throws IOException {
        write(limit, 1000);
        write(usage, 560);
        Files.writeString(groups.resolve("memory.stat"), cache + " " + 500 * MIB + "\n");
        String flag;
        try (Target target = contained("-Xmx900m").agent().start()) {
            Advice advice = new Advice(figures(target));
            assertEquals(1000 * MIB, Memory.in(advice.document()).number("limit_bytes"));
            assertEquals(60 * MIB, Memory.in(advice.document()).number("container_used_bytes"));
            assertEquals(KIND, advice.document().getAsJsonObject("verdict").get("kind").getAsString());
            flag = "-Xmx" + advice.evidence(KIND, "advised_heap_bytes").getAsLong() / MIB + "m";
            assertTrue(advice.text(KIND, "action").contains(flag), advice::toString);
        }
        try (Target target = contained(flag).agent().start()) {
            assertFalse(new Advice(figures(target)).has(KIND), flag);
        }
    }

    @Test
    void aJvmThatIsKilledLeavesThePartThatGrew() throws IOException {
        write("memory.max", 400);
        write("memory.current", 60);
        Path file = Scratch.folder().resolve("app.counters");
        Launch launch = contained("-Xmx64m").agent("scan=off,file=" + file);
        try (Target target = launch.start()) {
            figures(target);
            write("memory.current", 340);
            target.ask("malloc 80");
            Await.until("a copy of the nearly full container", () -> Memory.in(Viewer.json("memory", file)),
                    kept -> kept.part("malloc") > 80 * MIB && kept.number("container_used_bytes") == 340 * MIB);
            target.kill();
        }
        write("memory.current", 60);
        try (Target restarted = launch.start()) {
            figures(restarted);
            Path aside = Path.of(file + ".oom");
            JsonObject record =
                    Await.until("the record to be set aside", () -> Viewer.json("memory", aside), any -> true);
            assertTrue(Residents.at(record, "jvm.container_nearly_full").getAsBoolean());
            assertTrue(Memory.in(record).part("malloc") > 80 * MIB);
        }
    }
}
