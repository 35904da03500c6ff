package regionscope.threads;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Samples;
import regionscope.support.Target;
import regionscope.support.Vm;

/** Which threads are selected and sampled, and that the application does not notice the signal. */
class ThreadsTest {
    private static final String LONG_NAME = "a-name-of-well-over-fifteen-characters-";

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachJdk")
    void selectionFollowsWholeNamesAndRenamesAfterALateAttach(Vm vm) {
        try (Target target = ready(Launch.of(vm, "ThreadLab").flags("-Xcheck:jni"))) {
            String early = target.ask("busy " + LONG_NAME + 1);
            target.ask("busy " + LONG_NAME + 2);
            target.ask("crowd 40");
            target.viewer("attach", "scan=off,threads=" + LONG_NAME + "1+late-*+!late-2").ok();
            String late = target.ask("idle late-1");
            target.ask("idle late-2");

            Samples seen = Samples.await(target, "samples",
                    now -> now.of(LONG_NAME + 1) > 10 && now.thread("late-2").isPresent());
            assertEquals(List.of(LONG_NAME + 1, "late-1"), seen.selected());
            assertEquals(early, seen.thread(LONG_NAME + 1).orElseThrow().get("tid").getAsString());
            assertEquals(late, seen.thread("late-1").orElseThrow().get("tid").getAsString());
            assertEquals(0, seen.of(LONG_NAME + 2));

            target.ask("rename " + LONG_NAME + "2 late-3");
            target.ask("rename late-1 retired");
            target.ask("end " + LONG_NAME + 1);
            target.awaitStatus("the renames", status -> new Samples(status).selected().equals(List.of("late-3"))
                    && new Samples(status).of("late-3") > 0);
            assertFalse(target.stdout().contains("WARNING"), target.stdout());
        }
    }

    @Test
    void selectionChangesWithoutDynamicLoading() throws IOException {
        Launch launch = Launch.of(new Vm(25, Collector.G1), "ThreadLab").flags("-XX:-EnableDynamicAgentLoading");
        try (Target target = ready(launch.agent("threads=one"))) {
            target.ask("busy one");
            target.ask("busy two");
            Samples.await(target, "the first thread's samples", now -> now.of("one") > 10);
            target.viewer("attach", "threads=two").ok();
            Samples seen = Samples.await(target, "the second thread's samples", now -> now.of("two") > 10);
            assertEquals(List.of("two"), seen.selected());
            assertEquals(0, seen.of("one"));
            assertEquals(1, timers(target));

            target.viewer("attach", "threads=none").ok();
            assertEquals(0, Samples.now(target).figure("samples"));
            assertEquals(0, timers(target));
        }
    }

    @Test
    void aFilterThatMatchesNothingGetsNearNames() {
        try (Target target = lab("threads=HTTP-Worker")) {
            target.ask("idle http-worker-1");
            target.ask("exotic");
            JsonObject selection = Samples.now(target).document().getAsJsonObject("selection");
            assertEquals(0, selection.get("matched").getAsInt());
            assertEquals("http-worker-1", selection.getAsJsonArray("near_names").get(0).getAsString());
            assertTrue(target.viewer("status").ok().matches("(?s).*HTTP-Worker.*http-worker-1.*"));

            String exotic = "caf\u00e9, a=b \ud83d\ude80";
            target.viewer("attach", "threads=" + exotic.replace(",", "\\,")).ok();
            assertEquals(List.of(exotic), Samples.now(target).selected());
        }
    }

    @Test
    void aReusedTidInheritsNothing() {
        try (Target target = lab("threads=first")) {
            target.ask("twice");
            JsonObject first = Samples.await(target, "samples", now -> now.of("first") > 10).thread("first").get();
            target.ask("end first");
            Samples seen = Samples.await(target, "the second thread", now -> now.thread("second").isPresent());
            JsonObject second = seen.thread("second").orElseThrow();
            assertEquals(first.get("tid"), second.get("tid"));
            assertEquals(List.of(), seen.selected());
            assertEquals(0, seen.of("second"));
            assertEquals(0, second.getAsJsonObject("regions").size());
        }
    }

    /** Beside virtual threads, the agent is not told of a thread's end. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void churnLeavesNoThreadOrTimerBehind(boolean virtual) throws IOException {
        try (Target target = Launch.of(new Vm(21, Collector.G1), "ThreadLab").agent("scan=off").start()) {
            target.expect("ready");
            target.ask(virtual ? "carriers" : "idle other");
            target.ask("churn 1000");
            target.ask("busy after");
            Samples seen = Samples.await(target, "samples", now -> now.of("after") > 10);
            assertTrue(seen.selected().stream().noneMatch(name -> name.matches("brief-.*|regionscope.*")),
                    seen::toString);
            Await.until("a timer for each thread", () -> Samples.now(target).threads().size() == timers(target));
        }
    }

    /** The kernel numbers a process's timers in order, so the newest tells how many there have been. */
    @Test
    void threadsThatEndAtOnceGetNoTimer() throws IOException {
        try (Target target = lab("scan=off")) {
            int lasted = Integer.parseInt(target.ask("churn 1000"));
            target.ask("busy after");
            Samples seen = Samples.await(target, "samples", now -> now.of("after") > 0);
            int newest = timerIds(target).max().orElseThrow();
            assertTrue(newest <= seen.threads().size() + lasted + 1, newest + " timers; " + lasted + " lasted");
        }
    }

    @Test
    void theSamplesOfEndedThreadsAreSummedApart() {
        try (Target target = lab("threads=worker-*,sample=250hz")) {
            target.ask("busy worker-1");
            target.ask("busy worker-2");
            Samples before = Samples.await(target, "samples",
                    now -> now.of("worker-1") > 20 && now.of("worker-2") > 20);
            assertEquals(0, before.figure("ended_samples"));
            target.ask("end worker-1");
            target.ask("end worker-2");
            target.ask("busy worker-3");
            Samples seen = Samples.await(target, "the ends",
                    now -> now.of("worker-3") > 0 && now.figure("ended_threads") == 2);
            assertTrue(seen.figure("ended_samples") >= before.figure("samples"), seen::toString);
            assertEquals(seen.figure("samples"), seen.figure("ended_samples") + seen.of("worker-3"));
        }
    }

    /** The kernel's count of each thread's CPU time is the oracle. */
    @Test
    void sharesStayRightWhenTheRateRises() {
        try (Target target = lab("scan=off,threads=early+late")) {
            target.ask("idle early");
            target.ask("idle late");
            Await.until("their timers", () -> timers(target) == 2);
            target.ask("spend early 1000");
            assertEquals(10, Samples.now(target).figure("requested_hz"));
            target.viewer("attach", "sample-now").ok();
            target.ask("spend late 1000");
            Samples seen = Samples.now(target);
            assertEquals(250, seen.figure("requested_hz"));
            assertTrue(seen.figure("samples") > 80, seen::toString);
            assertEquals(0.5, seen.of("early") / seen.figure("samples"), 0.12, seen::toString);
        }
    }

    @Test
    void blockingCallsSeeNoEintrAndErrnoHolds() {
        try (Target target = lab("sample=1000hz")) {
            target.ask("blocking sleeper");
            Samples.await(target, "samples", now -> now.of("sleeper") > 150);
            assertEquals("0", target.ask("faults"));
        }
    }

    @Test
    void aCoroutinesSmallStackIsLeftAlone() {
        try (Target target = lab("threads=guest")) {
            target.ask("coroutine guest");
            Samples.await(target, "samples", now -> now.of("guest") > 20);
        }
    }

    @Test
    void noHandlerIsStolen() {
        try (Target target = ready(Launch.of(Vm.DEFAULT, "ThreadLab"))) {
            target.ask("take free");
            // Not all that were taken: an emulator keeps the last two for itself.
            String arriving = target.ask("raise");
            assertTrue(Integer.parseInt(arriving) >= 28, arriving);
            target.viewer("attach").ok();
            Samples seen = Samples.now(target);
            JsonObject feature = seen.document().getAsJsonObject("features").getAsJsonObject("sampling");
            assertTrue(feature.get("reason").getAsString().contains("signal"), feature::toString);
            assertTrue(seen.document().get("sampling").isJsonNull());
            assertEquals(arriving, target.ask("raise"));
        }
    }

    @Test
    void samplingMovesOnWhenItsSignalIsTaken() {
        try (Target target = lab("")) {
            Samples.await(target, "sampling", now -> now.figure("requested_hz") > 0);
            assertEquals("1", target.ask("take used"));
            target.ask("busy after");
            Samples.await(target, "samples", now -> now.of("after") > 10);
            assertEquals("1", target.ask("raise"));
        }
    }

    @Test
    void aSignalThatIsPendingAtStopDoesNoHarm() throws IOException {
        try (Target target = lab("")) {
            target.ask("hold");
            target.viewer("attach", "stop").ok();
            Await.until("the timers to go", () -> timers(target) == 0);
            assertEquals("ok", target.ask("release"));
            target.ask("busy again");
            target.viewer("attach").ok();
            Samples.await(target, "samples", now -> now.of("again") > 10);
            assertTrue(timers(target) > 0);
            target.finish().ok();
        }
    }

    @Test
    void timersTakeAtMostHalfOfThePendingSignals() throws IOException {
        try (Target target = ready(Launch.of(Vm.DEFAULT, "ThreadLab").wrapper("prlimit", "--sigpending=40").agent())) {
            target.ask("crowd 50");
            Samples.await(target, "threads without a timer",
                    now -> now.figure("untimed_threads") >= now.threads().size() - 20);
            assertTrue(timers(target) <= 20);
        }
    }

    @Test
    void samplesExpireAndTheRateIsTheOneAchieved() {
        try (Target target = lab("threads=worker,sample=5000hz,window=1s")) {
            target.ask("busy worker");
            Samples seen = Samples.await(target, "samples", now -> now.of("worker") > 5);
            assertEquals(5000, seen.figure("requested_hz"));
            assertTrue(seen.figure("achieved_hz") < 1500, seen::toString);
            target.ask("end worker");
            assertEquals(List.of(), Samples.await(target, "no samples", now -> now.figure("samples") == 0)
                    .hot("fields"));
        }
    }

    private static Target lab(String options) {
        return ready(Launch.of(Vm.DEFAULT, "ThreadLab").agent(options));
    }

    private static Target ready(Launch launch) {
        Target target = launch.start();
        target.expect("ready");
        return target;
    }

    private static long timers(Target target) throws IOException {
        return timerIds(target).count();
    }

    private static IntStream timerIds(Target target) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + target.pid() + "/timers")).stream()
                .filter(line -> line.startsWith("ID:")).mapToInt(line -> Integer.parseInt(line.substring(3).strip()));
    }
}
