package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Kind;
import regionscope.viewer.text.Line;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Units;

/** All regions in address order, in as much detail as a number of lines allows. */
final class HeapMap {
    /** A row is a multiple of this, which keeps the indices in the margin round. */
    private static final int STEP = 16;
    private static final int WIDEST = 128;

    private final Frame frame;
    private final MapKey key;
    private final int width;
    private final int perRow;

    /** Regions from `from` up to `to`. A folded row stands for several that are wholly uncommitted. */
    private record Row(int from, int to, boolean folded) {
    }

    HeapMap(Frame frame, Shading shading, int width) {
        this.frame = frame;
        this.key = new MapKey(frame, shading);
        this.width = width;
        perRow = Math.min(WIDEST, (width - Page.MARGIN) / STEP * STEP);
    }

    /** With its legend; longer than `lines` only if one row and the legend are. */
    Page draw(int lines) {
        var page = new Page(width);
        if (frame.regions().isEmpty()) {
            return page;
        }
        int join = 1;
        Page legend = legend(join);
        while (rows(join).size() > Math.max(1, lines - legend.height())) {
            legend = legend(++join);
        }
        List<MapKey.Mark> marks = key.marks(join);
        for (Row row : rows(join)) {
            String index = "#" + row.from + " ";
            Line line = page.line().padTo(Page.MARGIN - index.length()).add(Style.DIM, index);
            if (row.folded) {
                line.add(Style.DIM, "___ " + Units.count((long) row.to - row.from, "uncommitted region") + " ___");
                continue;
            }
            for (MapKey.Mark mark : marks.subList(row.from / join, (row.to + join - 1) / join)) {
                line.add(mark.style(), String.valueOf(mark.glyph()));
            }
        }
        page.add(legend);
        return page;
    }

    private Page legend(int join) {
        var legend = new Page(width);
        key.legend(legend, join);
        return legend;
    }

    private List<Row> rows(int join) {
        var rows = new ArrayList<Row>();
        int count = frame.regions().size();
        boolean afterUncommitted = false;
        for (int from = 0; from < count; from += perRow * join) {
            int to = Math.min(count, from + perRow * join);
            boolean uncommitted = true;
            for (int index = from; index < to && uncommitted; index++) {
                uncommitted = frame.regions().get(index).kind() == Kind.UNCOMMITTED;
            }
            if (uncommitted && afterUncommitted) {
                rows.add(new Row(rows.remove(rows.size() - 1).from, to, true));
            } else {
                rows.add(new Row(from, to, false));
            }
            afterUncommitted = uncommitted;
        }
        return rows;
    }
}
