package regionscope.bench.overhead;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import regionscope.support.Await;
import regionscope.support.Launch;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The parts that watch JVMs stay up. These use little CPU, so those that are compared run side by side. */
record Residents(Vm vm, Variant ours, List<Variant> peers, String options) {
    private static final List<String> REGIONS_2048 = List.of("-Xms2g", "-Xmx2g", "-XX:G1HeapRegionSize=1m");
    /** Long enough for the scan that follows start-up, and for the agent to notice that a JVM is idle. */
    private static final int SETTLE_SECONDS = 12;
    private static final int WATCH_SECONDS = 15;
    private static final int SCANS = 5;
    private static final int MEMORY_LIMIT_MIB = 16;

    void idle(int length) {
        List<Variant> variants = new ArrayList<>(List.of(Variant.NONE, ours));
        variants.addAll(peers);
        together(variants.stream().map(variant -> service(16, 0, "idle").flags(REGIONS_2048)
                .flags("-XX:+AlwaysPreTouch").flags(variant.flags())).toList(), targets -> {
                    Await.sleep(SETTLE_SECONDS * 1000L);
                    double[] cpu = percentOfCore(targets, Usage::cpuSeconds, WATCH_SECONDS * length);
                    double[] memory = targets.stream().mapToDouble(Usage::residentMib).toArray();
                    Table.row(Table.text("idle: CPU added (no agent: %.3f%%)", cpu[0]), ours.name(),
                            Table.text("%.3f%% of a core", cpu[1] - cpu[0]), "under 0.1%", cpu[1] - cpu[0] < 0.1);
                    for (int i = 2; i < cpu.length; i++) {
                        Table.row("", variants.get(i).name(), Table.text("%.3f%% of a core", cpu[i] - cpu[0]));
                    }
                    memoryRow("memory added: 2,048 regions, nearly empty", memory[1] - memory[0]);
                    for (int i = 2; i < cpu.length; i++) {
                        Table.row("", variants.get(i).name(), Table.text("%.1f MiB", memory[i] - memory[0]));
                    }
                });
    }

    /** One JVM before and after an attach: two JVMs with full heaps differ by more than the agent takes. */
    void memory(int length) {
        together(List.of(service(1700, 50, "reading").flags(REGIONS_2048).flags("-XX:+AlwaysPreTouch")), targets -> {
            Target target = targets.get(0);
            target.diagnose("VM.version");
            Await.sleep(2000);
            double before = Usage.residentMib(target);
            (options.isEmpty() ? target.viewer("attach") : target.viewer("attach", options)).ok();
            double[] added = new double[3];
            for (int stage = 0; stage < added.length; stage++) {
                lowestBetweenScans(target, stage == 0 ? 0 : 4 * SCANS * length);
                added[stage] = lowestBetweenScans(target, SCANS) - before;
            }
            // The buffers for samples take their memory as they first fill.
            memoryRow("memory added: 2,048 regions, full, " + SCANS + " scans", added[0]);
            memoryRow("the same half-way", added[1]);
            memoryRow("the same after " + SCANS * (8 * length + 3) + " scans", added[2]);
            Table.row("memory: growth in the second half", ours.name(),
                    Table.text("%+.2f MiB", added[2] - added[1]), "under 1 MiB", added[2] - added[1] < 1);
        });
    }

    void scaling(int length) {
        List<Launch> launches = List.of(service(16, 500, "allocating"), service(16, 5000, "allocating"),
                service(200, 0, "allocating").flags("-Xms400m", "-Xmx400m", "-XX:G1HeapRegionSize=1m"),
                service(2000, 0, "allocating").flags("-Xms4000m", "-Xmx4000m", "-XX:G1HeapRegionSize=1m"));
        together(launches.stream().map(launch -> launch.flags(ours.flags())).toList(), targets -> {
            Await.sleep(SETTLE_SECONDS * 1000L);
            double[] cpu = percentOfCore(targets, Usage::agentCpuSeconds, WATCH_SECONDS * length);
            scalingRow("own CPU: 5,000 threads to 500", cpu[0], cpu[1]);
            scalingRow("own CPU: 4,000 MiB of heap to 400", cpu[2], cpu[3]);
        });
    }

    private void memoryRow(String measure, double mib) {
        Table.row(measure, ours.name(), Table.text("%.1f MiB", mib), "under " + MEMORY_LIMIT_MIB + " MiB",
                mib < MEMORY_LIMIT_MIB);
    }

    private void scalingRow(String measure, double small, double large) {
        Table.row(measure, ours.name(), Table.text("%.1f: %.2f%% to %.2f%% of a core", large / small, large, small),
                "at most 10", large <= 10 * small);
    }

    /** The lowest, since a reading may fall within a survey. */
    private static double lowestBetweenScans(Target target, int scans) {
        double lowest = Double.MAX_VALUE;
        for (int scan = 0; scan < scans; scan++) {
            target.viewer("scan", "--max-pause", "60s").ok();
            Await.sleep(400);
            lowest = Math.min(lowest, Usage.residentMib(target));
        }
        return lowest;
    }

    private static double[] percentOfCore(List<Target> targets, ToDoubleFunction<Target> cpuSeconds, int seconds) {
        double[] used = targets.stream().mapToDouble(cpuSeconds).toArray();
        long start = System.nanoTime();
        Await.sleep(seconds * 1000L);
        double elapsed = (System.nanoTime() - start) / 1e9;
        for (int i = 0; i < used.length; i++) {
            used[i] = 100 * (cpuSeconds.applyAsDouble(targets.get(i)) - used[i]) / elapsed;
        }
        return used;
    }

    private Launch service(int megabytes, int parkedThreads, String activity) {
        return Launch.of(vm, "CacheService", megabytes, parkedThreads, activity);
    }

    private static void together(List<Launch> launches, Consumer<List<Target>> watch) {
        List<Target> targets = new ArrayList<>();
        try {
            launches.forEach(launch -> targets.add(launch.start()));
            targets.forEach(target -> target.expect("ready"));
            watch.accept(targets);
        } finally {
            targets.forEach(Target::close);
        }
    }
}
