package regionscope.advice;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Advice;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Depth;
import regionscope.support.Launch;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The findings about a full heap, from surveys alone, and that following them works. */
class MemoryAdviceTest {
    private static final String PRESSURE = "heap-pressure";
    private static final String CHURN = "humongous-churn";
    private static final String LOADERS = "class-loader-leak";
    private static final String FINALIZERS = "finalizer-backlog";

    static Stream<Vm> oldAndNew() {
        return Depth.FULL ? Vm.eachCollector()
                : Stream.of(new Vm(8, Collector.PARALLEL), new Vm(25, Collector.G1)).filter(Vm::wanted);
    }

    private static Launch troubles(Vm vm) {
        return Launch.of(vm, "Troubles").flags("-Xmx64m").agent("scan=200ms");
    }

    /** The advice that follows a survey which began after this call. */
    private static Advice surveyed(Target target) {
        long before = surveys(new Advice(target.json("status")));
        target.awaitStatus("two surveys", status -> surveys(new Advice(status)) >= before + 2);
        target.viewer("attach", "scan=200ms").ok();
        return new Advice(target.json("status"));
    }

    private static long surveys(Advice advice) {
        return advice.document().getAsJsonObject("scan_plan").get("surveys").getAsLong();
    }

    private static Advice awaitHolder(Target target, String kind) {
        return new Advice(target.awaitStatus(kind + " with a holder",
                status -> new Advice(status).has(kind) && !new Advice(status).evidence(kind, "holder").isJsonNull()));
    }

    @ParameterizedTest
    @MethodSource("oldAndNew")
    void pressureNamesTheHolderAndAHeapThatEndsIt(Vm vm) {
        boolean fixedOld = vm.collector() == Collector.SERIAL || vm.collector() == Collector.PARALLEL;
        String fill = "fill " + (fixedOld ? 88 : vm.collector().concurrent() ? 103 : 109);
        String flag;
        try (Target target = troubles(vm).flags("-Xmx128m").start()) {
            target.ask(fill);
            Advice advice = awaitHolder(target, PRESSURE);
            assertEquals("Troubles$Shop.orders", advice.evidence(PRESSURE, "holder").getAsString());
            flag = advice.text(PRESSURE, "action");
        }
        try (Target target = troubles(vm).flags(flag).start()) {
            target.ask(fill);
            assertFalse(surveyed(target).has(PRESSURE));
        }
    }

    @Test
    void churnAgreesWithTheLogAndItsRegionSizeEndsIt() throws IOException {
        String flag;
        try (Target target = troubles(Vm.DEFAULT).flags("-Xlog:gc:file=gc.log").start()) {
            Advice advice = Await.until(CHURN + " with a size", () -> {
                target.ask("derive 100");
                return new Advice(target.json("status"));
            }, seen -> seen.has(CHURN) && !seen.evidence(CHURN, "object_bytes").isJsonNull());
            assertEquals(600_016, advice.evidence(CHURN, "object_bytes").getAsLong());
            assertTrue(advice.text(CHURN, "action").endsWith("regionscope allocations " + target.pid()));
            assertTrue(advice.text(CHURN, "later_action").endsWith("the agent option allocations=on."));
            flag = advice.text(CHURN, "action").split(" ")[0];
            long logged = humongousCollections(target);
            assertEquals(logged, surveyed(target).evidence(CHURN, "humongous_collections").getAsLong(), logged / 10.0);

            target.viewer("attach", "allocations=on").ok();
            advice = Await.until("its site", () -> {
                target.ask("derive 100");
                return new Advice(target.json("status"));
            }, seen -> !seen.evidence(CHURN, "site").isJsonNull());
            assertTrue(advice.text(CHURN, "action").contains("come from Troubles.derive:"),
                    advice::toString);
        }
        try (Target target = troubles(Vm.DEFAULT).flags("-Xlog:gc:file=gc.log", flag).start()) {
            target.ask("derive 1000");
            assertEquals(0, humongousCollections(target));
            assertFalse(surveyed(target).has(CHURN));
        }
    }

    private static long humongousCollections(Target target) throws IOException {
        return Files.readAllLines(target.folder().resolve("gc.log")).stream()
                .filter(line -> line.contains("(G1 Humongous Allocation)")).count();
    }

    @ParameterizedTest
    @MethodSource("oldAndNew")
    void copiesOfOneApplicationAreALeakButDifferentOnesAreNot(Vm vm) {
        try (Target target = troubles(vm).start()) {
            target.ask("side-by-side 30");
            assertFalse(surveyed(target).has(LOADERS));
            target.ask("clean-redeploy 1");
            target.ask("redeploy 39");
            awaitHolder(target, LOADERS);
            Advice advice = surveyed(target);
            assertEquals("Plugins$Loader", advice.evidence(LOADERS, "loader_class").getAsString());
            assertEquals(40, advice.evidence(LOADERS, "loaders").getAsInt());
            assertEquals("Plugins.LISTENERS", advice.evidence(LOADERS, "holder").getAsString());
            target.ask("clean-redeploy 40");
            assertFalse(surveyed(target).has(LOADERS));
        }
    }

    @ParameterizedTest
    @MethodSource("oldAndNew")
    void aSlowFinalizerIsNamedOnceTheCollectorHasQueuedItsObjects(Vm vm) {
        try (Target target = troubles(vm).flags("-Xmn32m").start()) {
            target.ask("gc");
            target.ask("cursors 3000");
            assertFalse(vm.collector() == Collector.G1 && surveyed(target).has(FINALIZERS));
            target.ask("gc");
            Advice advice = Advice.await(target, FINALIZERS);
            assertEquals("Troubles$FinalizedCursor", advice.evidence(FINALIZERS, "class").getAsString());
            assertTrue(advice.evidence(FINALIZERS, "objects").getAsInt() <= 3000);
            target.kill();
        }
    }
}
