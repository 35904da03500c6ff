package regionscope.advice;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import regionscope.support.Advice;
import regionscope.support.Await;
import regionscope.support.Launch;
import regionscope.support.Soak;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The growth finding on real JVMs, with default options. They mostly sleep, so they all run at once. */
class GrowthTest {
    private static final String KIND = "growth";
    private static final String HOLDER = "Troubles$Shop.orders";
    private static final int FILL_SECONDS = Soak.pick(56, 120);
    private static final int PERIOD_SECONDS = Soak.pick(7, 27);
    private static final long HEAP_BYTES = 128 << 20;

    private final List<Target> started = new ArrayList<>();

    @AfterEach
    void endAll() {
        started.forEach(Target::close);
    }

    /** Both parts wait on the clock, so they share the time. */
    @Test
    void leaksAreNamedWithTheirCuresAndNothingElseIs() {
        try (Cures cures = new Cures()) {
            CompletableFuture<Void> checked = CompletableFuture.runAsync(cures::check);
            assertAll(this::aLeakIsNamedBeforeTheErrorUntilItIsBounded, checked::join);
        }
    }

    private void aLeakIsNamedBeforeTheErrorUntilItIsBounded() {
        List<Target> leaking = Vm.eachCollector().map(vm -> start(vm, "leak " + FILL_SECONDS)).toList();
        List<Target> healthy = Stream.of("sawtooth", "batch", "warm-up")
                .map(pattern -> start(Vm.DEFAULT, pattern + " " + PERIOD_SECONDS)).toList();
        Map<Target, Advice> alarms = new HashMap<>();
        List<Advice> falseAlarms = new ArrayList<>();
        Await.until("growth in every leaking JVM", () -> {
            for (Target target : leaking) {
                Advice advice = status(target);
                if (advice.has(KIND) && alarms.putIfAbsent(target, advice) == null) {
                    target.ask("bound");
                }
            }
            healthy.stream().map(GrowthTest::status).filter(advice -> advice.has(KIND)).forEach(falseAlarms::add);
            Await.sleep(500);
            return alarms.size() == leaking.size();
        });
        alarms.forEach(GrowthTest::checkAlarm);
        for (Target target : leaking) {
            target.awaitStatus("its withdrawal on " + target.vm(), status -> !new Advice(status).has(KIND));
            assertEquals("0", target.ask("failures"));
        }
        assertEquals(List.of(), falseAlarms);
        for (Target target : healthy) {
            Advice advice = status(target);
            assertFalse(advice.has(KIND), advice::toString);
            assertTrue(advice.document().getAsJsonObject("history").getAsJsonArray("live_bytes").size() >= 4);
        }
    }

    private static void checkAlarm(Target target, Advice advice) {
        String where = target.vm() + ": " + advice.finding(KIND);
        assertEquals(KIND, advice.kinds().get(0), where);
        assertEquals("critical", advice.text(KIND, "severity"), where);
        assertEquals('"' + HOLDER + '"', advice.evidence(KIND, "holder").toString(), where);
        double rate = (double) HEAP_BYTES / FILL_SECONDS;
        assertEquals(rate, advice.evidence(KIND, "bytes_per_s").getAsDouble(), rate / 4, where);
        double secondsLeft = (HEAP_BYTES - advice.evidence(KIND, "retained_bytes").getAsLong()) / rate;
        double age = advice.document().getAsJsonObject("scan").get("age_ms").getAsDouble() / 1000;
        assertEquals(secondsLeft - age, advice.evidence(KIND, "seconds_until_full").getAsDouble(), secondsLeft / 3,
                where);

        JsonObject holder = Advice.objects(advice.document().getAsJsonArray("holders")).stream()
                .filter(one -> one.get("name").getAsString().equals(HOLDER)).findFirst().orElseThrow();
        assertEquals(rate, holder.get("growth_bytes_per_s").getAsDouble(), rate / 4, where);
        JsonObject history = advice.document().getAsJsonObject("history");
        JsonArray series = history.getAsJsonObject("holders").getAsJsonArray(HOLDER);
        assertEquals(history.getAsJsonArray("timestamps_ms").size(), series.size());
        assertTrue(series.contains(holder.get("retained_bytes")), series::toString);
    }

    private static Advice status(Target target) {
        return new Advice(target.json("status"));
    }

    private Target start(Vm vm, String command) {
        Target target = Launch.of(vm, "Troubles").flags("-Xmx" + HEAP_BYTES).agent().start();
        started.add(target);
        target.ask(command);
        return target;
    }
}
