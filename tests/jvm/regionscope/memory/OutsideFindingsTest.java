package regionscope.memory;

import com.google.gson.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import regionscope.advice.Case;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Soak;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The verdict names the cause of each rise outside the heap, with default options and before any error. */
final class OutsideFindingsTest {
    private record Run(Case fault, Vm vm) {
    }

    /** JDK 8's Netty has buffers that the JDK does not count. Each release keeps its inlined frames differently. */
    private static final List<Run> SHORT = List.of(new Run(OutsideCases.CLASSES, Vm.DEFAULT),
            new Run(OutsideCases.POOLS, new Vm(25, Collector.G1)),
            new Run(OutsideCases.ZIPS, new Vm(21, Collector.G1)),
            new Run(OutsideCases.DIRECT, new Vm(11, Collector.SERIAL)),
            new Run(OutsideCases.UNRELEASED, new Vm(8, Collector.PARALLEL)));

    private static Run on(Vm vm, Case fault) {
        boolean keptForGood = fault == OutsideCases.CLASSES && !vm.unloadsClasses();
        return new Run(keptForGood ? new Case(fault.name(), fault.program(), fault.cure(), fault.site(),
                List.of("$Proxy*"), fault.flags()) : fault, vm);
    }

    private static String text(JsonObject verdict, String key) {
        return verdict.get(key).isJsonNull() ? "" : verdict.get(key).getAsString();
    }

    /** The short form is content with {@code rising}, which comes some twenty seconds before the finding. */
    private static void answerAll(List<Run> runs) {
        Map<Run, Target> targets = new LinkedHashMap<>();
        try {
            runs.stream().filter(run -> run.vm().wanted())
                    .forEach(run -> targets.put(run, run.fault().launch(run.vm(), false).agent().start()));
            Map<Run, Target> open = new LinkedHashMap<>(targets);
            Await.until("the causes", () -> {
                Await.sleep(1000);
                Map<Run, String> unanswered = new LinkedHashMap<>();
                open.forEach((run, target) -> {
                    JsonObject verdict = target.json("status").getAsJsonObject("verdict");
                    if (!text(verdict, "state").matches(Soak.pick("rising|trouble", "trouble"))
                            || !run.fault().isAnsweredBy(text(verdict, "summary"), text(verdict, "action"))) {
                        unanswered.put(run, verdict.toString());
                    } else {
                        target.kill();
                    }
                });
                open.keySet().retainAll(unanswered.keySet());
                return unanswered;
            }, Map::isEmpty);
        } finally {
            targets.values().forEach(Target::close);
        }
    }

    @Test
    void eachCauseIsNamedBeforeTheError() {
        for (List<Run> together : Soak.pick(List.of(SHORT),
                Vm.covering().map(vm -> SHORT.stream().map(run -> on(vm, run.fault())).toList()).toList())) {
            answerAll(together);
        }
    }
}
