package regionscope.viewer.view;

import java.util.List;
import java.util.TreeSet;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Grid;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Units;

/** The bytes that could be saved, by field, and the cures. */
public final class WasteView {
    private static final int MOST_IN_BRIEF = 3;
    /** In a summary, a row under this part of the live heap is not worth its line. */
    private static final int BRIEF_PART = 100;

    private WasteView() {
    }

    public static void draw(Page page, Frame frame, int most) {
        Node survey = frame.table("waste_survey");
        if (!frame.table("waste").present()) {
            page.heading("Waste", survey.get("failure").present() ? "unknown: " + Words.name(survey.get("failure"))
                    : "not measured; 'regionscope waste " + Words.pid(frame) + "' does it while the JVM runs");
            return;
        }
        page.heading("Waste", total(frame));
        List<Node> rows = Words.largest(frame.table("waste"), "bytes", most);
        var grid = new Grid(">would free", ">of live", ">objects", "kind", "~field");
        var cures = new TreeSet<String>();
        for (Node row : rows) {
            grid.row(Units.bytes(row.get("bytes").whole()),
                    Units.percent(row.get("bytes").orZero(), survey.get("live_bytes").orZero()),
                    Units.count(row.get("objects").whole()), kind(row), Words.name(row.get("field")));
            if (row.get("via").present()) {
                grid.row("", "", "", "  which are in", Words.name(row.get("via")));
            }
            cures.add("For " + kind(row) + ": " + Words.name(row.get("cure")));
        }
        if (!rows.isEmpty()) {
            grid.addTo(page, 2);
            page.gap();
        }
        String label = "Cure";
        for (String cure : cures) {
            page.labelled(label, cure);
            label = "";
        }
        long deduplication = survey.get("deduplication_bytes").orZero();
        if (deduplication > 0) {
            page.labelled("Or", "-XX:+UseStringDeduplication alone would save " + Units.bytes(deduplication) + ".");
        }
        if (survey.get("partial").isTrue()) {
            page.labelled(Style.YELLOW, "Partial", "There were more fields than it could tell apart.", Page.ALL);
        }
    }

    /** For a summary. `refusal` says why it could not be measured, or is null. */
    static void brief(Page page, Frame frame, String refusal) {
        if (!frame.table("waste").present()) {
            if (refusal != null) {
                page.labelled("Waste", "unknown: " + refusal);
            }
            return;
        }
        String label = "Waste";
        for (Node row : Words.largest(frame.table("waste"), "bytes", MOST_IN_BRIEF)) {
            if (row.get("bytes").orZero() >= frame.table("waste_survey").get("live_bytes").orZero() / BRIEF_PART) {
                page.labelled(label, Units.bytes(row.get("bytes").whole()) + " in " + kind(row) + ", under "
                        + Words.name(row.get("field")));
                label = "";
            }
        }
        if (frame.table("waste_survey").present()) {
            page.labelled(label, total(frame));
        }
    }

    private static String total(Frame frame) {
        Node survey = frame.table("waste_survey");
        return "about " + Units.bytes(survey.get("bytes").whole()) + " of the " + Units.bytes(survey.get("live_bytes")
                .whole()) + " live could be saved (" + Words.qualityAndAge(frame, survey) + ")";
    }

    private static String kind(Node row) {
        return Words.name(row.get("kind")).replace('-', ' ');
    }
}
