package regionscope.viewer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static regionscope.support.ViewerChecks.refused;
import static regionscope.support.ViewerChecks.shows;
import static regionscope.support.ViewerChecks.subject;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.sun.jdi.Bootstrap;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.AttachingConnector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Child;
import regionscope.support.Collector;
import regionscope.support.Command;
import regionscope.support.Result;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** Finding JVMs, loading the agent into them, and talking to it. */
class ViewerAttachTest {
    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachJdk")
    void loadsChangesAndStops(Vm vm) {
        try (Target target = subject(subject(vm).flags("-XX:-UsePerfData"))) {
            refused(target.viewer("status"), 1, "does not run the agent", "regionscope attach " + target.pid());
            refused(target.viewer("attach", "stop"), 1, "does not run the agent");
            refused(target.viewer("attach", "interval=soon"), 1, "interval", "soon");
            shows(target.viewer("attach", "help").ok(), "threads", "interval");
            assertFalse(listed(target.pid()).get("agent").getAsBoolean());

            target.viewer("attach", "threads=main", "scan=off").ok();
            assertEquals("main", option(target, "threads"));
            JsonObject listed = listed(target.pid());
            assertTrue(listed.get("agent").getAsBoolean());
            assertEquals("ViewerSubject", listed.get("main").getAsString());
            assertEquals(target.json("status").getAsJsonObject("jvm").get("version"), listed.get("version"));

            refused(target.viewer("attach", "threads=other,colour=red"), 1, "colour");
            assertEquals("main", option(target, "threads"));
            target.viewer("attach", "threads=café *").ok();
            assertEquals("café *", option(target, "threads"));
            assertEquals("off", option(target, "scan"));

            target.viewer("attach", "stop").ok();
            Await.until("the agent's end", () -> !listed(target.pid()).get("agent").getAsBoolean());
            assertEquals("ready\n", target.finish().ok());
        }
    }

    @Test
    void viewersAtOnceEachGetTheirOwnAnswer() {
        try (Target target = subject(subject(Vm.DEFAULT).agent())) {
            target.awaitStatus("the agent", document -> true);
            List<CompletableFuture<Void>> calls = new ArrayList<>();
            for (int i = 0; i < 8; i++) {
                String key = "wrong" + i;
                boolean ownProcess = i % 4 == 0;
                Object[] words = {"attach", target.pid(), key + "=1"};
                calls.add(CompletableFuture.runAsync(
                        () -> refused(ownProcess ? Viewer.launch(words) : Viewer.run(words), 1, key),
                        task -> new Thread(task).start()));
            }
            calls.forEach(CompletableFuture::join);
        }
    }

    @Test
    void processThatIsNoJvmIsNeverSignalled() {
        try (Child sleeper = new Child(new ProcessBuilder("cat"))) {
            for (String command : List.of("attach", "status", "scan", "hot", "advise")) {
                refused(Viewer.run(command, sleeper.pid()), 1, "process " + sleeper.pid() + " (cat) is not a JVM");
            }
            assertEquals("still here", sleeper.ask("still here"));
            sleeper.finish().ok();
            refused(Viewer.run("attach", sleeper.pid()), 1, "there is no process " + sleeper.pid());
        }
    }

    /** Such a JVM opens its socket at start-up. Once a cleaner has deleted that, only a fatal signal is left. */
    @Test
    void jvmWithXrsIsNeverSignalled() throws IOException {
        try (Target target = subject(subject(Vm.DEFAULT).flags("-Xrs"))) {
            Path socket = Path.of("/tmp/.java_pid" + target.pid());
            Await.until("its socket", () -> Files.exists(socket));
            target.viewer("attach").ok();
            target.viewer("attach", "stop").ok();
            Await.until("the agent's end", () -> target.viewer("status").status() != 0);
            Files.delete(socket);
            refused(target.viewer("attach"), 1, "-Xrs", "would kill it", "-agentpath");
            assertEquals("pong", target.ask("ping"));
        }
    }

    @Test
    void jvmThatForbidsAttachIsToldApart() {
        try (Target target = subject(subject(Vm.DEFAULT).flags("-XX:+DisableAttachMechanism"))) {
            refused(target.viewer("attach"), 1, "DisableAttachMechanism");
            assertEquals("ready\n", target.finish().ok());
        }
        try (Target target = subject(subject(new Vm(25, Collector.G1)).flags("-XX:-EnableDynamicAgentLoading"))) {
            refused(target.viewer("attach"), 1, "EnableDynamicAgentLoading", "-agentpath");
        }
    }

    @Test
    void threadIdAndSuspendedJvmAreExplained() throws IOException {
        try (Target target = subject(subject(Vm.DEFAULT).agent());
                Stream<Path> tasks = Files.list(Path.of("/proc/" + target.pid() + "/task"))) {
            String tid = tasks.map(task -> task.getFileName().toString()).filter(id -> !id.equals("" + target.pid()))
                    .findFirst().orElseThrow();
            refused(Viewer.run("attach", tid), 1, "thread of process " + target.pid());
            target.awaitStatus("the agent", document -> true);
            target.freeze();
            try {
                Await.until("the stop", () -> Files.readString(Path.of("/proc/" + target.pid() + "/stat"))
                        .contains(") T"));
                refused(target.viewer("scan"), 1, "suspended");
            } finally {
                target.thaw();
            }
        }
    }

    @Test
    void jvmWithNoDescriptorToSpareIsToldApart() {
        try (Target target = subject(subject(Vm.DEFAULT).wrapper("prlimit", "--nofile=64"))) {
            target.ask("descriptors");
            for (String command : List.of("status", "attach")) {
                refused(target.viewer(command), 1, "no file descriptor to spare (64 of 64", "prlimit");
            }
            assertEquals("ready\npong\n", target.finish().ok());
        }
    }

    /** Either the agent goes on, or the viewer says why not. After its patience of a minute it has other words. */
    @Test
    void threadsThatADebuggerHasSuspendedAreExplained() throws Exception {
        try (Target target = subject(subject(Vm.DEFAULT).agent()
                .flags("-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0"))) {
            target.awaitStatus("the agent", document -> true);
            AttachingConnector connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                    .filter(candidate -> candidate.name().endsWith("SocketAttach")).findAny().orElseThrow();
            var arguments = connector.defaultArguments();
            arguments.get("hostname").setValue("127.0.0.1");
            arguments.get("port").setValue(target.stdout().replaceFirst("(?s).*address: (\\d+).*", "$1"));
            VirtualMachine debugged = connector.attach(arguments);
            debugged.suspend();
            Result result = target.viewer("scan");
            debugged.dispose();
            if (result.status() != 0) {
                refused(result, 1, "suspended, as by a debugger");
            }
            target.viewer("scan").ok();
        }
    }

    @Test
    void agentIsPickedByTheArchitectureOfTheJvm() throws IOException {
        Path home = Scratch.folder();
        Command.run("cp", "-r", Build.DIR.resolve("bin"), Build.DIR.resolve("share"), home).ok();
        byte[] foreign = Arrays.copyOf(Files.readAllBytes(Build.AGENT), 64);
        String own = foreign[18] == 62 ? "x86_64" : "aarch64";
        foreign[18] = (byte) (foreign[18] == 62 ? 183 : 62);
        Files.write(Files.createDirectory(home.resolve("lib")).resolve("libregionscope.so"), foreign);
        try (Target target = subject(subject(Vm.DEFAULT))) {
            refused(Command.run(home.resolve("bin/regionscope"), "attach", target.pid()), 1, "is built for " + own,
                    "linux-" + own);
            Command.run("cp", "-r", Build.AGENT.getParent(), home.resolve("lib/" + own)).ok();
            Command.run(home.resolve("bin/regionscope"), "attach", target.pid()).ok();
            shows(Files.readString(Path.of("/proc/" + target.pid() + "/maps")),
                    home + "/lib/" + own + "/libregionscope");
        }
    }

    /** The JVM is pid 1 of the inner of two pid namespaces, with its own /tmp and /dev/shm, and no agent in sight. */
    @Test
    void outerPidWorksForNestedNamespaces() throws IOException {
        List<String> unshare = List.of("unshare", "--pid", "--fork", "--mount-proc", "--kill-child");
        assumeTrue(Command.run("sh", "-c", String.join(" ", unshare) + " true").status() == 0,
                "this user cannot make namespaces");
        String inside = "mount -t tmpfs none /dev/shm && mount -t tmpfs none " + Build.AGENT.getParent()
                + " && cp " + Build.DIR.resolve("tests/programs.jar") + " /dev/shm && mount -t tmpfs none /tmp"
                + " && cd / && exec \"$0\" -Xmx64m -cp /dev/shm/programs.jar ViewerSubject";
        List<String> command = new ArrayList<>(unshare);
        command.addAll(unshare);
        command.addAll(List.of("sh", "-c", inside, Vm.DEFAULT.tool("java")));
        try (Child container = new Child(new ProcessBuilder(command))) {
            container.expect("ready");
            long pid = container.process().descendants()
                    .filter(process -> process.children().count() == 0).findAny().orElseThrow().pid();
            refused(Viewer.run("attach", pid, "scan=never"), 1, "scan", "never");
            Viewer.run("attach", pid, "threads=order-*+evil*").ok();
            assertTrue(listed(pid).get("agent").getAsBoolean());
            JsonObject scan = Viewer.json("scan", pid);
            assertTrue(scan.getAsJsonObject("heap").get("live_bytes").getAsLong() > 2_000_000);
            container.ask("busy");
            Await.until("decoded samples", () ->
                    Viewer.json("hot", pid).getAsJsonObject("sampling").get("heap_samples").getAsLong() > 0);
            assertEquals(pid, scan.getAsJsonObject("jvm").get("pid").getAsLong());
            assertEquals(1, scan.getAsJsonObject("jvm").get("namespace_pid").getAsLong());
            try (Stream<Path> left = Files.list(Path.of("/proc/" + pid + "/root/tmp"))) {
                assertEquals(List.of(), left.filter(file -> file.toString().contains("attach")).toList());
            }
            container.finish().ok();
        }
    }

    @Test
    void rootAttachesToAnotherUsersJvm() {
        assumeTrue("root".equals(System.getProperty("user.name")), "only root can be another user");
        Path jar = Scratch.folder().resolve("programs.jar");
        Command.run("install", "-m644", Build.DIR.resolve("tests/programs.jar"), jar).ok();
        try (Child jvm = new Child(new ProcessBuilder("setpriv", "--reuid=54321", "--regid=54321", "--clear-groups",
                Vm.DEFAULT.tool("java"), "-Xmx64m", "-XX:-UsePerfData", "-cp", jar.toString(), "ViewerSubject"))) {
            jvm.expect("ready");
            refused(Viewer.run("attach", jvm.pid(), "pins=maybe"), 1, "pins", "maybe");
            Viewer.run("attach", jvm.pid()).ok();
            assertEquals("54321", listed(jvm.pid()).get("user").getAsString());
            assertFalse(Viewer.json("status", jvm.pid()).getAsJsonArray("regions").isEmpty());
        }
    }

    private static String option(Target target, String key) {
        return target.json("status").getAsJsonObject("agent").getAsJsonObject("options").get(key).getAsString();
    }

    private static JsonObject listed(long pid) {
        return Viewer.json("list").getAsJsonArray("jvms").asList().stream().map(JsonElement::getAsJsonObject)
                .filter(jvm -> jvm.get("pid").getAsLong() == pid).findAny().orElseThrow();
    }
}
