package regionscope.viewer.view;

import java.util.List;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Grid;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Units;

/** What the last scan found. */
public final class ScanView {
    private static final int MAP_LINES = 10;
    private static final int ADVICE_LINES = 12;
    private static final int MOST_WORKERS = 256;

    private ScanView() {
    }

    /** Each list has at most `most` rows. */
    public static void draw(Page page, Frame frame, int most) {
        Node scan = frame.table("scan");
        Summary.heap(page, frame);
        Summary.live(page, frame, Integer.MAX_VALUE);
        var references = new ReferencesView(frame, most);
        references.summary(page);
        if (scan.present()) {
            page.labelled("Scan " + Words.name(scan.get("number")), "paused for "
                    + Units.duration(scan.get("pause_ms").real()) + Words.DOT + "took "
                    + Units.duration(scan.get("duration_ms").real()) + Words.DOT + "needed "
                    + Units.bytes(scan.get("memory_bytes").whole()));
            page.add(new HeapMap(frame, Shading.LIVE, page.width()).draw(MAP_LINES));
        }
        classes(page, frame, most);
        references.strongest(page);
        humongous(page, frame, most);
        WorkersView.draw(page, Words.first(scan.get("workers").items(), MOST_WORKERS));
        page.line();
        AdviceView.brief(page, frame, ADVICE_LINES);
    }

    private static void classes(Page page, Frame frame, int most) {
        List<Node> classes = Words.largest(frame.table("classes"), "bytes", most);
        if (classes.isEmpty()) {
            return;
        }
        long live = frame.table("heap").get("live_bytes").orZero();
        page.heading("Largest classes", "by live bytes");
        var grid = new Grid(">bytes", ">share", ">objects", "class");
        for (Node total : classes) {
            grid.row(Units.bytes(total.get("bytes").whole()), Units.percent(total.get("bytes").orZero(), live),
                    Units.count(total.get("objects").whole()), Words.className(total.get("name")));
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
        var grid = new Grid(">size", ">waste", ">region", "class");
        for (Node object : Words.largest(objects, "waste_bytes", most)) {
            grid.row(Units.bytes(object.get("bytes").whole()), Units.bytes(object.get("waste_bytes").whole()),
                    "#" + Words.name(object.get("region")), Words.className(object.get("class")));
        }
        grid.addTo(page, 2);
    }
}
