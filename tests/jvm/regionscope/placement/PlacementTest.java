package regionscope.placement;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import regionscope.support.Advice;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Collector;
import regionscope.support.Command;
import regionscope.support.Launch;
import regionscope.support.Result;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Vm;

/** Placement advice on this machine's CPUs 0 and 1, for its own topology and for others. */
class PlacementTest {
    private static final String VERDICT = "nothing-to-gain";

    private static Launch shards(Vm vm, int arrays, String options) {
        return Launch.of(vm, "Shards", 2, arrays).wrapper("taskset", "-c", "0,1").agent(options);
    }

    private static void pin(long tid, String cpus) {
        Command.run("taskset", "-pc", cpus, tid).ok();
    }

    /** Every request is followed by a digest. */
    private static Advice digested(Target target) {
        target.viewer("attach", "scan=off").ok();
        return new Advice(target.json("status"));
    }

    /** Pins worker N to CPU N, sets them to work, and returns their tids. */
    private static List<Long> startPinned(Target target) {
        List<Long> workers = Advice.numbers(target.expect("tids")).subList(1, 3);
        pin(workers.get(0), "0");
        pin(workers.get(1), "1");
        target.send("go");
        target.expect("checksum");
        return workers;
    }

    /** The nodes advised for the regions that hold a good part of a thread's samples. */
    private static Set<String> advisedFor(Advice advice, long tid) {
        JsonObject thread = Advice.objects(advice.document().getAsJsonArray("threads")).stream()
                .filter(one -> one.get("tid").getAsLong() == tid).findFirst().orElseThrow();
        JsonObject regions = thread.getAsJsonObject("regions");
        return advice.rows().stream().filter(row -> {
            JsonElement samples = regions.get(row.get("region").getAsString());
            return samples != null && samples.getAsInt() >= 30;
        }).map(row -> row.get("advised").toString()).collect(Collectors.toSet());
    }

    @ParameterizedTest
    @CsvSource({"17, two-nodes, 1", "25, gap, 8", "21, memoryless, 2"})
    void eachShardIsAdvisedToAUsableNodeNearItsThread(int jdk, String tree, String secondNode) {
        try (Target target = shards(new Vm(jdk, Collector.G1), 2, Advice.topology(tree)).start()) {
            List<Long> workers = startPinned(target);
            Advice advice = Advice.await(target, "place-regions");
            assertEquals("hottest", advice.placement().get("policy").getAsString());
            assertEquals(Set.of("0"), advisedFor(advice, workers.get(0)));
            assertEquals(Set.of(secondNode), advisedFor(advice, workers.get(1)));
            assertEquals("[0," + secondNode + "]", advice.evidence("place-regions", "usable_nodes").toString());
            assertTrue(advice.evidence("place-regions", "predicted_remote_share").getAsDouble()
                    < advice.evidence("place-regions", "remote_share").getAsDouble());
            assertTrue(advice.placement().get("region_nodes").isJsonNull());
            assertFalse(advice.has("place-threads") || advice.has(VERDICT), advice::toString);
        }
    }

    @Test
    void dataThatBothNodesUseIsInterleavedAndTheFindingGoesWithTheSamples() {
        try (Target target = shards(Vm.DEFAULT, 1, Advice.topology("gap") + ",window=2s").start()) {
            startPinned(target);
            assertEquals("numactl --interleave=0,8 java ...",
                    Advice.await(target, "interleave").text("interleave", "action"));
            target.viewer("attach", "sample=off").ok();
            assertTrue(Advice.await(target, "not-enough-data").text("not-enough-data", "action").contains("sample="));
        }
    }

    @Test
    void threadsThatWanderBetweenNodesAreEachGivenOne() {
        try (Target target = shards(Vm.DEFAULT, 2, Advice.topology("two-nodes")).start()) {
            List<Long> workers = startPinned(target);
            int[] turn = {0};
            Advice advice = Await.until("place-threads", () -> {
                pin(workers.get(++turn[0] % 2), "0");
                pin(workers.get(1 - turn[0] % 2), "1");
                Await.sleep(300);
                workers.forEach(tid -> pin(tid, "0,1"));
                return digested(target);
            }, seen -> seen.has("place-threads"));
            for (JsonObject group : Advice.objects(advice.evidence("place-threads", "groups").getAsJsonArray())) {
                assertEquals(1, group.get("threads").getAsInt(), advice::toString);
                assertEquals(group.get("node").getAsInt() == 0 ? "0-3" : "4-7", group.get("cpus").getAsString());
            }
            assertTrue(advice.text("place-threads", "summary").contains("shard-"), advice::toString);
        }
    }

    @Test
    void onOneNodeThereIsNothingToGainAndTheEffectiveUseNumaIsStated() {
        try (Target target = Launch.of(Vm.DEFAULT, "Buffers").wrapper("numactl", "--cpunodebind=0", "--membind=0")
                .flags("-XX:+UseNUMA").agent("apply=all").start()) {
            target.ask("hold 1 2000000");
            assertTrue(target.jcmd("VM.flags", "-all").matches("(?s).* UseNUMA +:?= false.*"));
            Advice advice = digested(target);
            assertEquals(List.of(VERDICT), advice.kinds());
            assertFalse(advice.evidence(VERDICT, "use_numa").getAsBoolean());
            assertTrue(advice.evidence(VERDICT, "use_numa_requested").getAsBoolean());
            assertTrue(advice.text(VERDICT, "summary").contains("turned it off"));
            assertEquals(Set.of("0", "null"), advice.placement().getAsJsonArray("region_nodes").asList().stream()
                    .map(JsonElement::toString).collect(Collectors.toSet()));
            assertEquals(0, advice.applied("rounds"));
        }
    }

    @ParameterizedTest
    @CsvSource({"errno, apply=memory, Operation not permitted", "kill, apply=off, seccomp"})
    void pageNodesAreUnknownWhereTheKernelMayNotBeAsked(String refusal, String options, String cause) {
        try (Target target = Launch.of(Vm.DEFAULT, "Buffers")
                .wrapper(Build.tool("deny_calls"), refusal, "move_pages,mbind,get_mempolicy")
                .agent(options).start()) {
            target.ask("hold 1 2000000");
            Advice advice = digested(target);
            assertTrue(advice.placement().get("region_nodes").isJsonNull());
            assertTrue(advice.reason("pages").contains(cause), advice.reason("pages"));
            assertEquals(options.equals("apply=memory") ? advice.reason("pages") : "null", advice.reason("apply"));
            assertEquals("", target.finish().err());
            assertEquals(0, target.process().exitValue());
        }
    }

    @Test
    void aBadTreeIsRefusedWithItsCause() throws IOException {
        Path tree = Scratch.folder();
        Files.writeString(Files.createDirectories(tree.resolve("devices/system/node/node0")).resolve("cpulist"), "x");
        Result result = Launch.of(Vm.DEFAULT, "Buffers").agent("topology=" + tree).run();
        assertNotEquals(0, result.status());
        assertTrue(result.err().contains("node0/cpulist is not a list of CPUs"), result.err());
    }
}
