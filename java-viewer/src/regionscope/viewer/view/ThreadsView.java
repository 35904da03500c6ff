package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Grid;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Units;

/** The selection, and the threads with the most samples. */
public final class ThreadsView {
    private static final int REGIONS_SHOWN = 3;

    private final Frame frame;
    private final Node threads;
    private final Node sampling;
    private final List<Node> sampled = new ArrayList<>();
    private long selected;

    ThreadsView(Frame frame) {
        this.frame = frame;
        threads = frame.table("threads");
        sampling = frame.table("sampling");
        for (Node thread : Words.largest(threads, "samples", Integer.MAX_VALUE)) {
            selected += thread.get("selected").isTrue() ? 1 : 0;
            if (thread.get("samples").orZero() > 0) {
                sampled.add(thread);
            }
        }
    }

    /** Says that threads= matches no thread, and which names are near; or null if it matches some. */
    public static String mismatch(Frame frame) {
        Node selection = frame.table("selection");
        String pattern = selection.get("pattern").text("*");
        if (!selection.get("matched").present() || selection.get("matched").orZero() > 0
                || "none".equalsIgnoreCase(pattern)) {
            return null;
        }
        List<String> near = Words.texts(selection.get("near_names"));
        return "threads=" + pattern + " matches no thread of "
                + Units.count((long) frame.table("threads").items().size())
                + (near.isEmpty() ? "" : "; near names: " + String.join(", ", near));
    }

    /** The lines that {@link #table} would fill. */
    int wantedLines() {
        int rows = sampled.size() + (ended() > 0 ? 1 : 0);
        return rows == 0 ? 0 : rows + 1;
    }

    void summary(Page page, int mostLines) {
        String mismatch = mismatch(frame);
        if (!threads.present() || mismatch != null) {
            page.labelled(Style.BOLD, "Threads", threads.present() ? mismatch : Units.UNKNOWN, mostLines);
            return;
        }
        String pattern = frame.table("selection").get("pattern").text("*");
        page.labelled(Style.BOLD, "Threads", Units.count(selected) + " of " + Units.count((long) threads.items().size())
                + " selected" + ("*".equals(pattern) ? "" : " by " + pattern) + Words.DOT
                + (sampling.get("samples").present() ? Units.count(sampling.get("samples").whole(), "sample")
                        + " in the last " + Units.duration(sampling.get("window_ms").real()) : "not sampled"),
                mostLines);
    }

    void table(Page page, int lines) {
        if (wantedLines() == 0 || lines < 2) {
            return;
        }
        long all = sampling.get("samples").orZero();
        long ended = ended();
        var rows = new ArrayList<String[]>();
        int endedAt = 0;
        for (Node thread : Words.first(sampled, lines - 1)) {
            // Of all its samples: the regions hold only those since they last moved, so their sum is too small.
            long own = thread.get("samples").orZero();
            rows.add(new String[] {Words.name(thread.get("name")), Units.count(own), Units.percent(own, all),
                Words.busiest(thread.get("regions"), own, frame.regions().size(), REGIONS_SHOWN)});
            endedAt += own >= ended ? 1 : 0;
        }
        if (ended > 0) {
            Long count = sampling.get("ended_threads").whole();
            rows.add(endedAt, new String[] {"(" + (count == null ? "ended threads" : Units.count(count, "ended thread"))
                + ")", Units.count(ended), Units.percent(ended, all), ""});
        }
        var grid = new Grid("~thread", ">samples", ">share", "its busiest regions");
        for (String[] row : Words.first(rows, lines - 1)) {
            grid.row(row);
        }
        grid.addTo(page, Page.MARGIN);
    }

    /** The samples of threads that have ended. Release 0.1.0 counts them only in the whole. */
    private long ended() {
        long rest = sampling.get("samples").orZero();
        for (Node thread : sampled) {
            rest -= thread.get("samples").orZero();
        }
        return Objects.requireNonNullElse(sampling.get("ended_samples").whole(), rest);
    }
}
