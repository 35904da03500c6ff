package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Line;
import regionscope.viewer.text.Names;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Units;

/** Where objects are allocated: the sites with most bytes, each with its class and the top of its stack. */
public final class AllocationsView {
    /** How an entry begins that stands for frames which the agent left out. */
    private static final String GAP = "... ";
    private static final int RATE_END = 12;
    private static final int SHARE_END = 19;
    private static final int NAME_AT = 21;
    private static final int FRAMES_SHOWN = 4;
    private static final List<String> JDK_PACKAGES = List.of("java.", "jdk.", "sun.");

    private AllocationsView() {
    }

    /** At most `most` sites. `howToStart` is shown if there are no samples and the JVM could give some. */
    public static void draw(Page page, Frame frame, int most, String howToStart) {
        Node sites = frame.table("allocations");
        Node sampling = frame.table("allocation_sampling");
        if (!sites.present()) {
            String off = Words.unavailable(frame, "allocations");
            page.labelled("Allocations", off != null ? "unavailable: " + off : sampling.get("active").isTrue()
                    ? "sampling has just begun" : "not sampled" + (frame.running() ? "; " + howToStart : ""));
            return;
        }
        long listed = 0;
        for (Node site : sites.items()) {
            listed += site.get("bytes_per_s").orZero();
        }
        long total = Math.max(listed, sampling.get("bytes_per_s").orZero());
        String pattern = frame.table("selection").get("pattern").text("*");
        page.labelled("Allocations", (total == 0 ? "none seen" : Units.bytes(total) + "/s")
                + ("*".equals(pattern) ? "" : " by threads=" + pattern) + " (sampled, "
                + (sampling.get("active").isTrue() && frame.running() ? "still going"
                        : Units.duration(frame.ageMs(sampling)) + " ago") + ")" + Words.DOT
                + Units.count(sampling.get("samples").whole(), "sample") + " in "
                + Units.duration(sampling.get("duration_ms").real()));
        if (total == 0) {
            return;
        }
        page.line();
        page.line().right(Style.DIM, "rate", RATE_END).right(Style.DIM, "share", SHARE_END).padTo(NAME_AT)
                .add(Style.DIM, "class, and where it is allocated");
        List<Node> largest = Words.largest(sites, "bytes_per_s", most);
        var texts = new ArrayList<String>();
        for (Node site : largest) {
            texts.add(Words.className(site.get("class")));
            texts.addAll(frames(Words.texts(site.get("stack")), FRAMES_SHOWN));
        }
        var names = new Names(texts);
        for (Node site : largest) {
            site(page, site, total, names);
        }
        if (sites.items().size() > most) {
            page.line();
            page.labelled("Left out", Units.count((long) sites.items().size() - most, "smaller site")
                    + "; -n shows more, and --collapsed longer stacks");
        }
    }

    private static void site(Page page, Node site, long total, Names names) {
        long rate = site.get("bytes_per_s").orZero();
        String mark = site.get("humongous").isTrue() ? " humongous" : "";
        int room = page.width() - NAME_AT;
        page.line().right(Style.NORMAL, Units.bytes(rate) + "/s", RATE_END)
                .right(Style.NORMAL, Units.percent(rate, total), SHARE_END).padTo(NAME_AT)
                .add(Style.CYAN, names.fit(Words.className(site.get("class")), room - mark.length()))
                .add(Style.YELLOW, mark);
        for (String method : frames(Words.texts(site.get("stack")), FRAMES_SHOWN)) {
            frame(page, NAME_AT + 2, method, names);
        }
    }

    static void frame(Page page, int indent, String method, Names names) {
        boolean gap = method.startsWith("(") || method.startsWith(GAP);
        Line line = page.line().padTo(indent).add(Style.DIM, gap ? "   " : "at ");
        line.add(names.fit(method, page.width() - line.columns()));
    }

    /** The top of a stack. Where that is deep in the JDK it skips to the application's frames, which can be changed. */
    static List<String> frames(List<String> stack, int most) {
        int own = 0;
        while (own < stack.size() && (inJdk(stack.get(own)) || stack.get(own).startsWith(GAP))) {
            own++;
        }
        if (own == stack.size() || own < Math.min(most, 3)) {
            return Words.first(stack, most);
        }
        boolean whole = stack.subList(0, own).stream().allMatch(AllocationsView::inJdk);
        var shown = new ArrayList<>(most < 3 ? List.<String>of()
                : List.of(stack.get(0), "(" + (whole ? own - 1 + " " : "") + "more in the JDK)"));
        shown.addAll(stack.subList(own, stack.size()));
        return Words.first(shown, most);
    }

    private static boolean inJdk(String method) {
        return JDK_PACKAGES.contains(method.substring(0, method.indexOf('.') + 1));
    }
}
