package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Grid;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Units;

/** The selection, and the threads with the most samples. */
final class ThreadsView {
    private static final int REGIONS_SHOWN = 3;

    private final Frame frame;
    private final Node threads;
    private final List<Node> sampled = new ArrayList<>();
    private long selected;
    private long samples;

    ThreadsView(Frame frame) {
        this.frame = frame;
        threads = frame.table("threads");
        for (Node thread : Words.largest(threads, "samples", Integer.MAX_VALUE)) {
            selected += thread.get("selected").isTrue() ? 1 : 0;
            samples += thread.get("samples").orZero();
            if (thread.get("samples").orZero() > 0) {
                sampled.add(thread);
            }
        }
    }

    /** The lines that {@link #table} would fill. */
    int wantedLines() {
        return sampled.isEmpty() ? 0 : sampled.size() + 1;
    }

    void summary(Page page) {
        if (!threads.present()) {
            page.labelled("Threads", Units.UNKNOWN);
            return;
        }
        Node selection = frame.table("selection");
        String pattern = selection.get("pattern").text("*");
        long all = threads.items().size();
        if (selection.get("matched").present() && selection.get("matched").orZero() == 0
                && !"none".equalsIgnoreCase(pattern)) {
            List<String> near = Words.texts(selection.get("near_names"));
            page.labelled("Threads", "threads=" + pattern + " matches no thread of " + Units.count(all)
                    + (near.isEmpty() ? "" : "; near names: " + String.join(", ", near)));
            return;
        }
        Node sampling = frame.table("sampling");
        page.labelled("Threads", Units.count(selected) + " of " + Units.count(all) + " selected"
                + ("*".equals(pattern) ? "" : " by " + pattern) + Words.DOT
                + (sampling.get("samples").present() ? Units.count(sampling.get("samples").whole(), "sample")
                        + " in the last " + Units.duration(sampling.get("window_ms").real()) : "not sampled"));
    }

    void table(Page page, int lines) {
        if (sampled.isEmpty() || lines < 2) {
            return;
        }
        var grid = new Grid("thread", ">samples", ">share", "its busiest regions");
        for (Node thread : Words.first(sampled, lines - 1)) {
            // Of all its samples: the regions hold only those since they last moved, so their sum is too small.
            long own = thread.get("samples").orZero();
            grid.row(Words.name(thread.get("name")), Units.count(own), Units.percent(own, samples),
                    Words.busiest(thread.get("regions"), own, frame.regions().size(), REGIONS_SHOWN));
        }
        grid.addTo(page, Page.MARGIN);
    }
}
