package regionscope.bench.overhead;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Launch;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The parts that measure JVMs at work. Whole runs vary by far more than the agent costs, so none is timed. */
record Runs(Vm vm, Variant ours, List<Variant> peers, int length) {
    private static final int WARM_UP_SECONDS = 6;
    private static final int PROFILE_SECONDS = 7;
    private static final double TARGET_PERCENT = 0.3;
    private static final int JVM_PAIRS = 6;
    private static final int WARM_UP_BATCHES = 6;
    private static final int BATCHES = 30;
    private static final int START_UPS = 60;
    private static final int PEERS_START_UPS = 3;

    /** The program must outlast the profile. */
    void load(String name, String program, Object... arguments) {
        Profile own = profile(ours, program, arguments);
        Table.row(name + ": share of CPU", ours.name(), own, "at most 0.3%",
                own.toolPercent() + own.margin() <= TARGET_PERCENT ? "met"
                        : own.toolPercent() - own.margin() > TARGET_PERCENT ? "MISSED" : "undecided");
        for (Variant peer : peers) {
            Profile theirs = profile(peer, program, arguments);
            Table.row("", peer.name(), theirs, "above ours", theirs.toolPercent() > own.toolPercent());
        }
    }

    void threadPerTask() {
        Ratio cpu = fixedWork(vm, Variant.NONE, "ThreadPerTaskWork", 500);
        Table.row("a thread for each task: CPU", ours.name(), cpu, "at most 1.01", cpu.atMost(1.01));
    }

    /** Any JVMTI agent slows them down, so the baseline is one that does nothing. */
    void virtualThreads() {
        Ratio cpu = fixedWork(new Vm(Math.max(21, vm.jdk()), vm.collector()),
                Variant.agent(Build.library("empty_agent"), ""), "YieldWork", 10_000, 3);
        Table.row("virtual threads: CPU, to an empty agent", ours.name(), cpu, "at most 1.05", cpu.atMost(1.05));
    }

    void startUp() {
        Ratio cpu = startUps(ours, START_UPS * length);
        Table.row("start-up CPU", ours.name(), cpu, "at most 1.07", cpu.atMost(1.07));
        peers.forEach(peer -> Table.row("", peer.name(), startUps(peer, PEERS_START_UPS)));
    }

    private Profile profile(Variant variant, String program, Object... arguments) {
        try (Target target = Launch.of(vm, program, arguments).flags("-Xmx1g").flags(variant.flags()).start()) {
            Await.sleep(WARM_UP_SECONDS * 1000L * length);
            Profile profile = Profile.take(target, variant, PROFILE_SECONDS * length);
            if (!target.process().isAlive()) {
                throw new IllegalStateException(program + " ended before its profile did: " + target);
            }
            return profile;
        }
    }

    /**
     * Two JVMs do small batches of the same work in turn, so that both meet the machine in the same state. Two JVMs
     * also differ for good, by what was compiled and where it lies: so the interval is over several such pairs.
     */
    private Ratio fixedWork(Vm jvm, Variant baseline, Object... program) {
        List<Double> ratios = new ArrayList<>();
        for (int pair = 0; pair < JVM_PAIRS * length; pair++) {
            try (Target with = staged(jvm, ours, program); Target without = staged(jvm, baseline, program)) {
                ratios.add(Ratio.of(IntStream.range(0, BATCHES).mapToObj(batch -> {
                    double first = cpuOfBatch(batch % 2 == 0 ? with : without);
                    double second = cpuOfBatch(batch % 2 == 0 ? without : with);
                    return batch % 2 == 0 ? first / second : second / first;
                }).toList()).mean());
            }
        }
        return Ratio.of(ratios);
    }

    private static Target staged(Vm jvm, Variant variant, Object... program) {
        Target target = Launch.of(jvm, "Staged", program).flags(variant.flags()).start();
        target.expect("ready");
        IntStream.range(0, WARM_UP_BATCHES).forEach(batch -> cpuOfBatch(target));
        return target;
    }

    private static double cpuOfBatch(Target target) {
        double before = Usage.cpuSeconds(target);
        target.send("go");
        target.expect("done");
        return Usage.cpuSeconds(target) - before;
    }

    private Ratio startUps(Variant variant, int pairs) {
        return Ratio.of(IntStream.range(0, pairs).mapToObj(pair -> {
            double first = startAndExit(pair % 2 == 0 ? variant : Variant.NONE);
            double second = startAndExit(pair % 2 == 0 ? Variant.NONE : variant);
            return pair % 2 == 0 ? first / second : second / first;
        }).toList());
    }

    private double startAndExit(Variant variant) {
        List<String> lines = Launch.of(vm, "Staged", "Staged").flags(variant.flags())
                .wrapper(Build.tool("cpu_time"), "run").run().ok().lines().toList();
        return Long.parseLong(lines.get(lines.size() - 1));
    }
}
