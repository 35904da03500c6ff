package regionscope.lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.Residents.assertOneLine;
import static regionscope.support.Residents.at;
import static regionscope.support.Residents.option;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Build;
import regionscope.support.Collector;
import regionscope.support.Command;
import regionscope.support.Launch;
import regionscope.support.Residents;
import regionscope.support.Result;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Vm;

/** Every way in which options reach the agent. */
class OptionsTest {
    private static final String BAD = "window=9s,interval=fast";
    private static final String COMPLAINT = "bad option interval=fast: expected a duration from 1ms to 1h";

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachJdk")
    void aBadOptionStopsTheJvmAtStart(Vm vm) {
        Result result = Residents.on(vm).agent(BAD).run();
        assertEquals(1, result.status());
        assertFalse(result.out().contains("ready"));
        assertOneLine(result.err(), "regionscope: " + COMPLAINT);
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachJdk")
    void aBadOptionFailsAnAttachAndChangesNothing(Vm vm) throws IOException {
        try (Target target = Residents.ready(Residents.on(vm))) {
            assertRefused(target.viewer("attach", BAD));
            assertFalse(Residents.threads(target.pid()).contains("regionscope"));

            target.viewer("attach", "sample=100").ok();
            assertRefused(target.viewer("attach", BAD));
            assertEquals("60s", option(target, "window"));

            target.viewer("attach", "Window = 5000 ms").ok();
            assertEquals(List.of("5s", "100hz"), List.of(option(target, "window"), option(target, "sample")));
            assertEquals(Residents.READY, target.finish().ok());
        }
    }

    @Test
    void aPathThatCannotBeWrittenFailsAnAttachAndChangesNothing() throws IOException {
        try (Target target = Residents.ready(Residents.on(Vm.DEFAULT))) {
            assertCannotWrite(target, "file=absent/x,log=new", "absent/x: No such file or directory");
            assertFalse(Residents.threads(target.pid()).contains("regionscope"));

            target.viewer("attach", "file=kept").ok();
            assertCannotWrite(target, "window=9s,file=absent/x", "absent/x: No such file or directory");
            assertCannotWrite(target, "window=9s,file=.", ".: it is not a regular file");
            assertCannotWrite(target, "file=other,log=absent/x", "absent/x: No such file or directory");
            assertEquals(List.of("60s", "kept", "stderr"),
                    List.of(option(target, "window"), option(target, "file"), option(target, "log")));
            assertEquals(new Result(0, Residents.READY, ""), target.finish());
            assertEquals(List.of(target.folder().resolve("kept")), Residents.list(target.folder()));
        }
    }

    @Test
    void jcmdLoadsChangesAndStopsTheAgent() throws IOException {
        try (Target target = Residents.ready(Residents.on(Vm.DEFAULT))) {
            assertTrue(load(target, Build.AGENT, "\"sample=100\""));
            assertFalse(load(target, Build.AGENT, "\"" + BAD + "\""));
            assertFalse(load(target, Build.AGENT, "window=9s"));
            assertEquals("60s", option(target, "window"));
            assertTrue(load(target, Build.AGENT, "\"window=5s,scan-now=60s\""));
            assertEquals(List.of("5s", "100hz"), List.of(option(target, "window"), option(target, "sample")));
            assertEquals(100_000, Residents.links(target.json("status")));

            Path counters = Residents.liveFile(target.pid(), ".counters");
            assertTrue(load(target, Build.AGENT, "stop"));
            assertFalse(Files.exists(counters));
            List<String> errors = target.finish().err().lines().toList();
            assertEquals(2, errors.size(), errors::toString);
            assertTrue(errors.get(0).contains(COMPLAINT) && errors.get(1).contains("inner quotes"), errors::toString);
        }
    }

    @Test
    void optionsChangeWhereNoAgentMayBeLoaded() {
        Launch launch = Residents.on(new Vm(25, Collector.G1)).flags("-XX:-EnableDynamicAgentLoading");
        try (Target target = Residents.publishing(launch.agent("interval=1h"))) {
            assertRefused(target.viewer("attach", BAD));
            target.viewer("attach", "threads=main").ok();
            assertEquals(1, at(target.json("status"), "selection.matched").getAsInt());
            assertTrue(target.viewer("attach", "help").ok().contains("write a comma as \\,"));
            assertEquals(new Result(0, Residents.READY, ""), target.finish());
        }
    }

    @Test
    void oneAgentRunsHoweverOftenItIsNamed() throws IOException {
        Path folder = Scratch.folder();
        Command.run("cp", "-r", Build.AGENT.getParent() + "/.", folder).ok();
        Path copy = Files.move(folder.resolve(Build.AGENT.getFileName()), folder.resolve("renamed.so"));
        Launch launch = Residents.on(Vm.DEFAULT).env("JAVA_TOOL_OPTIONS", "-agentpath:" + copy + "=window=5s,sample=10")
                .agent("window=6s,pins=off").agent("window=7s");
        try (Target target = Residents.publishing(launch)) {
            assertEquals(List.of("7s", "10hz", "off"),
                    List.of(option(target, "window"), option(target, "sample"), option(target, "pins")));
            assertTrue(load(target, Build.AGENT, "\"window=8s\""));
            assertEquals(List.of("8s", "10hz"), List.of(option(target, "window"), option(target, "sample")));
            assertEquals(1, Collections.frequency(Residents.threads(target.pid()), "regionscope"));
            Residents.liveFile(target.pid(), ".counters");
            Residents.assertScans(target.pid());
        }
    }

    @Test
    void stopOnTheCommandLineOverridesTheEnvironment() throws IOException {
        Launch launch = Residents.on(Vm.DEFAULT).env("JAVA_TOOL_OPTIONS", "-agentpath:" + Build.AGENT).agent("stop");
        try (Target target = Residents.ready(launch)) {
            assertFalse(Residents.threads(target.pid()).contains("regionscope"));
            target.viewer("attach", "").ok();
            Residents.assertScans(target.pid());
        }
    }

    @Test
    void namesAndPathsMayHoldAnyCharacter() {
        try (Target target = Residents.publishing(Residents.on(Vm.DEFAULT).agent("file=a\\,b=c d.counters"))) {
            target.ask("name café, k=v");
            target.viewer("attach", "threads=café\\, k=v,file=né\\,=.counters").ok();
            assertEquals(1, at(target.json("status"), "selection.matched").getAsInt());
            target.finish().ok();
            assertEquals("a,b=c d.counters\nné,=.counters\n", Command.run("ls", target.folder()).ok());
        }
    }

    @Test
    void letterCaseIsAsciisInATurkishLocale() {
        Path locales = Scratch.folder();
        Command.run("localedef", "-i", "tr_TR", "-f", "ISO-8859-9", locales.resolve("tr_TR")).ok();
        Launch launch = Residents.on(Vm.DEFAULT).env("LOCPATH", locales.toString()).env("LC_ALL", "tr_TR");
        try (Target target = Residents.publishing(launch.agent())) {
            assertTrue(target.diagnose("VM.system_properties").contains("user.language=tr"));
            target.viewer("attach", "INTERVAL=1S,POLICY=INTERLEAVE,ALLOCATIONS=OFF").ok();
            assertEquals(List.of("1s", "interleave"), List.of(option(target, "interval"), option(target, "policy")));
        }
    }

    @Test
    void aLoadDoesNotWaitForAnAgentThatIsSuspended() {
        try (Target target = Residents.publishing(Residents.on(Vm.DEFAULT).agent("scan=off"))) {
            target.ask("suspend regionscope");
            assertFalse(load(target, Build.AGENT, "\"window=5s\""));
            assertOneLine(target.kill().err(), "the agent's thread is suspended");
        }
    }

    @Test
    void helpGoesToTheLogAndTheApplicationRuns() throws IOException {
        Result result = Residents.on(Vm.DEFAULT).agent("help").run();
        assertEquals(Residents.READY, result.ok());
        String manual = Files.readString(Build.SOURCE.resolve("docs/options.md"));
        List<String> keys = result.err().lines().filter(line -> line.matches("  \\w.*"))
                .map(line -> line.strip().split(" ")[0]).toList();
        assertTrue(keys.containsAll(List.of("threads", "stop")), result.err());
        keys.forEach(key -> assertTrue(manual.contains("| `" + key), key + " is not in the manual"));
    }

    @Test
    void logTakesTheMessagesOffStandardError() throws IOException {
        Path log = Scratch.folder().resolve("agent.log");
        for (Object destination : List.of(log, "off")) {
            assertEquals(new Result(0, Residents.READY, ""),
                    Residents.on(Vm.DEFAULT).agent("file=absent/x,log=" + destination).run());
        }
        assertOneLine(Files.readString(log), "cannot write absent/x: No such file or directory");
    }

    private static boolean load(Target target, Path library, String options) {
        return target.jcmd("JVMTI.agent_load", library.toString(), options).contains("return code: 0");
    }

    private static void assertCannotWrite(Target target, String options, String reason) {
        Result result = target.viewer("attach", options);
        assertNotEquals(0, result.status());
        assertOneLine(result.err(), "cannot write " + reason);
    }

    private static void assertRefused(Result result) {
        assertNotEquals(0, result.status());
        assertOneLine(result.err(), COMPLAINT);
    }
}
