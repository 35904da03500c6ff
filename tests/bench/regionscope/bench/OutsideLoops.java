package regionscope.bench;

import static regionscope.support.Memory.MIB;

import regionscope.advice.Case;
import regionscope.support.Advice;
import regionscope.support.Await;
import regionscope.support.Memory;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The rows of {@link AdviceLoopBench} for memory outside the heap: each program beside its cured twin. */
final class OutsideLoops {
    private static final int SECONDS = 100;

    private OutsideLoops() {
    }

    static void follow(String kind, Case fault) {
        try (Target ignored = fault.launch(Vm.DEFAULT, false).agent().start();
                Target followed = fault.launch(Vm.DEFAULT, true).agent().start()) {
            long start = System.nanoTime();
            String found = "never found";
            String failed = null;
            int alarms = 0;
            for (long second = 0; second < SECONDS; second = (System.nanoTime() - start) / 1_000_000_000) {
                Await.sleep(1000);
                Advice advice = new Advice(ignored.json("status"));
                if (found.startsWith("never") && advice.has(kind)) {
                    found = "found at " + second + " s, with the limit at "
                            + (second + Math.round(advice.evidence(kind, "seconds_until_full").getAsDouble())) + " s";
                    System.err.println(kind + ": " + advice.text(kind, "summary") + "\nAction: "
                            + advice.text(kind, "action"));
                }
                if (failed == null && ignored.stderr().contains("MemoryError")) {
                    failed = "out of memory at " + second + " s";
                }
                alarms += followed.json("status").getAsJsonObject("verdict").get("state").getAsString()
                        .matches("trouble|failed") ? 1 : 0;
            }
            System.err.println(ignored.json("status").get("verdict"));
            AdviceLoopBench.row(kind, fault.name() + "; " + found, failed == null ? size(ignored) : failed,
                    size(followed) + (alarms == 0 ? ", and no finding" : ", and a finding for " + alarms + " s"));
        }
    }

    private static String size(Target target) {
        Memory memory = Memory.in(target.json("status"));
        return (memory.sum() - memory.part("heap")) / MIB + " MiB beside the heap and " + memory.number("threads")
                + " threads at " + SECONDS + " s";
    }
}
