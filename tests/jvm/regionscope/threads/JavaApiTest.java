package regionscope.threads;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.NativeTables.assertQuietEnd;
import static regionscope.support.NativeTables.fresh;
import static regionscope.support.NativeTables.row;
import static regionscope.support.NativeTables.rows;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Child;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Result;
import regionscope.support.Target;
import regionscope.support.Vm;

/** regionscope-api.jar, with the agent, without it, and when it comes and goes. */
class JavaApiTest {
    static Stream<Vm> withVirtualThreads() {
        return Vm.eachJdk().filter(vm -> vm.jdk() >= 21);
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachJdk")
    void selectionsNestAcrossClassLoaders(Vm vm) {
        try (Target target = Launch.of(vm, "Choices").flags("-Xcheck:jni").agent("threads=none").start()) {
            target.expect("ready");
            assertEquals("true", target.ask("isAvailable"));
            assertAfter(target, "select", true);
            assertAfter(target, "deselect 1", false);
            assertAfter(target, "select", true);
            assertAfter(target, "close", false);
            assertAfter(target, "close", true);
            assertAfter(target, "close", false);
            assertEquals("true", target.ask("unload"));
            assertQuietEnd(target);
        }
    }

    @Test
    void aChoiceOverrulesThePattern() {
        try (Target target = Launch.of(Vm.DEFAULT, "Choices").agent("threads=main").start()) {
            target.expect("ready");
            assertAfter(target, "isAvailable", true);
            assertAfter(target, "deselect", false);
            assertAfter(target, "close", true);
        }
    }

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachJdk")
    void anAgentThatComesLaterFindsOpenSelections(Vm vm) {
        try (Target target = Launch.of(vm, "Choices").flags("-Xcheck:jni").start()) {
            target.expect("ready");
            target.ask("select 1");
            assertEquals("false", target.ask("isAvailable"));
            assertEquals("[]", target.ask("selectedThreads 1"));
            for (int round = 0; round < 2; round++) {
                target.viewer("attach", "threads=none").ok();
                assertAfter(target, "isAvailable", true);
                assertAfter(target, "deselect", false);
                assertAfter(target, "close", true);
                target.viewer("attach", "stop").ok();
                assertEquals("false", target.ask("isAvailable"));
                assertEquals("[]", target.ask("selectedThreads"));
            }
            assertQuietEnd(target);
        }
    }

    @Test
    void nativeAccessIsNeverAskedFor() {
        Vm vm = new Vm(25, Collector.G1);
        for (Launch launch : List.of(Launch.of(vm, "Choices"), Launch.of(vm, "Choices").agent())) {
            List<String> command = launch.command().stream().filter(word -> !word.startsWith("--")).toList();
            try (Child child = new Child(new ProcessBuilder(command))) {
                Stream.of("select", "select 1", "selectedThreads", "close", "close").forEach(child::send);
                Result result = child.finish();
                assertEquals(6, result.ok().lines().count());
                assertEquals("", result.err());
            }
        }
    }

    @ParameterizedTest
    @MethodSource("withVirtualThreads")
    void aVirtualThreadTakesItsSelectionAlong(Vm vm) {
        Launch launch = Launch.of(vm, "VirtualChoices").flags("-Djdk.virtualThreadScheduler.parallelism=3");
        try (Target target = launch.flags("-Xcheck:jni").agent("threads=none,natives=Sections.*").start()) {
            target.expect("ready");
            assertOnlySelectedCallsCount(target);
            target.viewer("attach", "stop").ok();
            assertTrue(target.ask("run").endsWith("listed=0"));
            target.viewer("attach", "threads=none,natives=Sections.*").ok();
            assertOnlySelectedCallsCount(target);
            assertQuietEnd(target);
        }
    }

    @ParameterizedTest
    @MethodSource("withVirtualThreads")
    void virtualThreadsAreFollowedAfterALateAttach(Vm vm) {
        Launch launch = Launch.of(vm, "VirtualChoices").flags("-Djdk.virtualThreadScheduler.parallelism=3");
        try (Target target = launch.start()) {
            target.expect("ready");
            assertTrue(target.ask("run").endsWith("listed=0"));
            target.viewer("attach", "threads=none,natives=Sections.*").ok();
            assertOnlySelectedCallsCount(target);
        }
    }

    private static void assertOnlySelectedCallsCount(Target target) {
        assertEquals("moved=true listed=8", target.ask("run"));
        JsonObject document = fresh(target);
        assertEquals(8 * 250, row(document, "natives", "Sections.first").get("calls").getAsInt());
        assertEquals(0, row(document, "natives", "Sections.empty").get("calls").getAsInt());
        assertFalse(document.getAsJsonArray("threads").isEmpty());
        Await.until("no carrier to be left selected",
                () -> rows(fresh(target), "threads", "selected", "true").isEmpty());
    }

    /** Both copies of the API and the agent's own table must agree. */
    private static void assertAfter(Target target, String command, boolean selected) {
        target.ask(command);
        assertEquals(selected ? "[main]" : "[]", target.ask("selectedThreads"), command);
        assertEquals(selected ? "[main]" : "[]", target.ask("selectedThreads 1"), command);
        assertEquals(selected, rows(fresh(target), "threads", "name", "main").get(0).get("selected").getAsBoolean());
    }
}
