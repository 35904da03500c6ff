package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.frame.References;
import regionscope.viewer.text.Grid;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Units;

/** The reference matrix in sum, and its heaviest cells between two regions. */
final class ReferencesView implements References.Visitor {
    private final Frame frame;
    private final int most;
    private final List<Cell> strongest = new ArrayList<>();
    private long total;
    private long across;
    private long pairs;

    private record Cell(int from, int to, long count) {
    }

    ReferencesView(Frame frame, int most) {
        this.frame = frame;
        this.most = most;
        frame.references().forEach(this);
    }

    @Override
    public void cell(int from, int to, long count) {
        total += count;
        if (from == to) {
            return;
        }
        across += count;
        pairs++;
        int place = strongest.size();
        while (place > 0 && strongest.get(place - 1).count < count) {
            place--;
        }
        if (place < most) {
            strongest.add(place, new Cell(from, to, count));
            if (strongest.size() > most) {
                strongest.remove(most);
            }
        }
    }

    void summary(Page page) {
        Node matrix = frame.table("matrix");
        String text;
        if (frame.referencesQuality() == null) {
            text = frame.table("scan_plan").get("surveying").isTrue() ? "unknown: a survey is under way" : "unknown";
        } else if (total == 0) {
            text = "unknown: the regions have moved since (" + Words.qualityAndAge(frame, matrix) + ")";
        } else {
            // Not all that there are: those of a region that has moved since are dropped.
            text = Units.count(total) + " known, " + Units.percent(across, total) + " across "
                    + Units.count(pairs, "region pair") + " (" + Words.qualityAndAge(frame, matrix) + ")";
            if (matrix.get("reached_bytes").present()) {
                text += Words.DOT + "the survey reached " + Units.bytes(matrix.get("reached_bytes").whole()) + " of "
                        + Units.bytes(matrix.get("used_bytes").whole()) + " used";
            }
        }
        page.labelled("References", text);
    }

    void strongest(Page page) {
        if (strongest.isEmpty()) {
            return;
        }
        page.heading("Strongest references", "between two regions");
        Node classes = frame.table("region_classes");
        var grid = new Grid(">references", "from", "its largest class", "to", "its largest class");
        for (Cell cell : strongest) {
            grid.row(Units.count(cell.count), region(cell.from), largestClass(classes, cell.from), region(cell.to),
                    largestClass(classes, cell.to));
        }
        grid.addTo(page, 2);
    }

    private String region(int index) {
        return "#" + index + " " + frame.regions().get(index).kind().label();
    }

    private static String largestClass(Node classes, int region) {
        List<Node> largest = classes.get(Integer.toString(region)).items();
        return largest.isEmpty() ? "" : Words.className(largest.get(0).get("name"));
    }
}
