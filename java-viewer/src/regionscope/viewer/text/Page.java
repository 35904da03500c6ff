package regionscope.viewer.text;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Lines of a given width, which a view fills and a command prints. */
public final class Page {
    /** Where the text starts behind a label. */
    public static final int MARGIN = 12;
    private static final int NARROWEST = 40;
    /** More than the agent writes in any one place. */
    private static final int LONGEST_TEXT = 8192;

    private final int width;
    private final List<Line> lines = new ArrayList<>();

    public Page(int width) {
        this.width = Math.max(NARROWEST, width);
    }

    public int width() {
        return width;
    }

    public int height() {
        return lines.size();
    }

    public Line line() {
        lines.add(new Line());
        return lines.get(lines.size() - 1);
    }

    /** An empty line, and a title with a remark behind it. */
    public void heading(String title, String remark) {
        line();
        line().add(Style.BOLD, title).add(Style.DIM, "  " + remark);
    }

    /** A label in the margin, and text that wraps beside it. */
    public void labelled(String label, String text) {
        labelled(Style.BOLD, label, text, Integer.MAX_VALUE);
    }

    public void labelled(Style style, String label, String text, int mostLines) {
        wrap(line().add(style, label).add(" ").padTo(MARGIN), MARGIN, text, mostLines);
    }

    /** Goes on from the end of `first`, then on indented lines. What the last one cannot hold is cut. */
    public void wrap(Line first, int indent, String text, int mostLines) {
        Line line = first;
        int linesLeft = mostLines - 1;
        String gap = "";
        for (String word : Plain.cut(Plain.of(text), LONGEST_TEXT).split(" ")) {
            if (linesLeft > 0 && line.columns() > indent
                    && line.columns() + gap.length() + Plain.columns(word) > width) {
                line = line().padTo(indent);
                linesLeft--;
                gap = "";
            }
            // A word that is wider than the page, such as a long class name, is broken rather than lost.
            String rest = word;
            while (linesLeft > 0 && line.columns() + gap.length() + Plain.columns(rest) > width) {
                String head = Plain.head(rest, width - line.columns() - gap.length());
                line.add(gap + head);
                rest = rest.substring(head.length());
                line = line().padTo(indent);
                linesLeft--;
                gap = "";
            }
            if (line.columns() <= width) {
                line.add(gap + rest);
            }
            gap = " ";
        }
    }

    public void add(Page other) {
        lines.addAll(other.lines);
    }

    /** Drops lines from below the first, which is the title. */
    public void scroll(int count) {
        lines.subList(1, 1 + count).clear();
    }

    public List<String> render(int columns, boolean colour) {
        var rendered = new ArrayList<String>();
        for (Line line : lines) {
            rendered.add(line.render(columns, colour));
        }
        return rendered;
    }

    public void print(PrintWriter out) {
        for (String line : render(width, Terminal.hasColour(out))) {
            out.println(line);
        }
    }
}
