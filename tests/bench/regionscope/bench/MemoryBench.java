package regionscope.bench;

import static regionscope.support.Memory.MIB;

import com.google.gson.JsonObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import regionscope.support.Advice;
import regionscope.support.Await;
import regionscope.support.Launch;
import regionscope.support.Memory;
import regionscope.support.Target;
import regionscope.support.Vm;

/** How well resident memory is split, what that costs, and whether healthy servers are left alone. */
public final class MemoryBench {
    private static final int PLANTED_MIB = 100;
    private static final int STALL_SECONDS = 12;

    private MemoryBench() {
    }

    public static void main(String[] arguments) {
        Map<String, Runnable> parts = new LinkedHashMap<>();
        parts.put("planted", MemoryBench::planted);
        parts.put("servers", () -> servers(arguments.length > 1 ? Integer.parseInt(arguments[1]) : 300));
        parts.put("cost", MemoryBench::cost);
        parts.put("kill", KillBench::run);
        if (arguments.length > 0 && !parts.containsKey(arguments[0])) {
            throw new IllegalArgumentException("the parts are " + parts.keySet());
        }
        (arguments.length == 0 ? parts.keySet() : List.of(arguments[0])).forEach(part -> parts.get(part).run());
    }

    private static Target planting(Launch launch) {
        Target target = launch.start();
        target.expect("ready");
        return target;
    }

    /** Figures from after the program has done all that it was asked to. */
    private static Memory settled(Target target) {
        Await.sleep(2500);
        return Memory.in(target.json("status"));
    }

    private static Memory startedWith(String... flags) {
        try (Target target = planting(Launch.of(Vm.DEFAULT, "Planting").flags("-XX:+AlwaysPreTouch").flags(flags)
                .agent("scan=off"))) {
            return settled(target);
        }
    }

    private static void plantedRow(String part, double plantedMib, Memory before, Memory after) {
        double found = (double) (after.part(part) - before.part(part)) / MIB;
        System.out.printf("| `%s` | %.1f MiB | %.1f MiB | %+.1f%% |%n", part, plantedMib, found,
                100 * (found / plantedMib - 1));
    }

    private static void planted() {
        System.out.println("| part | planted | found | error |\n| --- | --- | --- | --- |");
        Launch launch = Launch.of(Vm.DEFAULT, "Planting").flags("-Xms1g", "-Xmx1g", "-Xmn600m", "-XX:MetaspaceSize=1g");
        try (Target target = planting(launch.agent())) {
            Memory before = settled(target);
            for (String part : List.of("heap", "stacks", "direct-buffers", "malloc", "mapped-files", "other",
                    "metaspace")) {
                target.ask(part + " " + PLANTED_MIB);
                Memory after = settled(target);
                plantedRow(part, PLANTED_MIB, before, after);
                before = after;
            }
        }
        // A program cannot plant these. G1 on JDK 17 has two bitmaps of 1/64 of the heap, and three tables of 1/512.
        String whole = "-XX:-SegmentedCodeCache";
        Memory small = startedWith("-Xms64m", "-Xmx64m", whole, "-XX:InitialCodeCacheSize=4m");
        Memory large = startedWith("-Xms2752m", "-Xmx2752m", whole, "-XX:InitialCodeCacheSize=104m",
                "-XX:ReservedCodeCacheSize=128m");
        plantedRow("code", PLANTED_MIB, small, large);
        plantedRow("collector", (2752 - 64) * (2.0 / 64 + 3.0 / 512), small, large);
    }

    private static final class Watch {
        final Set<String> findings = new TreeSet<>();
        double mostOther;
        int seconds;
    }

    private static void servers(int seconds) {
        Map<String, Target> targets = new LinkedHashMap<>();
        Map<String, Watch> watches = new LinkedHashMap<>();
        try {
            for (String[] server : new String[][] {{"H2", "Database"}, {"Tomcat", "Servlets"}, {"Netty", "EventLoops"},
                {"Lucene", "Index"}}) {
                targets.put(server[0], Launch.of(Vm.DEFAULT, "cases.Service", "Healthy$" + server[1], "cured").agent()
                        .start());
                watches.put(server[0], new Watch());
            }
            targets.values().forEach(target -> target.expect("ready"));
            for (int second = 0; second < seconds; second++) {
                Await.sleep(1000);
                targets.forEach((name, target) -> look(target.json("status"), watches.get(name)));
            }
            System.out.println("\n| server | resident | sum against the kernel | `other` at the end, at most |"
                    + " `rising` | findings |\n| --- | --- | --- | --- | --- | --- |");
            targets.forEach((name, target) -> {
                Memory memory = Memory.in(target.json("status"));
                Watch watch = watches.get(name);
                System.out.printf("| %s | %d MiB | %+.1f%% | %.1f%%, %.1f%% | %d s | %s |%n", name, memory.sum() / MIB,
                        100.0 * memory.sum() / Memory.byKernel(target.pid()) - 100,
                        100.0 * memory.part("other") / memory.sum(), 100 * watch.mostOther, watch.seconds,
                        watch.findings.isEmpty() ? "none" : watch.findings);
            });
        } finally {
            targets.values().forEach(Target::close);
        }
    }

    private static void look(JsonObject status, Watch watch) {
        Memory memory = Memory.in(status);
        watch.mostOther = Math.max(watch.mostOther, (double) memory.part("other") / memory.sum());
        JsonObject verdict = status.getAsJsonObject("verdict");
        if (verdict.get("state").getAsString().equals("rising") && watch.seconds++ % 20 == 0) {
            System.err.println(verdict.get("summary").getAsString());
        }
        Advice.objects(status.getAsJsonArray("advice")).stream()
                .filter(finding -> !finding.get("severity").getAsString().equals("info"))
                .forEach(finding -> watch.findings.add(finding.get("kind").getAsString()));
    }

    /** The table is renewed once a minute in a steady JVM. */
    private static void cost() {
        Launch launch = Launch.of(Vm.DEFAULT, "Planting").flags("-Xms4g", "-Xmx4g", "-XX:+AlwaysPreTouch");
        try (Target target = planting(launch)) {
            target.ask("malloc 4096");
            double without = Long.parseLong(target.ask("stall " + STALL_SECONDS)) / 1e6;
            target.viewer("attach", "scan=off,sample=off").ok();
            Memory first = settled(target);
            double with = Long.parseLong(target.ask("stall " + STALL_SECONDS)) / 1e6;
            Await.sleep(30_000);
            Memory before = Memory.in(target.json("status"));
            Memory after = Memory.next(target);
            System.out.printf("%nWith %d MiB resident, the longest wait of a thread that maps memory is %.2f ms, and"
                    + " %.2f ms without the agent; splits took %.0f ms of CPU time meanwhile.%n"
                    + "Once steady, the figures take %.3f%% of a CPU.%n", after.sum() / MIB, with, without,
                    cpuMs(before) - cpuMs(first),
                    100 * (cpuMs(after) - cpuMs(before))
                            / (after.number("timestamp_ms") - before.number("timestamp_ms")));
        }
    }

    private static double cpuMs(Memory memory) {
        return memory.table().get("cpu_ms").getAsDouble();
    }
}
