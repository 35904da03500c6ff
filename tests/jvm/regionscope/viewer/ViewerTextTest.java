package regionscope.viewer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.MadeCounters.MIB;
import static regionscope.support.ViewerChecks.obeysNothing;
import static regionscope.support.ViewerChecks.shows;
import static regionscope.support.ViewerChecks.subject;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import regionscope.support.Await;
import regionscope.support.MadeCounters;
import regionscope.support.Result;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.source.Source;
import regionscope.viewer.text.Page;
import regionscope.viewer.view.Shading;
import regionscope.viewer.view.StatusView;
import regionscope.viewer.view.Summary;

/** The text views, on a file of known content and on a real JVM. */
class ViewerTextTest {
    private final Path file = new MadeCounters().region('E', MIB, -1, 8).region('O', MIB, MIB, 0)
            .region('H', 614_416, 614_416, 4).region('O', 1000, 0, 0).region('S', MIB, MIB / 8, 2)
            .region('O', MIB, -1, 16).region('.', 0, -1, 1).region('_', 0, -1, 1)
            .reference(1, 1, 6000).reference(1, 2, 3000).reference(4, 1, 1000).withTables().write();

    @Test
    void statusHasEveryPart() {
        shows(Viewer.run("status", file).ok(), "JVM 4711", "JDK 21.0.5 · G1", "shop.Main", "100 MiB used (exact)",
                "8 of 1 MiB", "#0 EOHo*!._", "E eden 1", "O old 3", "! pinned 1", "50 MiB in 1,234,567 objects (exact,",
                "References 10,000 known, 40% across 2 region pairs (exact,", "3 of 4 selected",
                "worker-1 600 60% #1 50%, #2 17%", "false-sharing: Two threads write",
                "Unavailable pages: move_pages is not permitted");
    }

    @Test
    void mapsTellUnknownFromZero() {
        shows(Viewer.run("status", file, "--map", "LIVE").ok(), "#0 ?█▅0▁?._", "? unknown", "0 nothing live");
        shows(Viewer.run("status", file, "--map", "heat").ok(), "#0 ▃█▃---._");
        shows(Viewer.run("status", new MadeCounters().region('O', 5, -1, 0).write(), "--map", "heat").ok(), "#0 ?",
                "Live unknown", "References unknown", "Threads unknown");
    }

    @Test
    void statusFitsAnyScreenWhateverTheHeap() {
        Random random = new Random(8);
        for (int regions : new int[] {0, 1, 64, 65, 257, 2048, 4096}) {
            Frame frame = Source.open(MadeCounters.random(random, regions).withTables().write().toString()).latest();
            for (int[] size : new int[][] {{80, 23}, {60, 23}, {100, 31}, {100, 32}, {250, 70}}) {
                for (Shading shading : Shading.values()) {
                    Page page = Summary.title(frame, true, size[0]);
                    StatusView.draw(page, frame, shading, size[1]);
                    List<String> lines = page.render(size[0], false);
                    String text = String.join("\n", lines);
                    assertTrue(lines.size() <= size[1] && lines.stream().allMatch(l -> l.length() <= size[0]), text);
                    shows(text, "Advice", "Unavailable");
                }
            }
        }
    }

    @Test
    void scanShowsEveryWorkerStatistic() {
        String text = Viewer.run("scan", file, "--last").ok();
        shows(text, "Scan 3 paused for 22.4 ms", "25 MiB 50% 1,000 byte[]", "java.lang.String[][]",
                "3,000 #1 old shop.Order #2 humongous", "600 KiB 424 KiB #2 long[]", "103 / 1.5 ms");
        assertTrue(text.indexOf("3,000 ") < text.indexOf("1,000  #4"), text);
        for (int figure = 101; figure <= 134; figure++) {
            shows(text.substring(text.indexOf("Workers")), " " + figure);
        }
    }

    @Test
    void hotNamesThreadsOrPools() {
        shows(Viewer.run("hot", file).ok(), "weighs time, not access counts", "40% 200 75% shop.Counter.hits",
                "by worker-1 75%", "in shop.Counter.add 100%", "#1 old", "! 1.5 s 40 ms 77 zipper", "#1-3, #7",
                "340 ms 12,000 shop.Codec.pack #2 100%");
        shows(Viewer.run("hot", file, "--by", "Pool").ok(), "by worker-* 75%");
    }

    @Test
    void adviseShowsEvidenceActionPoliciesAndHomes() {
        String plain = Viewer.run("advise", file).ok();
        shows(plain, "1. false-sharing confidence high", "fields: hits, misses", "time share: 25%", "waste: 424 KiB",
                "Action -XX:G1HeapRegionSize=2m");
        assertFalse(plain.contains("Policies") || plain.contains("Homes"), plain);
        shows(Viewer.run("advise", file, "--policies", "--table").ok(), "local 1.5 50% 0", "* hottest 1.1 10% 9",
                "region node 0 node 2 present advised", "#1 10 290 0 2", "#2 50 50 unknown spread");
    }

    @Test
    void escapesInNamesStayText() {
        for (String command : List.of("status", "hot", "advise")) {
            String text = Viewer.run(command, file).ok();
            obeysNothing(text);
            shows(text, "evil\\x1b[2J");
        }
        Result json = Viewer.run("status", file, "--json");
        assertTrue(json.out().strip().chars().allMatch(c -> c >= ' ' && c < 127));
        assertEquals("evil\u001b[2J\u009b31m\u202e\n",
                json.json().getAsJsonArray("threads").get(1).getAsJsonObject().get("name").getAsString());
    }

    @Test
    void realJvmHasEveryView() {
        try (Target target = subject(subject(Vm.DEFAULT).agent())) {
            target.ask("busy");
            shows(target.viewer("scan").ok(), "(exact,", "long[]", "Strongest references", "Humongous objects",
                    "worker 0");
            obeysNothing(Await.until("the busy thread's samples", () -> target.viewer("status").ok(),
                    text -> text.contains("evil\\x1b]0;title\\x07")));
            obeysNothing(Await.until("its hot array", () -> target.viewer("hot").ok(),
                    text -> text.contains("by evil\\x1b")));
            shows(target.viewer("advise", "--policies", "--table").ok(), "1. ", "confidence", "Policies", "Homes");
        }
    }

    @Test
    void filterThatMatchesNoThreadListsNearNames() {
        try (Target target = subject(subject(Vm.DEFAULT).agent("threads=order-wroker-*"))) {
            shows(Await.until("near names", () -> target.viewer("status").ok(),
                    text -> text.contains("order-worker-1")),
                    "threads=order-wroker-* matches no thread", "near names: order-worker-1");
        }
    }
}
