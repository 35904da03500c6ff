package regionscope.viewer.view;

import regionscope.viewer.frame.Frame;
import regionscope.viewer.text.Page;

/** Everything at a glance. The map, the threads and the advice share the lines that the summary leaves. */
public final class StatusView {
    /** From this height on, reasons are given in full and sections are set apart. */
    private static final int ROOMY = 32;
    private static final int LEAST_MAP_LINES = 3;
    private static final int MOST_MAP_LINES = 18;
    private static final int MOST_THREAD_LINES = 13;
    private static final int STRONGEST = 20;

    private StatusView() {
    }

    /** Fills the page up to `rows` lines. */
    public static void draw(Page page, Frame frame, Shading shading, int rows) {
        boolean roomy = rows >= ROOMY;
        int noteLines = roomy ? Integer.MAX_VALUE : 2;
        var threads = new ThreadsView(frame);
        Summary.heap(page, frame);
        var middle = new Page(page.width());
        gap(middle, roomy);
        Summary.live(middle, frame, noteLines);
        new ReferencesView(frame, 0).summary(middle);
        gap(middle, roomy);
        threads.summary(middle);
        var notes = new Page(page.width());
        Summary.unavailable(notes, frame, noteLines);

        int spare = rows - page.height() - middle.height() - notes.height() - (roomy ? 1 : 0);
        var advice = new Page(page.width());
        AdviceView.brief(advice, frame, Math.max(1, spare / 4));
        spare -= advice.height();
        int threadLines = Math.min(threads.wantedLines(), Math.max(2, spare * 2 / 5));
        Page map = new HeapMap(frame, shading, page.width())
                .draw(Math.max(LEAST_MAP_LINES, Math.min(MOST_MAP_LINES, spare - threadLines)));

        page.add(map);
        page.add(middle);
        threads.table(page, Math.min(MOST_THREAD_LINES, spare - map.height()));
        gap(page, roomy);
        page.add(advice);
        page.add(notes);
    }

    public static void references(Page page, Frame frame) {
        new ReferencesView(frame, STRONGEST).strongest(page);
    }

    private static void gap(Page page, boolean wanted) {
        if (wanted) {
            page.line();
        }
    }
}
