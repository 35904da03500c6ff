package regionscope.lifecycle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.Residents.at;
import static regionscope.support.ViewerChecks.lacks;
import static regionscope.support.ViewerChecks.shows;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Collector;
import regionscope.support.Command;
import regionscope.support.Launch;
import regionscope.support.Residents;
import regionscope.support.Result;
import regionscope.support.Soak;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The application runs, whatever fails under the agent. */
class FailingCallsTest {
    private static final String MARK = "failcall: ";
    /** The calls vary with the classes that the JVM has loaded by then, so one run without a failure is not the end. */
    private static final int RUNS_PAST_THE_END = Soak.pick(3, 50);

    /** The JVM's exit waits for the agent's first pass, so each run covers a whole start and stop. */
    @Test
    void startUpSurvivesTheFailureOfEachCallInTurn() {
        Set<String> failed = new TreeSet<>();
        for (int number = 1, last = 0; number <= last + RUNS_PAST_THE_END; number++) {
            Result result = failing(Soak.pick("site", "call"), number)
                    .agent("file=kept-%t,natives=java.io.*").run();
            assertEquals(Residents.READY, result.ok(), result.err());
            assertTrue(result.err().lines().allMatch(line -> line.startsWith(MARK) || line.startsWith("regionscope: ")),
                    result.err());
            last = result.err().contains(MARK) ? number : last;
            result.err().lines().filter(line -> line.startsWith(MARK))
                    .forEach(line -> failed.add(line.substring(MARK.length())));
        }
        // The JVM's thread and the agent's take turns differently in each run, so a single place may be passed over.
        assertTrue(failed.size() >= 25 && failed.containsAll(List.of("malloc", "mmap", "open")),
                failed::toString);
    }

    @Test
    void aScanOrSurveyWithoutMemoryIsRightOrRefusedAndTheNextOneWorks() {
        boolean failed = true;
        for (int number = Soak.pick(30, 90); failed; number += Soak.pick(29, 1)) {
            try (Target target = Residents.ready(failing("memory", number).agent("scan=off,sample=off"))) {
                // The failure may have kept the agent from starting.
                target.viewer("attach", "scan=1h,pause=0").ok();
                target.awaitStatus("the survey's end", status -> !at(status, "scan_plan.surveying").getAsBoolean());
                Result first = target.viewer("scan", "--max-pause", "60s", "--json");
                if (first.status() == 0) {
                    assertEquals(100_000, Residents.links(
                            target.awaitStatus("the classes", status -> !status.get("classes").isJsonNull())));
                } else {
                    Residents.assertOneLine(first.err(), " memory ");
                    Residents.assertScans(target.pid());
                }
                Result result = target.finish();
                assertEquals(Residents.READY, result.ok());
                failed = result.err().contains(MARK);
            }
        }
    }

    @Test
    void anAgentThatGotNoThreadWorksInFullWhenItIsAttachedLater() {
        String options = "scan=off,natives=java.util.zip.Deflater.*";
        try (Target target = Residents.ready(failing("thread", 1).agent(options))) {
            Await.until("the failure", () -> target.stderr().contains("cannot create the agent's thread"));
            target.viewer("attach", options).ok();
            target.ask("deflate");
            target.awaitStatus("the call", status -> status.get("natives").toString().contains("deflateBytesBytes"));
        }
    }

    @Test
    void aJvmWithNoDescriptorToSpareGoesOnAndNamesThatCause() {
        Launch launch = Residents.on(Vm.DEFAULT).agent("scan=off").wrapper("prlimit", "--nofile=128");
        try (Target target = Residents.publishing(launch)) {
            target.ask("files");
            target.viewer("attach", "file=kept,policy=local").ok();
            JsonObject status = target.json("status");
            assertTrue(at(status, "features.file.reason").getAsString().contains("Too many open files"));
            assertFalse(status.get("features").toString().contains("seccomp"), status.get("features")::toString);
            Residents.assertScans(target.pid());
        }
    }

    @Test
    void aWriteThatNeverReturnsHoldsUpNoThreadNoCollectionAndNoExit() {
        try (Target target = Residents.ready(failing("stall", 12).agent())) {
            Await.until("the stall", () -> target.stderr().contains(MARK));
            for (String command : List.of("threads 5", "load", "gc")) {
                assertEquals("done", target.ask(command));
            }
            target.send("exit 7");
            assertEquals(7, target.waitFor().status());
        }
    }

    @Test
    void callsThatASeccompFilterRefusesCostOnlyTheFeaturesThatNeedThem() {
        Launch launch = Residents.on(Vm.DEFAULT).agent("scan=1ms")
                .wrapper(Build.tool("deny_calls"), "errno", "process_vm_readv,timer_create,getrandom,fallocate");
        try (Target target = Residents.publishing(launch)) {
            target.ask("load");
            Residents.assertOneLine(target.viewer("scan").err(), "process_vm_readv");
            JsonObject status = target.json("status");
            assertTrue(at(status, "heap.used_bytes").getAsLong() > 0);
            assertTrue(at(status, "heap.live_bytes").isJsonNull());
            assertFalse(at(status, "features.sampling.available").getAsBoolean());
            assertWhyNamesTheCall(target);
            assertEquals(new Result(0, "ready\ndone\n", ""), target.finish());
        }
    }

    @Test
    void afterAnAttachToZgcTheRefusedCallIsTheReasonForAllThatIsUnknown() {
        Launch launch = Residents.on(new Vm(17, Collector.ZGC))
                .wrapper(Build.tool("deny_calls"), "errno", "process_vm_readv");
        try (Target target = Residents.ready(launch)) {
            assertWhyNamesTheCall(target);
            Residents.assertOneLine(target.viewer("allocations").err(), "process_vm_readv");
            shows(target.viewer("allocations", "--last").ok(), "unavailable: the process_vm_readv");
            lacks(target.viewer("status", "--json").ok(), "self-check");
        }
    }

    /** The watch is longer than a test may wait. */
    private static void assertWhyNamesTheCall(Target target) {
        JsonObject answer = target.json("why", "--duration", "1h");
        assertEquals("unknown", at(answer, "verdict.state").getAsString());
        shows(at(answer, "verdict.summary").getAsString(), "process_vm_readv", "holders");
        shows(at(answer, "verdict.action").getAsString(), "seccomp");
        shows(target.viewer("memory").ok(), "heap unknown", "No split the process_vm_readv");
    }

    /** The calls that systemd's SystemCallFilter=~@resources answers by killing. HotSpot makes none of them. */
    @Test
    void aHardenedServiceIsSampledSurveyedAndScannedWithoutBeingKilled() {
        String calls = "ioprio_set,mbind,migrate_pages,move_pages,sched_setaffinity,sched_setattr,sched_setparam,"
                + "sched_setscheduler,set_mempolicy,setpriority,setrlimit";
        Launch launch = Residents.on(Vm.DEFAULT).agent("scan=1ms,pause=0")
                .wrapper(Build.tool("deny_calls"), "kill", calls);
        try (Target target = Residents.ready(launch)) {
            target.awaitStatus("a survey", status -> at(status, "scan_plan.surveys").getAsInt() > 0);
            target.ask("load");
            target.awaitStatus("a sample", status -> at(status, "sampling.heap_samples").getAsLong() > 0);
            Residents.assertScans(target.pid());
            assertEquals(new Result(0, "ready\ndone\n", ""), target.finish());
        }
    }

    @Test
    void aJvmThatIsNotHotSpotStartsWithOneLine() {
        assertEquals(new Result(0, "", "regionscope: not started: this JVM is not HotSpot\n"),
                Command.run(Build.tool("foreign_vm"), Build.AGENT));
    }

    private static Launch failing(String mode, int number) {
        return Residents.on(Vm.DEFAULT)
                .flags("-agentpath:" + Build.library("failcall") + "=" + mode + "," + number + "," + Build.AGENT);
    }
}
