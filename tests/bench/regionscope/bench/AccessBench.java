package regionscope.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import regionscope.support.Await;
import regionscope.support.Launch;
import regionscope.support.Samples;
import regionscope.support.Target;
import regionscope.support.Vm;

/** How many samples give an address, a field and a method; how soon sharing is found; what padding gains. */
public final class AccessBench {
    private static final int WARM_UP_MS = 500;
    private static final int SAMPLES = 1000;
    private static final int PAIRS = 7;
    private static final int RUN_MS = 700;

    private AccessBench() {
    }

    public static void main(String[] arguments) {
        if (arguments[0].equals("yield")) {
            yields();
        } else if (arguments[0].equals("finding")) {
            findings();
        } else {
            padding();
        }
    }

    private static void yields() {
        System.out.println("| program | JVM | samples | with a heap address (target 90% in the loops) "
                + "| of those, with a field | with a method |\n| --- | --- | --- | --- | --- | --- |");
        for (Vm vm : Vm.eachCollector().toList()) {
            try (Target target = lab(vm)) {
                target.ask("private");
                printYield("random array updates", target, "private-*");
                target.ask("list");
                printYield("linked-list walk", target, "list-*");
            }
        }
        for (String workload : List.of("H2Work", "LuceneWork")) {
            try (Target target = Launch.of(Vm.DEFAULT, workload, 10_000_000).flags("-Xmx1g")
                    .agent("scan=off,threads=none,sample=250hz").start()) {
                Await.sleep(10 * WARM_UP_MS);
                printYield(workload.replace("Work", ""), target, "*");
            }
        }
    }

    private static void printYield(String program, Target target, String threads) {
        Await.sleep(WARM_UP_MS);
        target.viewer("attach", "threads=" + threads).ok();
        Samples seen = new Samples(target.awaitStatus("samples", now -> new Samples(now).figure("samples") >= SAMPLES));
        double inHeap = seen.figure("heap_samples");
        System.out.printf(Locale.ROOT, "| %s | %s | %.0f | %.1f%% | %.1f%% | %.1f%% |%n", program, target.vm(),
                seen.figure("samples"), 100 * seen.figure("yield"), 100 * seen.figure("field_samples") / inHeap,
                100 * seen.figure("method_samples") / inHeap);
    }

    /** With default options, and no request to raise the rate. */
    private static void findings() {
        System.out.println("| sharing of | seconds until the finding (target 15) |\n| --- | --- |");
        for (String scenario : List.of("fields", "elements", "statics", "objects", "true")) {
            try (Target target = Launch.of(Vm.DEFAULT, "AccessLab").agent().start()) {
                target.expect("ready");
                long began = System.nanoTime();
                target.ask(scenario);
                target.awaitStatus("a finding", status -> !new Samples(status).sharing(scenario + "-0").isEmpty());
                System.out.printf(Locale.ROOT, "| %s | %.1f |%n", scenario, (System.nanoTime() - began) / 1e9);
            }
        }
    }

    private static void padding() {
        System.out.println("| false sharing of | advised padding | million writes a second | padded "
                + "| times as fast (least to most) | finding | padded |\n| --- | --- | --- | --- | --- | --- | --- |");
        try (Target plain = lab(Vm.DEFAULT); Target padded = lab(Vm.DEFAULT, "-XX:-RestrictContended")) {
            compare("two fields | `@Contended`", new Side(plain, "fields"), new Side(padded, "fields"));
            compare("two array elements | index `(i + 1) * 32`", new Side(plain, "elements"),
                    new Side(padded, "spread"));
        }
    }

    private record Side(Target target, String scenario) {
        /** A round of the program is 100,000 writes. */
        double millionWrites() {
            target.ask(scenario);
            Await.sleep(RUN_MS);
            return Double.parseDouble(target.ask("stop")) / 10;
        }

        String finding() {
            List<String> kinds = Samples.texts(Samples.now(target).sharing(scenario + "-0"), "kind");
            return kinds.isEmpty() ? "none" : String.join(", ", kinds);
        }

        void warmUp() {
            target.viewer("attach", "threads=" + scenario + "-*").ok();
            millionWrites();
        }
    }

    private static void compare(String name, Side before, Side after) {
        before.warmUp();
        after.warmUp();
        List<Double> slow = new ArrayList<>();
        List<Double> fast = new ArrayList<>();
        List<Double> gains = new ArrayList<>();
        for (int pair = 0; pair < PAIRS; pair++) {
            slow.add(before.millionWrites());
            fast.add(after.millionWrites());
            gains.add(fast.get(pair) / slow.get(pair));
        }
        List.of(slow, fast, gains).forEach(runs -> runs.sort(null));
        System.out.printf(Locale.ROOT, "| %s | %.0f | %.0f | %.1f (%.1f to %.1f) | %s | %s |%n", name,
                slow.get(PAIRS / 2), fast.get(PAIRS / 2), gains.get(PAIRS / 2), gains.get(0), gains.get(PAIRS - 1),
                before.finding(), after.finding());
    }

    private static Target lab(Vm vm, String... flags) {
        Target target = Launch.of(vm, "AccessLab").flags(flags).agent("scan=off,threads=none,sample=250hz").start();
        target.expect("ready");
        return target;
    }
}
