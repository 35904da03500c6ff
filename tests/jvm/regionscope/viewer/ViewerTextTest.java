package regionscope.viewer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.MadeCounters.MIB;
import static regionscope.support.ViewerChecks.lacks;
import static regionscope.support.ViewerChecks.obeysNothing;
import static regionscope.support.ViewerChecks.shows;
import static regionscope.support.ViewerChecks.subject;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import regionscope.support.Await;
import regionscope.support.MadeCounters;
import regionscope.support.Result;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;
import regionscope.viewer.frame.Document;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.source.Source;
import regionscope.viewer.text.Line;
import regionscope.viewer.text.Names;
import regionscope.viewer.text.Page;
import regionscope.viewer.view.Shading;
import regionscope.viewer.view.StatusView;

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
                "References at least 10,000, 40% of them across 2 region pairs (partial:",
                "12 pauses, 80.5 ms since the agent started", "3 of 4 selected",
                "worker-1 600 60% #1 50%, #2 17%", "last seen: Two threads write",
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
            MadeCounters made = MadeCounters.random(random, regions);
            Frame frame = Source.open((regions % 2 == 0 ? made.withLeak() : made.withTables()).write().toString())
                    .latest();
            for (int[] size : new int[][] {{80, 23}, {60, 23}, {100, 35}, {100, 36}, {250, 70}}) {
                for (Shading shading : Shading.values()) {
                    Page page = new Page(size[0]);
                    StatusView.draw(page, frame, true, shading, size[1]);
                    List<String> lines = page.render(size[0], false);
                    String text = String.join("\n", lines);
                    assertTrue(lines.size() <= size[1] && lines.stream().allMatch(l -> l.length() <= size[0]), text);
                    shows(text, "Next", "Unavailable", regions % 2 == 0 ? "Shop.CARTS static" : "Live");
                    assertTrue(regions == 0 || size[0] < 80 || text.contains(" #0 "), text);
                }
            }
        }
    }

    @Test
    void statusOpensWithTheVerdictThenTheHoldersAndTheirTrend() {
        String text = Viewer.run("status", leak().write()).ok();
        assertTrue(text.startsWith("When last seen: com.shop.Shop.CARTS grows by 2 MiB/s"), text);
        shows(text.substring(0, text.indexOf("Heap ")), "largest holders (estimated,",
                "150 MiB 75% +2 MiB/s com.shop.Shop.CARTS", "95 MiB 48% +1 MiB/s ├ com.shop.Cart$Line.picture");
        shows(text, "200 MiB in 1,234,567 objects (estimated,", "10 MiB of it held only softly",
                "1 MiB kept only by guessed roots", "12 pauses, 381 ms · 205 MiB after the last",
                "about 100 MiB/s allocated", "2 300 ms 170 ms full: G1 Compaction Pause", "young: cause unknown",
                "(31 ended threads) 24,000 96%", "worker-1 600 2.4%", "Next Find what adds");
        lacks(text, "nothing-to-gain", "NUMA", "Untested");
        String advice = Viewer.run("advise", leak().write()).ok();
        shows(advice, "1. growth", "rate: 2 MiB/s", "time until full: 28 s",
                "Placement nothing-to-gain: There is one NUMA node.");
        lacks(advice, "2. ");
    }

    @Test
    void theCollectorsLineHasTheLostTimeAndThenTheCauses() {
        MadeCounters made = leak().table("memory", "{'resident_bytes':1048576,'parts':[]}");
        String text = Viewer.run("status", made.table("collector", "{'lost':{'share':0.4,'span_ms':20000}}").write())
                .ok();
        shows(text.substring(0, text.indexOf("\nMemory ")), "381 ms · 40% of the last 20 s lost", "young: cause");
        lacks(Viewer.run("status", made.table("collector", "{'lost':{'share':0.002,'span_ms':20000}}").write()).ok(),
                " lost");
    }

    @Test
    void theVerdictIsTheAgentsUnlessItsFiguresAreNoLongerRenewed() {
        for (String state : List.of("failed", "trouble", "rising", "unknown", "clear")) {
            MadeCounters made = fresh(leak()).table("verdict",
                    "{'state':'" + state + "','summary':'One. Two, so three.','action':'Act.','watched_ms':7}");
            assertVerdict(state + ": One. Two, so three.", made);
            assertVerdict(state.replace("clear", "unknown") + ": When last seen: One. Two, so three.",
                    made.set("regionscope.regions.timestamp", MadeCounters.TIMESTAMP));
            assertVerdict(state + ": When last seen: One. Two, so three.", made.table("jvm", "{'state':'exited'}"));
        }
        Path rising = fresh(leak()).table("verdict", "{'state':'rising','summary':'Up.','action':'Wait.'}").write();
        String text = Viewer.run("status", rising).ok();
        assertEquals("Up.", text.lines().findFirst().get());
        shows(text, "Next Wait.", "Advice growth:");
    }

    @Test
    void noFindingsIsNoAllClear() {
        MadeCounters made = fresh(leak()).table("advice", "[{'kind':'nothing-to-gain','summary':'One node.'}]");
        shows(Viewer.run("advise", made.table("verdict", "{'state':'rising','summary':'Up.'}").write()).ok(),
                "no findings", "Verdict Up.");
    }

    @Test
    void withoutOneFromTheAgentItIsTheFirstFinding() {
        String growth = "com.shop.Shop.CARTS grows by 2 MiB/s, and retains 150 MiB. The rise has lasted 2 min.";
        assertVerdict("trouble: " + growth, fresh(leak()));
        assertVerdict("unknown: No findings, and no verdict from the agent.",
                fresh(leak()).table("advice", "[{'kind':'nothing-to-gain','summary':'There is one NUMA node.'}]"));
        String error = "{'thread':'order-7','stack':['java.util.Arrays.copyOf:1','shop.Cart.add:12'],'timestamp_ms':";
        MadeCounters failed = fresh(leak()).table("out_of_memory", error + (MadeCounters.TIMESTAMP - 4000) + "}");
        assertVerdict("failed: Out of memory. " + growth, failed);
        for (String command : List.of("status", "holders", "advise")) {
            shows(Viewer.run(command, failed.write()).ok(), "in thread order-7", "at shop.Cart.add:12");
        }
        failed.table("holding", "{'shared':[{'names':['a.Index.byId','a.Index.byName'],'bytes':" + 230 * MIB + "}]}");
        shows(Viewer.run("status", failed.write()).ok(), "Index.byId and Index.byName together 150 MiB");
    }

    @Test
    void whatIsUnknownOrUntestedSaysWhy() {
        shows(Viewer.run("status", leak().table("jvm", "{'version':'27','tested':false}").write()).ok(),
                "Untested This JDK is newer");
        Path starved = leak().table("scan_plan", "{'survey_reason':'the collector overtakes it'}").write();
        shows(Viewer.run("status", starved).ok(), "· the collector overtakes it");
        shows(Viewer.run("holders", starved).ok(), "Surveys the collector overtakes it");
        shows(Viewer.run("holders", new MadeCounters().table("agent", "{'options':{'scan':'off'}}")
                .table("scan_plan", "{'survey_reason':null}").write()).ok(), "Holders unknown; 'regionscope holders",
                "Live unknown: the agent runs with scan=off");
        for (char emptySlot : new char[] {'.', '?'}) {
            Path zgc = new MadeCounters().region(emptySlot, 0, -1, 1).table("heap", "{'committed_bytes':null}").write();
            shows(Viewer.run("status", zgc).ok(), "#0 . . empty (committed or not is unknown) 1");
        }
    }

    @Test
    void epsilonIsNotToldToScan() {
        try (Target target = subject(subject(Vm.DEFAULT).agent()
                .collector("-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC", "-Xlog:disable"))) {
            String reason = target.awaitStatus("the agent", document -> true).getAsJsonObject("features")
                    .getAsJsonObject("scan").get("reason").getAsString();
            for (String command : List.of("status", "holders")) {
                String text = target.viewer(command).ok();
                shows(text, "Live unknown: " + reason);
                lacks(text, "regionscope scan", "--now", " yet");
            }
        }
    }

    @Test
    void referencesAreMarkedPartialOnceARegionHasChanged() {
        assertTrue(Viewer.json("status", file).get("references_partial").getAsBoolean());
        shows(Viewer.run("status", file, "--references").ok(), "Strongest references partial:");
        MadeCounters whole = new MadeCounters().region('O', 9, 9, 0).region('O', 9, 9, 0).region('.', 0, -1, 1)
                .reference(0, 1, 7).withTables();
        assertFalse(Viewer.json("status", whole.write()).get("references_partial").getAsBoolean());
        shows(Viewer.run("scan", whole.write(), "--last").ok(), "References 7, 100%", "Strongest references exact,");
        whole.table("matrix", "{'quality':'sampled','timestamp_ms':1}");
        assertTrue(Viewer.json("status", whole.write()).get("references_partial").getAsBoolean());
        shows(Viewer.run("scan", whole.write(), "--last").ok(), "References at least 7,", "references sampled,");
    }

    @Test
    void namesAreToldApartAtAnyWidth() {
        Random random = new Random(10);
        for (int round = 0; round < 300; round++) {
            String stem = List.of("com.shop.orders.internal.OrderCache$Entry.previousVersion", "注文処理".repeat(12),
                    "Executor task launch worker for task 3.0 in stage 7.0 (TID 41)").get(round % 3);
            Set<String> all = new HashSet<>();
            while (all.size() < 12) {
                all.add(new StringBuilder(stem).insert(random.nextInt(stem.length() + 1), random.nextInt(3))
                        .insert(random.nextInt(stem.length()), random.nextBoolean() ? "x" : "").toString());
            }
            int room = 8 + random.nextInt(50);
            Names names = new Names(List.copyOf(all));
            List<String> shown = all.stream().map(name -> names.fit(name, room)).toList();
            assertEquals(12, Set.copyOf(shown).size(), shown::toString);
            assertTrue(shown.stream().allMatch(name -> new Line().add(name).columns() <= room), shown::toString);
        }
        String thread = "{'samples':5,'name':'" + "long-".repeat(20) + "%s" + "-name".repeat(20) + "'}";
        shows(Viewer.run("status", leak().table("threads", "[" + thread.formatted("left") + ","
                + thread.formatted("right") + "]").write()).ok(), "long-left-name", "long-right-name");
    }

    private static MadeCounters leak() {
        return new MadeCounters().region('O', MIB, MIB, 0).withLeak();
    }

    private static MadeCounters fresh(MadeCounters made) {
        return made.set("regionscope.regions.timestamp", Long.MAX_VALUE);
    }

    private static void assertVerdict(String expected, MadeCounters made) {
        JsonObject verdict = JsonParser.parseString(Document.text(Source.open(made.write().toString()).latest(), false))
                .getAsJsonObject().getAsJsonObject("verdict");
        assertEquals(expected, verdict.get("state").getAsString() + ": " + verdict.get("summary").getAsString());
    }

    @Test
    void scanShowsEveryWorkerStatistic() {
        lacks(Viewer.run("scan", file, "--last").ok(), "Workers", "shop.Order");
        String text = Viewer.run("scan", file, "--last", "--workers").ok();
        shows(text, "Scan 3 paused for 22.4 ms", "25 MiB 50% 1,000 byte[]", "java.lang.String[][]",
                "3,000 #1 old #2 humongous", "600 KiB 424 KiB #2 long[]", "103 / 1.5 ms");
        assertTrue(text.indexOf("3,000 ") < text.indexOf("1,000  #4"), text);
        for (int figure = 101; figure <= 134; figure++) {
            shows(text.substring(text.indexOf("Workers")), " " + figure);
        }
    }

    @Test
    void hotNamesThreadsOrPools() {
        shows(Viewer.run("hot", file).ok(), "weighs time, not access counts", "in, or inlined into",
                "40% 200 75% shop.Counter.hits",
                "by worker-1 75%", "in shop.Counter.add 100%", "#1 old", "! 1.5 s 40 ms 77 zipper", "#1-3, #7",
                "340 ms 12,000 shop.Codec.pack #2 100%");
        shows(Viewer.run("hot", file, "--by", "Pool").ok(), "by worker-* 75%");
    }

    @Test
    void adviseShowsEvidenceActionPoliciesAndHomes() {
        String plain = Viewer.run("advise", file).ok();
        shows(plain, "1. false-sharing confidence high", "fields: hits, misses", "share of samples: 25%",
                "waste: 424 KiB", "Action -XX:G1HeapRegionSize=2m");
        assertFalse(plain.contains("Policies") || plain.contains("Homes"), plain);
        shows(Viewer.run("advise", file, "--policies", "--table").ok(), "local 1.5 50% 0", "* hottest 1.1 10% 9",
                "region node 0 node 2 present advised", "#1 10 290 0 2", "#2 50 50 unknown spread");
    }

    @Test
    void evidenceIsShownByItsUnit() {
        Path made = leak().table("advice", "[{'kind':'growth','evidence':{'timestamp_ms':1700000000000,'span_ms':90000,"
                + "'samples':12345,'tids':[12345],'class':'[B','heap_bytes_per_s':1048576,'later_key':1e3,"
                + "'groups':[{'node':0,'remote_share':0.5}]}}]").write();
        shows(Viewer.run("advise", made).ok(), "time: 2023-11-14T22:13:20Z", "span: 90 s", "samples: 12,345",
                "tids: [12345]", "class: byte[]", "heap rate: 1 MiB/s", "later key: 1e3",
                "groups: - node: 0, remote share: 50%");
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
            shows(target.viewer("scan", "--workers").ok(), "(exact,", "long[]", "Strongest references",
                    "Humongous objects", "worker 0");
            obeysNothing(Await.until("the busy thread's samples", () -> target.viewer("status").ok(),
                    text -> text.contains("evil\\x1b]0;title\\x07")));
            obeysNothing(Await.until("its hot array", () -> target.viewer("hot").ok(),
                    text -> text.contains("by evil\\x1b")));
            shows(target.viewer("advise", "--policies", "--table").ok(), "Placement", "Policies", "Homes");
        }
    }

    @Test
    void hotRaisesTheRateAndJoinsThreadsThatDifferInSeveralNumbers() {
        try (Target target = subject(subject(Vm.DEFAULT).agent())) {
            JsonObject calm = target.awaitStatus("sampling", document -> document.get("sampling").isJsonObject());
            target.ask("tasks");
            assertTrue(target.json("hot").getAsJsonObject("sampling").get("requested_hz").getAsInt()
                    > calm.getAsJsonObject("sampling").get("requested_hz").getAsInt());
            String text = Await.until("the tasks' samples", () -> target.viewer("hot", "--by", "pool").ok(),
                    shown -> shown.contains("by Executor"));
            assertTrue(text.lines().filter(line -> line.contains("by Executor"))
                    .allMatch(line -> line.contains("in stage *") && !line.contains("%, Executor")), text);
        }
    }

    @Test
    void filterThatMatchesNoThreadListsNearNames() {
        try (Target target = subject(subject(Vm.DEFAULT).agent("threads=order-wroker-*"))) {
            shows(Await.until("near names", () -> target.viewer("status").ok(),
                    text -> text.contains("order-worker-1")),
                    "threads=order-wroker-* matches no thread", "near names: order-worker-1");
            Result wrong = target.viewer("attach", "THREADS=order-walker-1");
            wrong.ok();
            shows(wrong.err(), "warning: threads=order-walker-1 matches no thread", "near names: order-worker-1");
            assertEquals("", target.viewer("attach", "threads=order-*").err());
        }
    }
}
