package regionscope.lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Soak;
import regionscope.support.Target;
import regionscope.support.Vm;

/** Real libraries compute the same with the agent as without it, while it samples and scans them. */
class WorkloadTest {
    private static final Map<String, Integer> SIZES =
            Map.of("H2Work", Soak.pick(2_000, 60_000), "LuceneWork", Soak.pick(2, 10));
    private static final Map<String, String> CHECKSUMS = new HashMap<>();

    static Stream<Arguments> startUpCases() {
        return cases(Vm.DEFAULT, new Vm(25, Collector.G1));
    }

    static Stream<Arguments> attachCases() {
        return cases(new Vm(25, Collector.G1), Vm.DEFAULT);
    }

    @ParameterizedTest
    @MethodSource("startUpCases")
    void checksumIsTheSameFromStartUp(String workload, Vm vm) {
        try (Target target = staged(vm, workload).agent().start()) {
            target.expect("ready");
            target.send("go");
            assertEquals(withoutAgent(workload), scanUntilChecksum(target));
        }
    }

    @ParameterizedTest
    @MethodSource("attachCases")
    void checksumIsTheSameAfterALateAttach(String workload, Vm vm) {
        try (Target target = staged(vm, workload).start()) {
            target.expect("ready");
            target.send("go");
            Await.until("the workers", () -> target.stdout().contains("checksum")
                    || target.diagnose("Thread.print").matches("(?s).*\"(h2-worker|indexer)-0\".*"));
            target.viewer("attach").ok();
            assertEquals(withoutAgent(workload), scanUntilChecksum(target));
        }
    }

    /** The long form runs every JVM; Debian builds H2 for Java 11. */
    private static Stream<Arguments> cases(Vm forH2, Vm forLucene) {
        Stream<Vm> h2 = Soak.LONG ? Vm.all().filter(vm -> vm.jdk() >= 11) : Stream.of(forH2);
        Stream<Vm> lucene = Soak.LONG ? Vm.all() : Stream.of(forLucene);
        return Stream.concat(h2.map(vm -> Arguments.of("H2Work", vm)),
                lucene.map(vm -> Arguments.of("LuceneWork", vm)));
    }

    private static Launch staged(Vm vm, String workload) {
        return Launch.of(vm, "Staged", workload, SIZES.get(workload)).flags("-Xmx1g");
    }

    private static String scanUntilChecksum(Target target) {
        do {
            JsonObject scan = target.json("scan", "--max-pause", "60s").getAsJsonObject("scan");
            assertTrue(scan.get("objects").getAsLong() > 1000, scan::toString);
            Await.sleep(200);
        } while (!target.stdout().contains("checksum"));
        return checksum(target);
    }

    private static String withoutAgent(String workload) {
        return CHECKSUMS.computeIfAbsent(workload, name -> {
            try (Target target = staged(Vm.DEFAULT, name).start()) {
                target.send("go");
                return checksum(target);
            }
        });
    }

    private static String checksum(Target target) {
        return target.expect("checksum").split(" ")[0];
    }
}
