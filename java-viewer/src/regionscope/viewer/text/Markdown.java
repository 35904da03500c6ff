package regionscope.viewer.text;

import java.util.ArrayList;
import java.util.List;

/** Keeps users' names as text in Markdown. */
public final class Markdown {
    private Markdown() {
    }

    /** For the middle of a line. A colon in a word could start a link or an emoji. */
    public static String text(String text) {
        return Plain.of(text).replaceAll("[\\\\`*_\\[\\]<>&|~#!$@]|:(?=\\S)", "\\\\$0");
    }

    /** The page as a block of code, in a fence that none of its lines can close. */
    public static List<String> block(Page page) {
        List<String> lines = new ArrayList<>(page.render(page.width(), false));
        String all = String.join("\n", lines);
        String fence = "```";
        while (all.contains(fence)) {
            fence += "`";
        }
        lines.add(0, fence + "text");
        lines.add(fence);
        return lines;
    }
}
