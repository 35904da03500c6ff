package regionscope.survey;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import regionscope.support.Await;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Launch;
import regionscope.support.MadeGroup;
import regionscope.support.Residents;
import regionscope.support.Vm;

/** A survey that takes too long ends, says why, and is made good. Freezing the JVM makes any survey long. */
class GivingUpTest {
    private static final String REASON = "scan_plan.survey_reason";
    /** A list cannot be shared out or prefetched, so a pass over it is slow. */
    private static final String LIST = "shape list 400000";
    private static final long LIST_BYTES = 400_000L * 32;

    /** It looks more often than Await, so that the survey has had next to no time. */
    private static void awaitTheStartOfASurvey(Lab lab) throws IOException {
        for (boolean running : List.of(false, true)) {
            while (Residents.threads(lab.target.pid()).contains("regionscope-map") != running) {
                Await.sleep(5);
            }
        }
    }

    private static String reasonAfterFreezing(Lab lab, int seconds) {
        lab.target.freeze();
        Await.sleep(seconds * 1000L);
        lab.target.thaw();
        return lab.await("the survey to give up", view -> String.valueOf(view.text(REASON)).startsWith("the last"))
                .text(REASON);
    }

    private static void assertMadeGood(Lab lab) {
        lab.await("the list's holder, and no reason", view -> view.has("holders") && !view.has(REASON)
                && view.holder("HeapLab.KEPT") != null && view.retained("HeapLab.KEPT") >= LIST_BYTES);
    }

    @Test
    void aSurveyThatGetsNoCpu() {
        try (Lab lab = Lab.start(Vm.DEFAULT, "scan=off", "-Xmx48m")) {
            lab.ask(LIST);
            lab.configure("scan=1s");
            assertTimeoutPreemptively(Await.DEADLINE, () -> awaitTheStartOfASurvey(lab));
            assertEquals("the last survey gave no figures: it was starved of CPU, or the collector never rested",
                    reasonAfterFreezing(lab, 21));
            assertMadeGood(lab);
        }
    }

    @Test
    void holdersGiveWayToACountWhileTheHeapRises() {
        try (MadeGroup group = new MadeGroup(); Lab lab = new Lab(group.around(Launch.of(Vm.DEFAULT, "HeapLab"))
                .flags("-Xmx48m").agent("scan=off"))) {
            lab.connect();
            lab.surveyWithHolders();
            lab.ask(LIST);
            group.quota(20);
            lab.configure("scan=1s");
            HeapView counted = lab.await("the list's bytes", view -> view.number("heap.live_bytes") >= LIST_BYTES);
            assertEquals("the last survey gave no holders: the heap filled meanwhile, and a new count came first",
                    reasonAfterFreezing(lab, 11), counted::toString);
            group.quota(200);
            assertMadeGood(lab);
        }
    }
}
