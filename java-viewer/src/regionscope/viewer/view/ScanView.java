package regionscope.viewer.view;

import java.util.List;
import regionscope.viewer.frame.Findings;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Grid;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Units;

/** What the last scan or survey found. */
public final class ScanView {
    private static final int MAP_LINES = 10;
    private static final int ADVICE_LINES = 12;

    private ScanView() {
    }

    /** Each list has at most `most` rows. */
    public static void draw(Page page, Frame frame, int most) {
        Summary.outOfMemory(page, frame, 1);
        Node scan = frame.table("scan");
        Summary.live(page, frame, Page.ALL);
        Summary.heap(page, frame);
        Summary.regions(page, frame);
        var references = new ReferencesView(frame, most);
        references.summary(page);
        if (scan.present()) {
            boolean survey = "estimated".equals(scan.get("quality").text());
            page.labelled((survey ? "Survey " : "Scan ") + Words.name(scan.get("number")),
                    (survey ? "no pause" : "paused for " + Units.duration(scan.get("pause_ms").real())) + Words.DOT
                    + "took " + Units.duration(scan.get("duration_ms").real()) + Words.DOT + "needed "
                    + Units.bytes(scan.get("memory_bytes").whole()));
            page.add(new HeapMap(frame, Shading.LIVE, page.width()).draw(MAP_LINES));
        }
        classes(page, frame, most);
        references.strongest(page);
        humongous(page, frame, most);
        List<Node> findings = Findings.of(frame);
        if (!findings.isEmpty()) {
            page.line();
            AdviceView.brief(page, findings, "", ADVICE_LINES);
        }
    }

    static void classes(Page page, Frame frame, int most) {
        List<Node> classes = Words.largest(frame.table("classes"), "bytes", most);
        if (classes.isEmpty()) {
            return;
        }
        long live = frame.table("heap").get("live_bytes").orZero();
        page.heading("Largest classes", "by live bytes (" + Words.qualityAndAge(frame, frame.table("scan")) + ")");
        var grid = new Grid(">bytes", ">share", ">objects", "~class");
        for (Node total : classes) {
            long loaders = total.get("loaders").orZero();
            grid.row(Units.bytes(total.get("bytes").whole()), Units.percent(total.get("bytes").orZero(), live),
                    Units.count(total.get("objects").whole()), Words.className(total.get("name"))
                    + (loaders > 1 ? " (in " + Units.count(loaders) + " loaders)" : ""));
        }
        grid.addTo(page, 2);
    }

    private static void humongous(Page page, Frame frame, int most) {
        Node objects = frame.table("humongous");
        int count = objects.items().size();
        if (count == 0) {
            return;
        }
        page.heading("Humongous objects", count > most ? "the " + most + " of " + count + " that waste most" : "");
        var grid = new Grid(">size", ">waste", ">region", "~class");
        for (Node object : Words.largest(objects, "waste_bytes", most)) {
            grid.row(Units.bytes(object.get("bytes").whole()), Units.bytes(object.get("waste_bytes").whole()),
                    "#" + Words.name(object.get("region")), Words.className(object.get("class")));
        }
        grid.addTo(page, 2);
    }
}
