package regionscope.viewer.view;

import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Grid;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Units;

/** What has grown and shrunk between two markings, from the table `change` that the viewer adds. */
public final class ChangeView {
    private static final String SMALL = "small";

    private ChangeView() {
    }

    /** Each list has at most `most` rows. */
    public static void draw(Page page, Frame frame, int most) {
        Node change = frame.table("change");
        Long before = change.get("before_live_bytes").whole();
        Long after = change.get("after_live_bytes").whole();
        long spanMs = change.get("after_ms").orZero() - change.get("before_ms").orZero();
        String against = change.get("against").text();
        page.labelled("Change", (before == null || after == null ? Units.UNKNOWN : Units.signedBytes(after - before))
                + " live " + (against == null ? "in " + Units.duration(spanMs) : "against " + against));
        String then = against == null ? "" : " (" + Words.name(change.get("before_quality")) + ", "
                + Units.duration(Math.abs(spanMs)) + (spanMs < 0 ? " later)" : " earlier)");
        page.labelled("", "from " + Units.bytes(before) + then + " to " + Units.bytes(after) + " ("
                + Words.qualityAndAge(frame, frame.table("scan")) + ")");
        if (change.get("shortened").isTrue()) {
            page.labelled("", "Nothing is known from longer ago.");
        }
        boolean small = list(page, "By holder", change.get("holders"), most,
                Words.qualityAndAge(frame, frame.table("holding")));
        small |= list(page, "By class", change.get("classes"), most,
                Words.qualityAndAge(frame, frame.table("scan")));
        if (small) {
            page.line();
            page.wrap(page.line(), 0, SMALL + ": too small to be listed then, so the change is at most this.",
                    Page.ALL);
        }
    }

    /** Returns whether a row lacks one of its figures. */
    private static boolean list(Page page, String title, Node rows, int most, String quality) {
        int count = rows.items().size();
        page.heading(title, !rows.present() ? "unknown: not measured at both times" : count == 0 ? "no change"
                : (count > most ? "the " + most + " of " + Units.count((long) count) + " that changed most " : "")
                        + "(now " + quality + ")");
        boolean small = false;
        var grid = new Grid(">change", ">before", ">now", "~");
        for (Node row : Words.first(rows.items(), most)) {
            grid.row(Units.signedBytes(row.get("change_bytes").orZero()), bytes(row.get("before_bytes")),
                    bytes(row.get("after_bytes")), Words.className(row.get("name")));
            small |= !row.get("before_bytes").present() || !row.get("after_bytes").present();
        }
        if (count > 0) {
            grid.addTo(page, 2);
        }
        return small;
    }

    private static String bytes(Node figure) {
        return figure.present() ? Units.bytes(figure.whole()) : SMALL;
    }
}
