package regionscope.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Target;
import regionscope.support.Vm;

/** Costs of the native side, measured in one JVM while the feature is turned on and off in turn. */
public final class NativeBench {
    private static final int PAIRS = 41;
    private static final String CALL = "call 100000";
    private static final String SCOPE = "scope 100000";
    private static final String SECTION = "section 20000";
    private static final String COMPRESS = "compress 256";
    private static final String DECOMPRESS = "decompress 512";

    private NativeBench() {
    }

    /** One side of a comparison: the options to set, if any, and the operation to time. */
    private record Side(String options, String operation) {
        double time(Target target) {
            if (!options.isEmpty()) {
                target.viewer("attach", options).ok();
                // The hooks time all of a site's first sections; the steady state comes after those.
                target.ask(operation);
            }
            return Double.parseDouble(target.ask(operation));
        }
    }

    public static void main(String[] arguments) {
        Vm vm = new Vm(arguments.length > 0 ? Integer.parseInt(arguments[0]) : Vm.DEFAULT.jdk(), Collector.G1);
        try (Target target = Launch.of(vm, "NativeCosts").agent("scan=off,sample=off").start()) {
            target.expect("ready");
            System.out.println(vm + "; medians of " + PAIRS + " pairs, in ns, with the difference's 95% interval");
            System.out.printf("%-36s %9s %9s %25s %7s  %s%n", "", "baseline", "measured", "difference", "ratio",
                    "target");
            compare(target, "select and close / empty JNI call", new Side("", CALL), new Side("", SCOPE),
                    "each toggle no slower: ratio 2");
            hooks(target, "short critical section", SECTION, "at most 50 ns more");
            hooks(target, "lz4-java, compress 4 KiB", COMPRESS, "ratio 1.01");
            hooks(target, "lz4-java, decompress 4 KiB", DECOMPRESS, "ratio 1.015");
            compare(target, "empty call under natives=", new Side("natives=none", CALL),
                    new Side("natives=Sections.empty", CALL), "");
        }
        lateWrapping();
    }

    private static void lateWrapping() {
        try (Target target = Launch.of(new Vm(8, Collector.G1), "ManyClasses", 20_000).agent("scan=off").start()) {
            target.expect("ready");
            target.viewer("attach").ok();
            long began = System.nanoTime();
            target.viewer("attach", "natives=*").ok();
            System.out.printf("natives=* on a running JDK 8 with 20,000 classes: %d ms; target under 1000%n",
                    (System.nanoTime() - began) / 1_000_000);
        }
    }

    private static void hooks(Target target, String name, String operation, String goal) {
        compare(target, name, new Side("pins=off", operation), new Side("pins=on", operation), goal);
    }

    private static void compare(Target target, String name, Side baseline, Side measured, String goal) {
        List<Double> baselines = new ArrayList<>();
        List<Double> differences = new ArrayList<>();
        for (int pair = -5; pair < PAIRS; pair++) {
            boolean baselineFirst = pair % 2 == 0;
            double first = (baselineFirst ? baseline : measured).time(target);
            double second = (baselineFirst ? measured : baseline).time(target);
            if (pair >= 0) {
                baselines.add(baselineFirst ? first : second);
                differences.add(baselineFirst ? second - first : first - second);
            }
        }
        baselines.sort(null);
        differences.sort(null);
        int middle = PAIRS / 2;
        int reach = (int) Math.ceil(Math.sqrt(PAIRS)); // ranks that hold the true median 19 times in 20
        double base = baselines.get(middle);
        double added = differences.get(middle);
        String interval = String.format(Locale.ROOT, "%+.1f (%+.1f to %+.1f)", added,
                differences.get(middle - reach), differences.get(middle + reach));
        System.out.printf(Locale.ROOT, "%-36s %9.1f %9.1f %25s %7.3f  %s%n", name, base, base + added, interval,
                1 + added / base, goal);
    }
}
