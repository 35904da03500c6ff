package regionscope.allocations;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Launch;
import regionscope.support.Residents;
import regionscope.support.Scratch;
import regionscope.support.Soak;
import regionscope.support.Target;
import regionscope.support.Vm;

/**
 * A method may be freed as soon as it has returned. Asked about it later, old updates of the JDK crash, and newer
 * ones have no name for it. {@code ./dev soak old-updates} runs this on old ones.
 */
class RedefinitionTest {
    static Stream<Vm> sampling() {
        return Soak.pick(Stream.of(Vm.DEFAULT).filter(Vm::wanted), Vm.all().filter(vm -> vm.jdk() > 8));
    }

    @ParameterizedTest
    @MethodSource("sampling")
    void framesOfMethodsThatAreGoneKeepTheirNames(Vm vm) throws IOException {
        Launch launch = Launch.of(vm, "Redefining").flags("-javaagent:" + agentJar());
        try (Target target = Residents.publishing(launch.agent("scan=off,sample=off,mirror=off,allocations=on"))) {
            target.ask(Soak.pick("40", "250"));
            target.viewer("attach", "allocations=off").ok();
            JsonArray sites = target.json("status").getAsJsonArray("allocations");
            int arrays = 0;
            for (JsonElement site : sites) {
                JsonArray stack = site.getAsJsonObject().getAsJsonArray("stack");
                stack.forEach(frame -> assertTrue(frame.getAsString().matches("[\\w.$/]+\\.[\\w$<>]+(:\\d+)?"),
                        site::toString));
                arrays += stack.size() == 2 && stack.get(0).getAsString().startsWith("Redefining$Work.allocate")
                        ? 1 : 0;
            }
            assertTrue(arrays > 0, sites::toString);
        }
    }

    private static Path agentJar() throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", "Redefining");
        manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
        Path jar = Scratch.folder().resolve("agent.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return jar;
    }
}
