package regionscope.lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.Residents.at;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Launch;
import regionscope.support.Residents;
import regionscope.support.Result;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** Each kind of OutOfMemoryError, against what the program itself caught. */
class OutOfMemoryTest {
    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachJdk")
    void eachKindIsSeenWithDefaultOptionsAndTheOutputIsTheApplicationsOwn(Vm vm) {
        try (Target target = Residents.publishing(exhausting(vm).agent())) {
            assertEquals("made up", target.ask("pretend"));
            assertTrue(target.json("status").get("out_of_memory").isJsonNull());
            int count = 0;
            for (String kind : List.of("heap", "direct", "threads", "metaspace")) {
                long before = System.currentTimeMillis();
                String message = target.ask(kind);
                JsonObject status = awaitError(target, kind);
                JsonObject error = status.getAsJsonObject("out_of_memory");
                assertEquals(kind, error.get("kind").getAsString());
                assertEquals("failed", at(status, "verdict.state").getAsString());
                assertTrue(error.get("count").getAsInt() >= ++count, error::toString);
                assertTrue(error.get("timestamp_ms").getAsLong() >= before, error::toString);
                assertTrue(stack(status).stream().anyMatch(frame -> frame.startsWith("Exhausting.exhaust:")),
                        error::toString);
                if ("direct".equals(kind)) {
                    assertTrue(stack(status).get(0).startsWith("java.nio.Bits.reserveMemory:"), error::toString);
                } else {
                    assertEquals(message, error.get("message").getAsString());
                }
            }
            Result result = target.finish();
            assertEquals(6, result.ok().lines().count(), result::out);
        }
    }

    @Test
    void anAttachedAgentShowsTheApplicationsFramesUnderThousandsOfTheJdks() {
        try (Target target = Residents.ready(exhausting(Vm.DEFAULT).flags("-Xss4m"))) {
            target.viewer("attach", "scan=off").ok();
            target.ask("deep");
            List<String> stack = stack(awaitError(target, "deep"));
            assertTrue(String.join(" ", stack).matches("(java\\S+ ){16}\\.\\.\\. (29|30)\\d\\d frames "
                    + "(java\\S+ )?Exhausting.exhaust:\\d+ Exhausting.lambda.*"), stack::toString);
            assertTrue(target.viewer("status").ok().contains("Exhausting.exhaust"));

            target.ask("library");
            assertEquals("direct", at(awaitError(target, "library"), "out_of_memory.kind").getAsString());

            target.ask("uncaught");
            // The answer to a request comes after any error that was posted.
            target.viewer("attach", "scan=off").ok();
            JsonObject status = awaitError(target, "uncaught");
            assertEquals(4, at(status, "out_of_memory.count").getAsInt());
            assertTrue(stack(status).get(0).startsWith("Exhausting.exhaust:"), "not the handler's: " + stack(status));
        }
    }

    @Test
    void theJvmsLogKeepsItsFormAndIsAsBeforeAfterAStop() {
        Launch launch = exhausting(Vm.DEFAULT).flags("-Xlog:disable", "-Xlog:all=warning,os+thread=off:stdout:pid");
        try (Target target = Residents.ready(launch)) {
            String before = standardOutputsLog(target);
            target.viewer("attach", "scan=off").ok();
            assertTrue(standardOutputsLog(target).matches(".*jvmti=off.* pid"), standardOutputsLog(target));
            target.viewer("attach", "stop").ok();
            assertEquals(before, standardOutputsLog(target));
        }
    }

    @Test
    void anErrorOutsideTheHeapIsKeptWithoutAScanAndLeavesTheFileWaitingForOneInside() {
        try (Target target = Residents.publishing(exhausting(Vm.DEFAULT).agent("scan=off,file=kept"))) {
            target.ask("threads");
            JsonObject status = awaitError(target, "threads");
            assertTrue(at(status, "heap.live_bytes").isJsonNull());
            target.ask("heap");
            JsonObject kept = Viewer.json("status", target.folder().resolve("kept"));
            assertEquals("heap", at(kept, "out_of_memory.kind").getAsString());
            assertFalse(at(kept, "heap.live_bytes").isJsonNull());
        }
    }

    /** The JVM's own warning of a thread that it could not start is turned off. */
    private static Launch exhausting(Vm vm) {
        return Launch.of(vm, "Exhausting").flags("-Xmx64m", "-XX:MaxMetaspaceSize=" + (vm.jdk() > 11 ? "4m" : "12m"))
                .flags(vm.jdk() > 8 ? List.of("-Xlog:os+thread=off") : List.of());
    }

    private static JsonObject awaitError(Target target, String thread) {
        return target.awaitStatus("the error in " + thread, status -> status.get("out_of_memory").isJsonObject()
                && thread.equals(at(status, "out_of_memory.thread").getAsString()));
    }

    private static List<String> stack(JsonObject status) {
        List<String> frames = new ArrayList<>();
        at(status, "out_of_memory.stack").getAsJsonArray().forEach(frame -> frames.add(frame.getAsString()));
        return frames;
    }

    private static String standardOutputsLog(Target target) {
        return target.diagnose("VM.log", "list").lines().filter(line -> line.contains("#0: stdout")).findFirst()
                .orElseThrow().replace("(reconfigured)", "").strip();
    }
}
