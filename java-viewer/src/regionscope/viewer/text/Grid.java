package regionscope.viewer.text;

import java.util.ArrayList;
import java.util.List;

/** Rows in aligned columns. When the page is too narrow, the widest column of text gives way. */
public final class Grid {
    private static final int GAP = 2;
    private static final int NARROWEST_TEXT = 8;
    private static final String FIGURE = ">";
    private static final String NAME = "~";

    private final String[] titles;
    private final List<String[]> rows = new ArrayList<>();

    /**
     * A title that starts with > is that of a column of figures, which is set to the right and never cut. One that
     * starts with ~ is that of a column of {@link Names}.
     */
    public Grid(String... titles) {
        this.titles = titles;
        String[] shown = titles.clone();
        for (int i = 0; i < shown.length; i++) {
            shown[i] = shown[i].substring(isFigure(i) || shown[i].startsWith(NAME) ? 1 : 0);
        }
        row(shown);
    }

    public void row(String... cells) {
        String[] plain = new String[titles.length];
        for (int i = 0; i < plain.length; i++) {
            plain[i] = Plain.of(cells[i]);
        }
        rows.add(plain);
    }

    public void addTo(Page page, int indent) {
        int[] widths = widths(page.width() - indent);
        Names[] names = new Names[titles.length];
        for (int i = 0; i < names.length; i++) {
            names[i] = titles[i].startsWith(NAME) ? new Names(column(i)) : null;
        }
        for (String[] row : rows) {
            Style style = row == rows.get(0) ? Style.DIM : Style.NORMAL;
            Line line = page.line();
            int start = indent;
            for (int i = 0; i < row.length; i++) {
                String cell = names[i] == null ? Plain.cut(row[i], widths[i]) : names[i].fit(row[i], widths[i]);
                line.padTo(isFigure(i) ? start + widths[i] - Plain.columns(cell) : start).add(style, cell);
                start += widths[i] + GAP;
            }
        }
    }

    private List<String> column(int index) {
        var cells = new ArrayList<String>();
        for (String[] row : rows.subList(1, rows.size())) {
            cells.add(row[index]);
        }
        return cells;
    }

    private int[] widths(int room) {
        int[] widths = new int[titles.length];
        int total = -GAP;
        for (int i = 0; i < widths.length; i++) {
            for (String[] row : rows) {
                widths[i] = Math.min(room, Math.max(widths[i], Plain.columns(row[i])));
            }
            total += widths[i] + GAP;
        }
        for (; total > room; total--) {
            int widest = -1;
            for (int i = 0; i < widths.length; i++) {
                if (!isFigure(i) && widths[i] > NARROWEST_TEXT
                        && (widest < 0 || slack(i, widths) >= slack(widest, widths))) {
                    widest = i;
                }
            }
            if (widest < 0) {
                break;
            }
            widths[widest]--;
        }
        return widths;
    }

    /** A name is worth twice as much room as other text. */
    private int slack(int column, int[] widths) {
        return titles[column].startsWith(NAME) ? widths[column] : 2 * widths[column];
    }

    private boolean isFigure(int column) {
        return titles[column].startsWith(FIGURE);
    }
}
