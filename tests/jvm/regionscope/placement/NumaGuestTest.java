package regionscope.placement;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Advice;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Depth;
import regionscope.support.Launch;
import regionscope.support.NumaGuest;
import regionscope.support.Vm;

/** apply= against a real kernel with several nodes. Emulation shows where things end up, not how fast they run. */
class NumaGuestTest {
    private static final int CPUS = 4;
    private static final int PAGE = 4096;
    private static final String ALL_CPUS = "0-3";

    private NumaGuest guest;
    private int nodes;
    private int windowSeconds = 2;
    private List<Long> workers;
    private List<Long> shards;

    /** Two nodes go through every step, and four through most of them again. */
    static IntStream nodeCounts() {
        return Depth.FULL ? IntStream.of(2, 4) : IntStream.of(2);
    }

    /** One boot and one JVM serve every step, since each takes seconds. */
    @ParameterizedTest
    @MethodSource("nodeCounts")
    void shardsThatStartOnOneNodeEndOnTheirThreads(int nodeCount) {
        nodes = nodeCount;
        try (NumaGuest booted = new NumaGuest(nodes)) {
            guest = booted;
            // The kernel would otherwise move some of the pages itself.
            guest.run("echo 0 >/proc/sys/kernel/numa_balancing");
            String checksum = startShardsOnNodeZero();
            adviceAloneMovesNothing();
            applyMovesThePagesAndLeavesPinnedThreads();
            freeThreadsAreBoundToTheirMemory();
            stopUndoesTheBindings();
            guest.send("stop");
            assertEquals(checksum, guest.expect("checksum"));
            if (nodes == 2) {
                memoryIsLeftToUseNuma();
                aCpuMaskThatTurnsUseNumaOffIsReported();
                soIsOneThatTurnsZgcsOff();
            }
        }
    }

    private String startShardsOnNodeZero() {
        guest.start(Launch.of(Vm.DEFAULT, "Shards", nodes, nodes).flags("-Xmx64m")
                .agent("scan=off,sample=250hz,window=" + windowSeconds + "s"));
        List<Long> tids = Advice.numbers(guest.expect("tids"));
        workers = tids.subList(1, tids.size());
        guest.run("taskset -pc 0 " + tids.get(0));
        pinWorkers(0);
        guest.send("go");
        shards = Advice.numbers(guest.expect("shards"));
        return guest.expect("checksum");
    }

    private void adviceAloneMovesNothing() {
        Advice advice = await("place-regions", guest::advice, seen -> seen.has("place-regions")
                && seen.evidence("place-regions", "predicted_remote_share").getAsDouble() < 0.1);
        assertTrue(advice.evidence("place-regions", "remote_share").getAsDouble() > 0.25, advice::toString);
        assertEquals(1.0 / nodes, localShare(), 0.01);
    }

    private void applyMovesThePagesAndLeavesPinnedThreads() {
        guest.request("apply=memory");
        await("90% of the pages on their thread's node", this::localShare, s -> s >= 0.9);
        guest.request("apply=all");
        Advice advice = await("nothing more to gain", guest::advice, seen -> seen.has("nothing-to-gain"));
        assertTrue(advice.applied("pages_placed") >= 0.9 * (nodes - 1) * Advice.SHARD_BYTES / PAGE, advice::toString);
        assertEquals(0, advice.applied("threads_bound"));
        assertEquals(perWorker(node -> String.valueOf(firstCpu(node))), affinities());
        System.out.printf("%d nodes: %.1f%% of the shards' pages are on their thread's node%n", nodes,
                100 * localShare());
    }

    /** The threads are put on the wrong nodes and set free; the kernel has no reason to bring them back. */
    private void freeThreadsAreBoundToTheirMemory() {
        guest.request("apply=off");
        pinWorkers(1);
        await("remote accesses", guest::advice, seen -> seen.has("place-regions"));
        workers.forEach(tid -> guest.run("taskset -pc " + ALL_CPUS + " " + tid));
        guest.request("apply=threads");
        List<String> wanted = nodes == CPUS ? List.of("0", "1", "2", "3") : List.of("0-1", "2-3");
        await("each thread on its shard's node", this::affinities, wanted::equals);
    }

    private void stopUndoesTheBindings() {
        guest.request("apply=all,policy=interleave");
        await("bound ranges", this::heapIsBound, bound -> bound);
        guest.run("taskset -pc 0,3 " + workers.get(0));
        guest.request("stop");
        assertFalse(heapIsBound());
        assertEquals(perWorker(node -> node == 0 ? "0,3" : ALL_CPUS), affinities());
    }

    private void memoryIsLeftToUseNuma() {
        guest.run("wait; true");
        guest.start(Launch.of(Vm.DEFAULT, "Buffers").flags("-Xmx32m", "-XX:+UseNUMA").agent("apply=memory,scan=off"));
        Advice advice = Await.until("advice", NumaGuest.PATIENCE, guest::advice, seen -> !seen.kinds().isEmpty());
        assertTrue(advice.reason("apply").contains("UseNUMA"), advice.reason("apply"));
        guest.run("kill $JVM_PID; wait; true");
    }

    private void aCpuMaskThatTurnsUseNumaOffIsReported() {
        guest.start(Launch.of(Vm.DEFAULT, "Buffers").wrapper("numactl", "--cpunodebind=1", "--membind=1")
                .flags("-Xmx32m", "-XX:+UseNUMA").agent("scan=off"));
        Advice advice = Await.until("advice", NumaGuest.PATIENCE, guest::advice, seen -> !seen.kinds().isEmpty());
        assertEquals("[1]", advice.evidence("nothing-to-gain", "usable_nodes").toString());
        assertFalse(advice.evidence("nothing-to-gain", "use_numa").getAsBoolean());
        assertTrue(advice.evidence("nothing-to-gain", "use_numa_requested").getAsBoolean());
        guest.run("kill $JVM_PID; wait; true");
    }

    private void soIsOneThatTurnsZgcsOff() {
        guest.start(Launch.of(new Vm(17, Collector.ZGC), "Buffers")
                .wrapper("numactl", "--cpunodebind=1", "--membind=1").flags("-Xmx32m").agent("scan=off"));
        Advice advice = Await.until("advice", NumaGuest.PATIENCE, guest::advice, seen -> !seen.kinds().isEmpty());
        assertTrue(advice.toString().contains("That is why the collector, which would use UseNUMA, has turned it off"),
                advice::toString);
        assertFalse(advice.has("use-numa"), advice::toString);
    }

    /** A guest that gets little CPU takes few samples, so the window grows while nothing comes of it. */
    private <T> T await(String what, Callable<T> probe, Predicate<T> passes) {
        long[] since = {System.nanoTime()};
        return Await.until(what, NumaGuest.PATIENCE, () -> {
            if (System.nanoTime() - since[0] > TimeUnit.SECONDS.toNanos(4L * windowSeconds)) {
                windowSeconds *= 2;
                guest.request("window=" + windowSeconds + "s");
                since[0] = System.nanoTime();
            }
            return probe.call();
        }, passes);
    }

    private int firstCpu(int node) {
        return node * CPUS / nodes;
    }

    /** Pins worker N to the first CPU of node N + shift. */
    private void pinWorkers(int shift) {
        for (int i = 0; i < nodes; i++) {
            guest.run("taskset -pc " + firstCpu((i + shift) % nodes) + " " + workers.get(i));
        }
    }

    private List<String> perWorker(IntFunction<String> value) {
        return IntStream.range(0, nodes).mapToObj(value).toList();
    }

    private List<String> affinities() {
        String files = String.join(" ", perWorker(i -> "/proc/$JVM_PID/task/" + workers.get(i) + "/status"));
        return guest.run("sed -n 's/^Cpus_allowed_list:\\s*//p' " + files);
    }

    /** The lines of numa_maps below 4 GiB, where the heap is, and one more that marks its end. */
    private List<String> heapMappings() {
        return guest.run("sed '/^[0-9a-f]\\{9\\}/q' /proc/$JVM_PID/numa_maps");
    }

    private boolean heapIsBound() {
        return heapMappings().stream().anyMatch(line -> !line.split(" ")[1].equals("default"));
    }

    /** Of the shards' pages, those on their thread's node. A mapping's split over nodes is taken to be even. */
    private double localShare() {
        List<String> lines = heapMappings();
        double local = 0;
        for (int i = 0; i + 1 < lines.size(); i++) {
            long start = Long.parseLong(lines.get(i).split(" ")[0], 16);
            long end = Long.parseLong(lines.get(i + 1).split(" ")[0], 16);
            for (int node = 0; node < nodes; node++) {
                long overlap = Math.min(end, shards.get(node) + Advice.SHARD_BYTES) - Math.max(start, shards.get(node));
                if (overlap > 0) {
                    local += overlap * pagesOn(lines.get(i), "N" + node) / pagesOn(lines.get(i), "N\\d+");
                }
            }
        }
        return local / nodes / Advice.SHARD_BYTES;
    }

    private static double pagesOn(String line, String node) {
        Matcher counts = Pattern.compile(" " + node + "=(\\d+)").matcher(line);
        return counts.results().mapToLong(count -> Long.parseLong(count.group(1))).sum();
    }
}
