package regionscope.viewer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static regionscope.support.MadeCounters.MIB;
import static regionscope.support.ViewerChecks.lacks;
import static regionscope.support.ViewerChecks.obeysNothing;
import static regionscope.support.ViewerChecks.refused;
import static regionscope.support.ViewerChecks.shows;
import static regionscope.support.ViewerChecks.subject;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import regionscope.support.Await;
import regionscope.support.MadeCounters;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.recording.RecordingWriter;
import regionscope.viewer.source.Source;
import regionscope.viewer.text.Page;
import regionscope.viewer.view.HoldersView;

/** The commands holders and allocations, on a file of known content and on a real JVM. */
class HoldersCommandTest {
    private final Path file = new MadeCounters().withLeak().write();

    @Test
    void treeHasEveryPart() {
        String text = Viewer.run("holders", file).ok();
        obeysNothing(text);
        shows(text, "of 200 MiB live (estimated,",
                "150 MiB 75% +2 MiB/s com.shop.Shop.CARTS static │ byte[] 80%, Cart 13%"
                + " 100 MiB 50% +1 MiB/s ├ com.shop.Cart.lines"
                + " 95 MiB 48% +1 MiB/s │ └ com.shop.Cart$Line.picture │ byte[] 100%"
                + " 60 MiB 30% steady └ com.shop.Cart.owner via Cart.session byte[] 100% and 64 MiB outside the heap",
                "-352 KiB/h stack of evil\\x1b[2J;-*", "keeps 12 class loaders", "10 MiB 5% soft references",
                "20 MiB 10% no single holder", "Shared 12 MiB by Index.byName and Index.byId",
                "Left out holders beyond the 256 largest");
        shows(Viewer.run("holders", file, "-n", 2).ok(), "4 smaller holders (-n 6 shows all)");
    }

    @Test
    void holderThatIsWithinNoOtherGoesBelowOneOnItsPathThatHasRoom() {
        Path busy = new MadeCounters().table("holding", "{'live_bytes':200,'unheld_bytes':20}").table("holders",
                "[{'name':'A.map','retained_bytes':100},{'name':'B.list','retained_bytes':90,'path':['A.map']},"
                + "{'name':'C.big','retained_bytes':80,'path':['A.map','B.list','X.small']},"
                + "{'name':'D.other','retained_bytes':70,'path':['A.map']}]").write();
        shows(Viewer.run("holders", busy).ok(), "A.map 90 B 45% └╌B.list 80 B 40% └╌C.big via X.small",
                "70 B 35% D.other via A.map", "which does not retain all of it");
        assertEquals(List.of("A.map;B.list;C.big 80", "A.map;B.list 10", "A.map 10", "D.other 70",
                "(no single holder) 30"), Viewer.run("holders", busy, "--collapsed").ok().lines().toList());
    }

    @Test
    void blamedHolderIsListedHoweverSmallAndAPairLeadsOnlyIfItSaysMore() {
        MadeCounters made = new MadeCounters().table("verdict", "{'state':'trouble','holder':'C.streams'}")
                .table("holders", "[{'name':'A.buffers','retained_bytes':10,'native_bytes':900},"
                        + "{'name':'M.sessions','retained_bytes':500},{'name':'B.list','retained_bytes':90},"
                        + "{'name':'C.streams','retained_bytes':8}]");
        String pair = "{'live_bytes':1000,'shared':[{'names':['X.one','X.two'],'application':false,'bytes':%d}]}";
        shows(Viewer.run("holders", made.table("holding", pair.formatted(520)).write(), "-n", 2).ok(),
                "keeps that much alive 10 B 1% A.buffers", "C.streams", "1 smaller holder (-n 4");
        shows(Viewer.run("holders", made.table("holding", pair.formatted(600)).write()).ok(),
                "keeps that much alive 600 B 60% X.one and X.two together");
    }

    @Test
    void longChainKeepsItsNamesOnANarrowScreen() {
        StringJoiner chain = new StringJoiner(",", "[", "]");
        for (int i = 0; i < 60; i++) {
            chain.add("{'name':'a.b.Link.next" + i + "','retained_bytes':9,'within':'a.b.Link.next" + (i - 1) + "'}");
        }
        Frame frame = Source.open(new MadeCounters().table("holders", chain.toString()).write().toString()).latest();
        for (int width : new int[] {40, 60, 80}) {
            Page page = new Page(width);
            new HoldersView(page, frame).draw(60, true);
            shows(String.join("\n", page.render(width, false)), "Link.next0", "Link.next30", "Link.next59");
        }
    }

    @Test
    void collapsedLinesAddUpToTheLiveBytes() {
        String carts = "com.shop.Shop.CARTS;com.shop.Cart.";
        assertEquals(List.of(carts + "lines;com.shop.Cart$Line.picture " + 95 * MIB, carts + "lines " + 5 * MIB,
                carts + "owner " + 50 * MIB, "stack of evil\\x1b[2J,-* " + 20 * MIB, "soft references " + 10 * MIB,
                "(no single holder) " + 20 * MIB), Viewer.run("holders", file, "--collapsed").ok().lines().toList());
        assertEquals("com.shop.Main.main:7;com.shop.Login.derive:12;java.lang.String[] " + 250 * MIB,
                Viewer.run("allocations", file, "--collapsed").ok().lines().toList().get(1));
    }

    @Test
    void sinceComparesWithTheHistory() {
        String text = Viewer.run("holders", file, "--since", "1m").ok();
        shows(text, "+100 MiB live in 60 s", "+100 MiB 50 MiB 150 MiB com.shop.Shop.CARTS",
                "-8 MiB 8 MiB small com.shop.Warmup.DATA", "+90 MiB 60 MiB 150 MiB byte[]");
        // Of these the history knows nothing, which is not to say that they are new.
        lacks(text, "Cart.owner", "int[]", "longer ago");
        shows(Viewer.run("holders", file, "--since", "90s").ok(), "in 2 min", "+150 MiB small 150 MiB");
        shows(Viewer.run("holders", file, "--since", "1d").ok(), "in 2 min", "Nothing is known from longer ago");
        assertEquals("{\"name\":\"com.shop.Shop.CARTS\",\"before_bytes\":null,\"after_bytes\":157286400,"
                + "\"change_bytes\":157286400}", Viewer.json("holders", file, "--since", "1d")
                .getAsJsonObject("change").getAsJsonArray("holders").get(0).toString());
    }

    @Test
    void oldFilesShowAndCompareTheirClasses() {
        Path old = new MadeCounters().withTables().write();
        shows(Viewer.run("holders", old).ok(), "too old to measure them", "25 MiB 50% 1,000 byte[]");
        shows(Viewer.run("holders", file, "--against", old).ok(), "+150 MiB live against", "from 50 MiB (exact,",
                "By holder unknown", "+125 MiB 25 MiB 150 MiB byte[]");
        shows(Viewer.run("allocations", old).ok(), "not sampled");
        refused(Viewer.run("holders", old, "--since", "1m"), 1, "no earlier figures");
        refused(Viewer.run("holders", old, "--collapsed"), 1, "no holders");
    }

    @Test
    void recordingWithoutAHistoryIsComparedWithItsOwnFrames() throws IOException {
        Path recording = Scratch.folder().resolve("old.rec");
        try (RecordingWriter writer = new RecordingWriter(Files.newOutputStream(recording), "test")) {
            for (int second = 1; second <= 5; second++) {
                writer.write(Source.open(new MadeCounters().table("scan", "{'timestamp_ms':" + second * 1000 + "}")
                        .table("classes", "[{'name':'[B','bytes':" + second * MIB + "}]").write().toString()).latest());
            }
        }
        shows(Viewer.run("holders", recording, "--since", "2s").ok(), "+2 MiB 3 MiB 5 MiB byte[]");
    }

    @Test
    void allocationsLeadToTheApplicationsLine() {
        shows(Viewer.run("allocations", file).ok(), "100 MiB/s (sampled,", "2,000 samples in 10 s",
                "75 MiB/s 75% byte[] humongous at java.util.Arrays.copyOf:3537 (3 more in the JDK)"
                + " at com.shop.Pictures.load:41", "25 MiB/s 25% java.lang.String[] at com.shop.Login.derive:12");
    }

    @Test
    void optionsThatContradictAreRefused() {
        refused(Viewer.run("holders", file, "--now"), 2, "running JVM");
        refused(Viewer.run("holders", file, "--max-pause", "1s"), 2, "--now");
        refused(Viewer.run("holders", file, "--since", "1m", "--against", file), 2, "only one of");
        refused(Viewer.run("holders", file, "--collapsed", "--json"), 2, "only one of");
        refused(Viewer.run("allocations", file, "--duration", "1s"), 2, "running JVM");
    }

    @Test
    void realJvmShowsItsHolderWithoutAPauseAndItsChangeWithOne() {
        try (Target target = subject(subject(Vm.DEFAULT).agent())) {
            shows(Await.until("a survey", () -> target.viewer("holders").ok(), text -> text.contains("KEPT")),
                    "(estimated,", "ViewerSubject.KEPT static", "long[]");
            assertEquals(0, target.json("holders").getAsJsonObject("scan_plan").get("scans").getAsInt());
            refused(target.viewer("holders", "--now", "--max-pause", "0"), 1, "pause");
            shows(target.viewer("holders", "--now").ok(), "(exact,");
            Path before = target.folder().resolve("before.rec");
            target.viewer("record", "-o", before, "--duration", "0").ok();
            target.ask("grow");
            JsonObject grown = target.json("holders", "--now", "--against", before).getAsJsonObject("change")
                    .getAsJsonArray("holders").get(0).getAsJsonObject();
            assertEquals("ViewerSubject.KEPT", grown.get("name").getAsString());
            // The arrays with their headers; the list's own array grows by less than the margin.
            assertEquals(800_016 + 2000 * 816, grown.get("change_bytes").getAsLong(), 16_000);
            shows(target.viewer("holders", "--since", "1h").ok(), "By holder", "ViewerSubject.KEPT");
        }
    }

    @Test
    void realJvmShowsItsAllocationSite() {
        try (Target target = subject(subject(Vm.DEFAULT).agent())) {
            target.ask("allocate");
            shows(Await.until("samples", () -> target.viewer("allocations", "-d", "500ms").ok(),
                    text -> text.contains("int[]")), "at ViewerSubject.allocate:");
            shows(target.viewer("allocations", "--last", "--collapsed").ok(), ";ViewerSubject.allocate:", ";int[] ");
            assertFalse(target.json("status").getAsJsonObject("allocation_sampling").get("active").getAsBoolean());
        }
    }
}
