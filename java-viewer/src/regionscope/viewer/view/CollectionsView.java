package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Grid;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Units;

/** What the collector has been doing, and why. */
final class CollectionsView {
    private static final double LEAST_LOST_SHARE = 0.01;

    private CollectionsView() {
    }

    static void summary(Page page, Frame frame, int mostLines) {
        Node heap = frame.table("heap");
        if (!heap.get("pauses").present()) {
            return;
        }
        var facts = new ArrayList<String>();
        facts.add(Units.count(heap.get("pauses").whole(), "pause")
                + (heap.get("pauses").orZero() == 0 ? "" : ", " + Units.duration(heap.get("pause_ms").real()))
                + ("jvm-start".equals(heap.get("pauses_since").text()) ? "" : " since the agent started"));
        // On ZGC and Shenandoah the pauses say nothing of this.
        Node lost = frame.table("collector").get("lost");
        Double share = lost.get("share").real();
        if (share != null && share >= LEAST_LOST_SHARE) {
            facts.add(Units.percent(share) + " of the last " + Units.duration(lost.get("span_ms").real()) + " lost");
        }
        if (heap.get("used_after_collection_bytes").present()) {
            facts.add(Words.about(heap.get("used_after_collection_quality"))
                    + Units.bytes(heap.get("used_after_collection_bytes").whole()) + " after the last");
        }
        if (heap.get("allocation_bytes_per_s").present()) {
            facts.add(Words.about(heap.get("allocation_quality"))
                    + Units.bytes(heap.get("allocation_bytes_per_s").whole()) + "/s allocated");
        }
        page.labelled(Style.BOLD, "GC", String.join(Words.DOT, facts), mostLines);
    }

    /** The causes that took most time, in at most `lines`. */
    static void causes(Page page, Frame frame, int lines) {
        List<Node> groups = Words.largest(frame.table("collections"), "pause_ms", lines - 1);
        if (groups.isEmpty()) {
            return;
        }
        var grid = new Grid(">pauses", ">time", ">longest", "kind and cause");
        for (Node group : groups) {
            grid.row(Units.count(group.get("count").whole()), Units.duration(group.get("pause_ms").real()),
                    Units.duration(group.get("longest_ms").real()),
                    Words.name(group.get("kind")) + ": " + group.get("cause").text("cause unknown"));
        }
        grid.addTo(page, Page.MARGIN);
    }
}
