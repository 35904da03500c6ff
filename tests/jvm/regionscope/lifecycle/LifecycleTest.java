package regionscope.lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Launch;
import regionscope.support.Residents;
import regionscope.support.Result;
import regionscope.support.Scratch;
import regionscope.support.Soak;
import regionscope.support.Target;
import regionscope.support.Vm;

/** Starting, stopping and exiting leave nothing behind and harm nothing. */
class LifecycleTest {
    private static final String EVERYTHING = "interval=1ms,allocations=on,natives=java.util.zip.*,file=kept";

    @Test
    void cyclesOfAttachAndStopLeakNothing() throws IOException {
        // The JVM's own memory is kept still: a heap that is all resident, and no compiler.
        Launch launch = Residents.on(Vm.DEFAULT).flags("-Xms32m", "-Xmx32m", "-XX:+AlwaysPreTouch", "-Xint",
                "-XX:-UseDynamicNumberOfGCThreads");
        // Each new thread would take the next of malloc's arenas, and each arena keeps some freed memory.
        launch.env("MALLOC_ARENA_MAX", "1");
        try (Target target = Residents.ready(launch)) {
            cycle(target, Soak.pick(5, 50));
            long memory = residentKib(target);
            List<String> files = Residents.openFiles(target.pid());
            List<String> threads = Residents.threads(target.pid());
            int references = globalReferences(target);

            cycle(target, Soak.pick(25, 1000));
            assertEquals(files, Residents.openFiles(target.pid()));
            assertEquals(threads, Residents.threads(target.pid()));
            assertEquals("", Files.readString(Path.of("/proc/" + target.pid() + "/timers")));
            long growth = residentKib(target) - memory;
            assertTrue(growth < 2048, growth + " KiB more");
            assertEquals(references, globalReferences(target));
            assertEquals(new Result(0, Residents.READY, ""), target.finish());
        }
    }

    @Test
    void stoppingUnderLoadIsSafe() {
        try (Target target = Residents.ready(Residents.on(Vm.DEFAULT).flags("-Xcheck:jni"))) {
            target.ask("load");
            for (int round = 0; round < Soak.pick(8, 300); round++) {
                target.viewer("attach", EVERYTHING + ",scan=1ms,pause=" + (round % 2 == 0 ? "0" : "1s")).ok();
                target.viewer("attach", "stop").ok();
            }
            assertEquals(new Result(0, "ready\ndone\n", ""), target.finish());
        }
    }

    @Test
    void exitsUnderLoadKeepTheirStatus() throws IOException {
        List<Vm> vms = Vm.covering().toList();
        Path live = Path.of("/dev/shm/regionscope-" + Files.getAttribute(Scratch.folder(), "unix:uid"));
        Random random = new Random(13);
        for (int round = 0; round < Soak.pick(18, 1000); round++) {
            Vm vm = vms.get(round / 3 % vms.size());
            String scans = ",scan=1ms,pause=" + (random.nextBoolean() ? "0" : "1s");
            try (Target target = Residents.ready(Residents.on(vm).agent(EVERYTHING + scans))) {
                target.ask("load");
                Await.sleep(random.nextInt(200));
                Result expected = new Result(round % 3 == 2 ? 143 : 7, "ready\ndone\n", "");
                assertEquals(expected, end(target, round % 3), vm::toString);
                assertFalse(Residents.list(live).stream()
                        .anyMatch(file -> file.getFileName().toString().startsWith(target.pid() + "-")));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachJdk")
    void theJniCheckerHasNothingToSay(Vm vm) {
        Launch launch = Residents.on(vm).flags("-Xcheck:jni").agent(EVERYTHING + ",scan=100ms,pause=1s");
        try (Target target = Residents.publishing(launch)) {
            target.ask("threads 300");
            target.ask("load");
            Residents.assertScans(target.pid());
            target.viewer("attach", "stop").ok();
            target.viewer("attach", "threads=main,mirror=shenandoah").ok();
            Residents.assertScans(target.pid());
            Result result = target.finish();
            assertEquals("ready\ndone\ndone\n", result.ok());
            // Newer JVMs remark on any agent that is loaded late.
            assertEquals("", result.err().replaceAll("(?m)^WARNING: .*(agent|serviceability).*\n", ""));
        }
    }

    @Test
    void anAttachToAJvmThatIsStillStartingSaysSoAndWorksLater() {
        try (Target target = Residents.on(Vm.DEFAULT).flags("-Djava.system.class.loader=HeldLoader").start()) {
            target.expect("starting");
            Residents.assertOneLine(target.viewer("attach").err(), "the JVM is still starting");
            target.send("");
            target.expect("ready");
            target.viewer("attach").ok();
            Residents.assertScans(target.pid());
        }
    }

    @Test
    void aSmallStackLimitIsEnough() {
        Launch launch = Residents.on(Vm.DEFAULT).agent("topology=" + Build.SOURCE.resolve("tests/topologies/two-nodes"))
                .wrapper("sh", "-c", "ulimit -s 96; exec \"$@\"", "sh");
        try (Target target = Residents.publishing(launch)) {
            Residents.assertScans(target.pid());
            assertTrue(Residents.at(target.json("status"), "features.mirror.available").getAsBoolean());
            assertEquals(new Result(0, Residents.READY, ""), target.finish());
        }
    }

    @Test
    void theApplicationDoesNotCountTheAgentsThread() {
        try (Target target = Residents.publishing(Residents.on(Vm.DEFAULT).agent())) {
            assertEquals("1", target.ask("count"));
        }
    }

    private static Result end(Target target, int way) {
        if (way == 2) {
            return target.terminate();
        }
        target.send(way == 0 ? "exit 7" : "halt 7");
        return target.waitFor();
    }

    private static void cycle(Target target, int count) {
        for (int round = 0; round < count; round++) {
            target.viewer("attach", EVERYTHING + ",scan-now=60s").ok();
            target.viewer("attach", "stop").ok();
        }
        Await.until("the agent's threads to end",
                () -> Residents.threads(target.pid()).stream().noneMatch(name -> name.startsWith("regionscope")));
    }

    private static long residentKib(Target target) throws IOException {
        return number("RssAnon:\\s+(\\d+)", Files.readString(Path.of("/proc/" + target.pid() + "/status")));
    }

    private static int globalReferences(Target target) {
        return number("JNI global refs: (\\d+)", target.jcmd("Thread.print"));
    }

    private static int number(String pattern, String text) {
        Matcher matcher = Pattern.compile(pattern).matcher(text);
        assertTrue(matcher.find(), text);
        return Integer.parseInt(matcher.group(1));
    }
}
