package regionscope.viewer.view;

import java.util.List;
import java.util.StringJoiner;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Line;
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
        page.line().padTo(Page.MARGIN).add(Style.DIM, "Sampled: this weighs time, not access counts.");
        if (all == 0) {
            new ThreadsView(frame).summary(page);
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
        for (Node entry : hottest) {
            long samples = entry.get("samples").orZero();
            figures(Style.NORMAL, Units.percent(samples, sampling.get("heap_samples").orZero()), Units.count(samples),
                    Units.percent(entry.get("writes").orZero(), samples), subject(entry));
            shares("by ", entry.get(by.key), samples);
            shares("in ", entry.get("methods"), samples);
        }
    }

    private void figures(Style style, String share, String samples, String writes, String subject) {
        page.line().padTo(SHARE_END - share.length()).add(style, share).padTo(SAMPLES_END - samples.length())
                .add(style, samples).padTo(WRITES_END - writes.length()).add(style, writes).padTo(NAME_AT)
                .add(Style.CYAN, subject);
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

    private void shares(String word, Node parts, long samples) {
        var text = new StringJoiner(", ");
        for (Node part : Words.largest(parts, "samples", NAMES_SHOWN)) {
            String share = Words.name(part.get("name")) + " " + Units.percent(part.get("samples").orZero(), samples);
            if (text.length() == 0 || NAME_AT + word.length() + text.length() + share.length() + 4 <= page.width()) {
                text.add(share);
            } else {
                break;
            }
        }
        if (text.length() > 0) {
            Line line = page.line().padTo(NAME_AT + 2).add(Style.DIM, word);
            page.wrap(line, line.columns(), text.toString(), 2);
        }
    }
}
