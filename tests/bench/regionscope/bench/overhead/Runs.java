package regionscope.bench.overhead;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import regionscope.support.Build;
import regionscope.support.Launch;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The parts that compare whole runs. Each run is a new JVM, and is compared only with others of its round. */
record Runs(Vm vm, Variant ours, List<Variant> peers, int pairs) {
    private static final int START_UPS_PER_PAIR = 3;
    /** Copying a million stacks would take most of the time, and hide what JVMTI adds to a switch. */
    private static final List<String> NO_COLLECTIONS = List.of("-Xms3g", "-Xmx3g", "-Xmn2500m");

    /** The work alone: the JVM's start-up is in none of the figures but the agent's own. */
    private record Run(double cpu, double wall, double agentCpu) {
    }

    void load(String name, String program, Object... arguments) {
        List<Map<Variant, Run>> rounds = rounds(pairs, List.of(ours, Variant.NONE), peers,
                variant -> work(vm, variant, List.of("-Xmx1g"), program, arguments));
        Ratio cpu = ratio(rounds, ours, Variant.NONE, Run::cpu);
        Ratio throughput = ratio(rounds, ours, Variant.NONE, run -> 1 / run.wall());
        double all = mean(rounds, ours, Run::cpu);
        double own = mean(rounds, ours, Run::agentCpu);
        Table.row(name + ": CPU", ours.name(), cpu, "at most 1.01", cpu.atMost(1.01));
        peers.forEach(peer -> Table.row("", peer.name(), ratio(rounds, peer, Variant.NONE, Run::cpu)));
        Table.row(name + ": throughput", ours.name(), throughput, "at least 0.99", throughput.atLeast(0.99));
        peers.forEach(peer -> Table.row("", peer.name(), ratio(rounds, peer, Variant.NONE, run -> 1 / run.wall())));
        Table.row(name + ": the agent's own CPU", ours.name(),
                Table.text("%.2f%%: %.0f ms of %.1f s", 100 * own / all, own * 1e3, all), "at most 1%",
                own <= all / 100);
    }

    void startUp() {
        List<Map<Variant, Run>> rounds = rounds(pairs * START_UPS_PER_PAIR, List.of(ours, Variant.NONE), peers,
                this::startAndExit);
        Ratio cpu = ratio(rounds, ours, Variant.NONE, Run::cpu);
        Table.row(Table.text("start-up CPU (no agent: %.0f ms)", mean(rounds, Variant.NONE, Run::cpu) * 1e3),
                ours.name(), cpu, "at most 1.3", cpu.atMost(1.3));
        peers.forEach(peer -> Table.row("", peer.name(), ratio(rounds, peer, Variant.NONE, Run::cpu)));
    }

    void virtualThreads() {
        Vm recent = new Vm(Math.max(21, vm.jdk()), vm.collector());
        Variant empty = Variant.agent("empty agent", Build.library("empty_agent").toString());
        List<Map<Variant, Run>> rounds = rounds(pairs, List.of(ours, empty), List.of(Variant.NONE),
                variant -> work(recent, variant, NO_COLLECTIONS, "YieldWork", 1_000_000, 3));
        Ratio time = ratio(rounds, ours, empty, Run::wall);
        Table.row("1M virtual threads: time, to an empty agent", ours.name(), time, "at most 1.05",
                time.atMost(1.05));
        Table.row("1M virtual threads: time, on JDK " + recent.jdk(), empty.name(),
                ratio(rounds, empty, Variant.NONE, Run::wall));
    }

    private Run work(Vm jvm, Variant variant, List<String> heap, String program, Object... arguments) {
        List<Object> words = new ArrayList<>(List.of(program));
        words.addAll(List.of(arguments));
        try (Target target = Launch.of(jvm, "Staged", words.toArray()).flags(heap).flags(variant.flags()).start()) {
            target.expect("ready");
            double before = Usage.cpuSeconds(target);
            target.send("go");
            double wall = Long.parseLong(target.expect("done")) / 1e9;
            double cpu = Usage.cpuSeconds(target) - before;
            return new Run(cpu, wall, variant.equals(ours) ? Usage.agentCpuSeconds(target) : 0);
        }
    }

    private Run startAndExit(Variant variant) {
        List<String> lines = Launch.of(vm, "Staged", "Staged").flags(variant.flags())
                .wrapper(Build.tool("cpu_time"), "run").run().ok().lines().toList();
        return new Run(Long.parseLong(lines.get(lines.size() - 1)) / 1e9, 0, 0);
    }

    /** The pair runs in every round and the others in half, in an order that turns round to cancel drift. */
    private static List<Map<Variant, Run>> rounds(int count, List<Variant> pair, List<Variant> others,
            Function<Variant, Run> runner) {
        List<Map<Variant, Run>> rounds = new ArrayList<>();
        for (int round = 0; round < count; round++) {
            List<Variant> order = new ArrayList<>(pair);
            if (round % 4 < 2) {
                order.addAll(others);
            }
            if (round % 2 == 1) {
                Collections.reverse(order);
            }
            Map<Variant, Run> runs = new HashMap<>();
            order.forEach(variant -> runs.put(variant, runner.apply(variant)));
            rounds.add(runs);
        }
        return rounds;
    }

    private static Ratio ratio(List<Map<Variant, Run>> rounds, Variant variant, Variant base,
            ToDoubleFunction<Run> figure) {
        return Ratio.of(rounds.stream().filter(runs -> runs.containsKey(variant) && runs.containsKey(base))
                .map(runs -> figure.applyAsDouble(runs.get(variant)) / figure.applyAsDouble(runs.get(base)))
                .toList());
    }

    private static double mean(List<Map<Variant, Run>> rounds, Variant variant, ToDoubleFunction<Run> figure) {
        return rounds.stream().map(runs -> runs.get(variant)).mapToDouble(figure).average().orElseThrow();
    }
}
