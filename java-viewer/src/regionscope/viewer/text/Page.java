package regionscope.viewer.text;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Lines of a given width, which a view fills and a command prints. */
public final class Page {
    /** Where the text starts behind a label. */
    public static final int MARGIN = 12;
    /** As a number of lines: as many as it takes. */
    public static final int ALL = Integer.MAX_VALUE;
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

    public boolean isBlank() {
        for (Line line : lines) {
            if (line.columns() > 0) {
                return false;
            }
        }
        return true;
    }

    public Line line() {
        lines.add(new Line());
        return lines.get(lines.size() - 1);
    }

    /** An empty line, unless there is one already or the page is empty. */
    public void gap() {
        if (!lines.isEmpty() && lines.get(lines.size() - 1).columns() > 0) {
            line();
        }
    }

    /** An empty line, and a title with a remark behind it. */
    public void heading(String title, String remark) {
        line();
        line().add(Style.BOLD, title).add(Style.DIM, "  " + remark);
    }

    /** A label in the margin, and text that wraps beside it. */
    public void labelled(String label, String text) {
        labelled(Style.BOLD, label, text, ALL);
    }

    public void labelled(Style style, String label, String text, int mostLines) {
        wrap(line().add(style, label).add(" ").padTo(MARGIN), MARGIN, text, mostLines);
    }

    public void wrap(Line first, int indent, String text, int mostLines) {
        wrap(first, indent, Style.NORMAL, text, mostLines);
    }

    /** Goes on from the end of `first`, then on indented lines. What the last one cannot hold is cut. */
    public void wrap(Line first, int indent, Style style, String text, int mostLines) {
        String rest = Plain.cut(Plain.of(text), LONGEST_TEXT);
        Line line = first;
        for (int left = mostLines; left > 1 && Plain.columns(rest) > width - line.columns(); left--) {
            String head = firstLine(rest, width - line.columns(), line.columns() <= indent);
            line.add(style, head);
            rest = rest.substring(head.length()).stripLeading();
            line = line().padTo(indent);
        }
        line.add(style, rest);
    }

    /** Text as lines of at most `room` columns. */
    public static List<String> wrapped(String text, int room) {
        var parts = new ArrayList<String>();
        for (String rest = Plain.cut(Plain.of(text), LONGEST_TEXT); !rest.isEmpty();) {
            parts.add(firstLine(rest, Math.max(2, room), true));
            rest = rest.substring(parts.get(parts.size() - 1).length()).stripLeading();
        }
        return parts;
    }

    /** The words that fit. A word that is wider than a `whole` line, such as a long class name, is broken. */
    private static String firstLine(String plain, int room, boolean whole) {
        String head = Plain.head(plain, room);
        int space = head.length() == plain.length() ? head.length() : plain.lastIndexOf(' ', head.length());
        return space > 0 ? plain.substring(0, space) : whole ? head : "";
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
