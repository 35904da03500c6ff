package regionscope.advice;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import regionscope.support.Soak;
import regionscope.support.Target;
import regionscope.support.Vm;

/**
 * Checks that the first answer to a leak names what the user wrote, with the cure, and that a twin which follows the
 * cure is clear. The long form has each of the JDK's traps.
 */
final class Cures implements AutoCloseable {
    private final List<Target> started = new ArrayList<>();

    @Override
    public void close() {
        started.forEach(Target::close);
    }

    void check() {
        List<Case> cases = Stream.concat(Stream.of(Case.LISTENERS), Case.TRAPS.stream()
                .filter(trap -> Soak.pick(trap.name().equals("temp-files"), true))).toList();
        List<Target> faulty = cases.stream().map(one -> start(one, false)).toList();
        List<Target> cured = cases.stream().map(one -> start(one, true)).toList();
        for (int i = 0; i < cases.size(); i++) {
            JsonObject verdict = awaitVerdict(faulty.get(i));
            assertNotEquals("clear", text(verdict, "state"), verdict::toString);
            assertEquals("growth", text(verdict, "kind"), verdict::toString);
            assertTrue(cases.get(i).isAnsweredBy(text(verdict, "summary"), text(verdict, "action")), verdict::toString);
        }
        for (Target twin : cured) {
            JsonObject verdict = awaitVerdict(twin);
            assertEquals("clear", text(verdict, "state"), verdict::toString);
        }
    }

    private static String text(JsonObject verdict, String key) {
        return verdict.get(key).getAsString();
    }

    private static JsonObject awaitVerdict(Target target) {
        return target.awaitStatus("a verdict",
                status -> !text(status.getAsJsonObject("verdict"), "state").equals("unknown"))
                .getAsJsonObject("verdict");
    }

    private Target start(Case one, boolean cured) {
        Target target = one.launch(Vm.DEFAULT, cured).agent().start();
        started.add(target);
        target.expect("ready");
        return target;
    }
}
