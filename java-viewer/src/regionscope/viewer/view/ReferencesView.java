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
            text = (frame.referencesPartial() ? "at least " : "") + Units.count(total) + ", "
                    + Units.percent(across, total) + " of them across " + Units.count(pairs, "region pair") + " ("
                    + quality() + ")";
        }
        page.labelled("References", text);
    }

    void strongest(Page page) {
        if (strongest.isEmpty()) {
            return;
        }
        page.heading("Strongest references", quality());
        var grid = new Grid(">references", "from region", "to region");
        for (Cell cell : strongest) {
            grid.row(Units.count(cell.count), region(cell.from), region(cell.to));
        }
        grid.addTo(page, 2);
    }

    private String quality() {
        Node matrix = frame.table("matrix");
        if (frame.referencesPartial() && !"sampled".equals(frame.referencesQuality())) {
            return "partial: regions have changed since the scan " + Units.duration(frame.ageMs(matrix)) + " ago";
        }
        return Words.qualityAndAge(frame, matrix);
    }

    private String region(int index) {
        return "#" + index + " " + frame.regions().get(index).kind().label();
    }
}
