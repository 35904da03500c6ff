package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Names;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Units;

/** The fields, classes and regions that took the most time, who spent it, and in which methods. */
public final class HotView {
    private static final int NAMES_SHOWN = 4;
    private static final int SHARE_END = 7;
    private static final int SAMPLES_END = 16;
    private static final int WRITES_END = 24;
    private static final int NAME_AT = 26;

    /** Who the time is put down to. */
    public enum By {
        THREAD("threads"), POOL("pools");

        private final String key;

        By(String key) {
            this.key = key;
        }
    }

    private final Page page;
    private final Frame frame;
    private final By by;
    private final int most;
    private final Node sampling;

    /** Each list has at most `most` rows. */
    public HotView(Page page, Frame frame, By by, int most) {
        this.page = page;
        this.frame = frame;
        this.by = by;
        this.most = most;
        sampling = frame.table("sampling");
    }

    public void draw() {
        String off = Words.unavailable(frame, "sampling");
        if (off != null || !sampling.get("samples").present()) {
            page.labelled("Samples", off == null ? "none: sampling is off, or has only just started"
                    : "unavailable: " + off);
        } else {
            samples();
            Node hot = frame.table("hot");
            list("Fields", hot.get("fields"), Words.unavailable(frame, "fields"));
            list("Classes", hot.get("classes"), null);
            list("Regions", hot.get("regions"), null);
        }
        NativeView.pins(page, frame, most);
        NativeView.calls(page, frame, most);
    }

    private void samples() {
        long all = sampling.get("samples").orZero();
        long inHeap = sampling.get("heap_samples").orZero();
        Long achieved = sampling.get("achieved_hz").whole();
        page.labelled("Samples", Units.count(all) + " in the last " + Units.duration(sampling.get("window_ms").real())
                + (achieved == null ? "" : " at " + achieved + " Hz") + Words.DOT + Units.count(inHeap) + " ("
                + Units.percent(inHeap, all) + ") with a heap address");
        page.wrap(page.line().padTo(Page.MARGIN), Page.MARGIN, Style.DIM, "Sampled: this weighs time, not access"
                + " counts. An access is in, or inlined into, the method that is named.", Page.ALL);
        if (all == 0) {
            new ThreadsView(frame).summary(page, Page.ALL);
        }
    }

    private void list(String title, Node entries, String unavailable) {
        List<Node> hottest = Words.largest(entries, "samples", most);
        if (hottest.isEmpty()) {
            page.heading(title, unavailable == null ? "no samples" : "unavailable: " + unavailable);
            return;
        }
        page.heading(title, "share of the samples with a heap address");
        figures(Style.DIM, "share", "samples", "writes", "");
        var subjects = new ArrayList<String>();
        var users = new ArrayList<String>();
        for (Node entry : hottest) {
            subjects.add(subject(entry));
            for (String key : List.of(by.key, "methods")) {
                for (Node part : Words.largest(entry.get(key), "samples", NAMES_SHOWN)) {
                    users.add(Words.name(part.get("name")));
                }
            }
        }
        var subjectNames = new Names(subjects);
        var userNames = new Names(users);
        for (Node entry : hottest) {
            long samples = entry.get("samples").orZero();
            figures(Style.NORMAL, Units.percent(samples, sampling.get("heap_samples").orZero()), Units.count(samples),
                    Units.percent(entry.get("writes").orZero(), samples),
                    subjectNames.fit(subject(entry), page.width() - NAME_AT));
            shares("by ", entry.get(by.key), samples, userNames);
            shares("in ", entry.get("methods"), samples, userNames);
        }
    }

    private void figures(Style style, String share, String samples, String writes, String subject) {
        page.line().right(style, share, SHARE_END).right(style, samples, SAMPLES_END).right(style, writes, WRITES_END)
                .padTo(NAME_AT).add(Style.CYAN, subject);
    }

    private String subject(Node entry) {
        Long region = entry.get("region").whole();
        if (region != null) {
            boolean known = region >= 0 && region < frame.regions().size();
            return "#" + region + (known ? " " + frame.regions().get(region.intValue()).kind().label() : "");
        }
        String field = entry.get("field").text("");
        return Words.className(entry.get("class")) + switch (field) {
            case "" -> "";
            case "[]" -> " (elements)";
            case "(header)" -> " (header)";
            default -> "." + field;
        };
    }

    /** The first of the parts, and as many more as the line holds. */
    private void shares(String word, Node parts, long samples, Names names) {
        // On a narrow screen the names need the room below the figures.
        int indent = page.width() < 3 * NAME_AT ? SHARE_END : NAME_AT + 2;
        int room = page.width() - indent - word.length();
        var text = new StringJoiner(", ");
        for (Node part : Words.largest(parts, "samples", NAMES_SHOWN)) {
            String percent = " " + Units.percent(part.get("samples").orZero(), samples);
            String share = names.fit(Words.name(part.get("name")), room - " 99.9%".length()) + percent;
            if (text.length() > 0 && text.length() + ", ".length() + share.length() > room) {
                break;
            }
            text.add(share);
        }
        if (text.length() > 0) {
            page.line().padTo(indent).add(Style.DIM, word).add(text.toString());
        }
    }
}
