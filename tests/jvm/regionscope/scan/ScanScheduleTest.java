package regionscope.scan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Containers;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Launch;
import regionscope.support.RegionChecks;
import regionscope.support.Result;
import regionscope.support.Scratch;
import regionscope.support.Vm;

/** When the agent may stop the application for a scan, and what it does when it may not. */
class ScanScheduleTest {
    /** Automatic scans may take 0.1% of wall time. */
    private static final int SCAN_SPACING = 1000;

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#eachCollector")
    void thePauseLimitIsZeroAndUnderAutoFollowsTheCollector(Vm vm) {
        try (Lab lab = Lab.start(vm, "scan=off")) {
            assertEquals(0, lab.view().real("scan_plan.pause_limit_ms"));
            lab.configure("pause=auto");
            lab.eventually(view -> assertEquals(vm.collector().concurrent() ? 0 : 50,
                    view.real("scan_plan.pause_limit_ms")));
        }
    }

    @Test
    void onG1ItIsAQuarterOfThePauseGoalUnlessGiven() {
        try (Lab lab = Lab.start(Vm.DEFAULT, "pause=auto", "-XX:MaxGCPauseMillis=40")) {
            lab.eventually(view -> assertEquals(10, view.real("scan_plan.pause_limit_ms")));
            lab.configure("pause=75ms");
            assertEquals(75, lab.view().real("scan_plan.pause_limit_ms"));
        }
    }

    @Test
    void aRequestOverItsLimitIsRefusedWithTheValueNeeded() {
        try (Lab lab = Lab.start(Vm.DEFAULT, "scan=off", "-Xms256m")) {
            lab.ask("shape random 1000000");
            lab.ask("gc");
            RegionChecks.awaitUsedBytes(lab);
            Result refusal = lab.target.viewer("scan", "--max-pause", "1ms");
            assertEquals(1, refusal.status(), refusal.toString());
            assertEquals(1, refusal.err().lines().count(), refusal.err());
            assertFalse(lab.view().has("scan"), "a refused scan publishes nothing");

            Matcher needed = Pattern.compile("--max-pause[= ](\\d[\\d.]*m?s)").matcher(refusal.err());
            assertTrue(needed.find(), refusal.err());
            // A loaded machine can overrun any estimate, but then too the message must lead somewhere.
            Result retry = lab.target.viewer("scan", "--json", "--max-pause", needed.group(1));
            for (int attempt = 0; retry.status() != 0 && attempt < 3; attempt++) {
                assertTrue(needed.reset(retry.err()).find(), retry.err());
                retry = lab.target.viewer("scan", "--json", "--max-pause", needed.group(1));
            }
            assertEquals(1_000_000, new HeapView(retry.json()).objects("LabShapes$Node"));
        }
    }

    /** The four wait side by side, since each must be watched for seconds. */
    @Test
    void nobodyIsStoppedWithoutNeedOrLeave() {
        try (Lab off = Lab.start(Vm.DEFAULT, "scan=off");
                Lab tooBig = Lab.start(Vm.DEFAULT, "pause=1ms");
                Lab pauseless = Lab.start(new Vm(21, Collector.SHENANDOAH), "");
                Lab plain = Lab.start(Vm.DEFAULT, "pause=10s")) {
            tooBig.ask("shape random 1000000");
            HeapView scanned = plain.await("the scan after start-up", view -> view.has("scan"));
            assertEquals("approximate", scanned.text("references_quality"));
            List<Lab> surveyed = List.of(tooBig, pauseless);
            for (Lab lab : surveyed) {
                HeapView view = lab.await("the survey after start-up", seen -> seen.has("holders"));
                assertEquals("sampled", view.text("references_quality"));
                assertEquals(lab == tooBig, view.has("scan_plan.reason"),
                        "it says why a scan that is allowed did not run");
            }

            // A heap that was still being built during a marking gets one more.
            Await.until("the markings to have seen the heaps at rest", () -> {
                long first = tooBig.view().scanNumber() + pauseless.view().scanNumber() + plain.view().scanNumber();
                // Long enough for the time budgets to allow another round.
                Await.sleep(12_000);
                return first == tooBig.view().scanNumber() + pauseless.view().scanNumber() + plain.view().scanNumber();
            });
            assertEquals(1, plain.view().number("scan_plan.scans"), "scans of an idle JVM");
            assertEquals(1, pauseless.view().number("scan_plan.surveys"), "surveys of an idle JVM");
            for (Lab lab : surveyed) {
                assertEquals(0, lab.view().number("scan_plan.scans"));
                assertEquals("estimated", lab.view().text("heap.live_quality"));
            }
            HeapView untouched = off.view();
            assertEquals(0, untouched.number("scan_plan.scans") + untouched.number("scan_plan.surveys"));
            assertTrue(untouched.references.isEmpty() && !untouched.has("scan"), untouched.toString());

            plain.ask("young-gc");
            pauseless.ask("young-gc");
            pauseless.await("a survey of a JVM that is busy again", view -> view.number("scan_plan.surveys") > 1);
            // The next scan is a thousand times this one's length away, which may be minutes.
            HeapView later = plain.view();
            assertTrue(later.number("scan_plan.scans") == 1 || later.number("scan.timestamp_ms")
                    - scanned.number("scan.timestamp_ms") >= 0.9 * SCAN_SPACING * scanned.real("scan.pause_ms"),
                    scanned + " then " + later);
        }
    }

    @Test
    void aScanThatGaveUpPublishesOnlyTheReason() {
        try (Lab lab = Lab.start(Vm.DEFAULT, "scan=off,interval=20ms", "-Xms512m", "-Xmx512m", "-Xmn300m")) {
            lab.ask("roots");
            HeapView before = lab.scan();
            // One chain is marked many times more slowly than any estimate from its size.
            lab.ask("shape list 6000000");
            Result result = Await.until("a scan to give up", () -> lab.target.viewer("scan", "--max-pause",
                    (lab.view().number("scan_plan.predicted_pause_ms") + 1) + "ms"),
                    seen -> seen.status() == 0 || seen.err().contains("gave up"));
            HeapView view = lab.view();
            assertEquals(1, result.status(), view.toString());
            assertEquals(1, view.number("scan_plan.abandoned"));
            assertEquals(before.scanNumber(), view.scanNumber(), view.toString());
            assertNotNull(view.text("scan_plan.reason"));
            assertEquals(0, view.objects("LabShapes$Node"));
            assertEquals(before.number("heap.live_bytes"), view.number("heap.live_bytes"));

            assertEquals(6_000_000, lab.scan().objects("LabShapes$Node"), "the next scan starts from nothing");
        }
    }

    /** The limits are files in a tree that stands in for the kernel's, in both of its forms. */
    @ParameterizedTest
    @CsvSource({"echo 150000 100000 >cpu.max, memory.max, memory.current, inactive_file",
        "echo 150000 >cpu.cfs_quota_us; echo 100000 >cpu.cfs_period_us, memory.limit_in_bytes, memory.usage_in_bytes,"
            + " total_inactive_file"})
    void keepsWithinTheContainersLimits(String quota, String limitFile, String usageFile, String cache)
            throws IOException {
        Path groups = Scratch.folder();
        Files.writeString(groups.resolve(limitFile), "500000000");
        Files.writeString(groups.resolve(usageFile), "495000000");
        Object[] wrapper = Containers.mounting("(cd " + groups + "; ln -s . cpu; ln -s . memory; " + quota
                + "); mount --bind " + groups + " /sys/fs/cgroup");
        try (Lab lab = new Lab(Launch.of(Vm.DEFAULT, "HeapLab").wrapper(wrapper).flags("-XX:-UseContainerSupport")
                .agent("scan=10ms,pause=" + Lab.ANY_PAUSE))) {
            HeapView view = lab.await("a reason", seen -> seen.has("scan_plan.reason"));
            assertTrue(view.text("scan_plan.reason").contains("MiB to spare"), view.toString());
            assertEquals(0, view.number("scan_plan.scans") + view.number("scan_plan.surveys"));

            // Most of the usage turns out to be page cache; in version 1, that of a group below.
            Files.writeString(groups.resolve("memory.stat"), "active_file 0\n" + cache + " 395000000\n"
                    + (cache.startsWith("total") ? "inactive_file 0\n" : ""));
            HeapView scanned = lab.await("a scan", seen -> seen.number("scan_plan.scans") > 0);
            assertEquals(1, scanned.rows("scan.workers").size());
        }
    }

    /** How close it keeps to its limit is for ./dev bench scan to say. */
    @Test
    void aThousandThreadsGetAWholeScanOrAReason() {
        try (Lab lab = Lab.start(Vm.DEFAULT, "scan=off", "-XX:-DoEscapeAnalysis")) {
            lab.ask("threads 1000 50");
            lab.configure("scan=100ms,pause=auto");
            HeapView view = lab.await("a scan or a reason",
                    seen -> seen.number("scan_plan.scans") > 0 || seen.has("scan_plan.reason"));
            lab.configure("scan=off");
            HeapView scanned = "approximate".equals(view.text("scan.quality")) ? view : lab.automaticScan();
            assertEquals(1000 * 52, scanned.objects("LabRoots$Item"), 1000 * 52 * 0.005, "one item in each frame");
        }
    }
}
