package regionscope.viewer.view;

import java.util.List;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Verdict;
import regionscope.viewer.text.Page;

/** Everything at a glance, the verdict first. The tables and the map share the lines that the sentences leave. */
public final class StatusView {
    /** From this height on, reasons are given in full and sections are set apart. */
    private static final int ROOMY = 36;
    private static final int MOST_HOLDER_LINES = 9;
    private static final int MOST_CAUSE_LINES = 5;
    private static final int MOST_MAP_LINES = 18;
    private static final int MOST_THREAD_LINES = 13;
    private static final int VERDICT_LINES = 3;
    private static final int ERROR_FRAMES = 5;
    private static final int STRONGEST = 20;

    private StatusView() {
    }

    /** Fills an empty page up to `rows` lines. A recorded frame is not `live`. */
    public static void draw(Page page, Frame frame, boolean live, Shading shading, int rows) {
        boolean roomy = rows >= ROOMY;
        int noteLines = roomy ? Page.ALL : 2;
        Verdict verdict = Verdict.of(frame);
        AdviceView.verdict(page, verdict, roomy ? Page.ALL : VERDICT_LINES);
        Summary.title(page, frame, live);
        Summary.outOfMemory(page, frame, roomy ? ERROR_FRAMES : 1);

        Page holders = section(page, roomy);
        Page heap = section(page, roomy);
        Summary.heap(heap, frame);
        // Without holders there is room to say why.
        Summary.live(heap, frame, roomy || frame.table("holders").present() ? noteLines : 2 * noteLines);
        CollectionsView.summary(heap, frame, noteLines);
        Page memory = section(page, false);
        MemoryView.summary(memory, frame, roomy ? 2 : 1);
        Page regions = section(page, roomy);
        Summary.regions(regions, frame);
        Page references = section(page, false);
        if (roomy) {
            new ReferencesView(frame, 0).summary(references);
        }
        Page threads = section(page, roomy);
        var threadsView = new ThreadsView(frame);
        threadsView.summary(threads, noteLines);
        Page advice = section(page, roomy);
        Page notes = section(page, false);
        if (roomy) {
            Summary.agent(notes, frame);
        }
        Summary.unavailable(notes, frame, noteLines);
        List<Page> sections = List.of(holders, heap, memory, regions, references, threads, advice, notes);

        // In the order of their claim to the lines that are left.
        var spare = new Spare(rows - page.height(), sections);
        AdviceView.brief(advice, frame, verdict, Math.max(1, spare.left() / 4));
        new HoldersView(holders, frame).brief(Math.min(MOST_HOLDER_LINES, Math.max(2, spare.left() * 2 / 5)));
        CollectionsView.causes(heap, frame, Math.min(MOST_CAUSE_LINES, spare.left() / 4));
        int threadLines = Math.min(threadsView.wantedLines(), spare.left() * 2 / 5);
        Page map = new HeapMap(frame, shading, page.width())
                .draw(Math.min(MOST_MAP_LINES, spare.left() - threadLines));
        if (map.height() <= spare.left()) {
            regions.add(map);
        }
        threadsView.table(threads, Math.min(MOST_THREAD_LINES, spare.left()));
        for (Page section : sections) {
            if (!section.isBlank()) {
                page.add(section);
            }
        }
    }

    public static void references(Page page, Frame frame) {
        new ReferencesView(frame, STRONGEST).strongest(page);
    }

    private static Page section(Page page, boolean setApart) {
        var section = new Page(page.width());
        if (setApart) {
            section.line();
        }
        return section;
    }

    /** The lines that some sections have not yet taken. */
    private record Spare(int lines, List<Page> sections) {
        int left() {
            int left = lines;
            for (Page section : sections) {
                left -= section.height();
            }
            return left;
        }
    }
}
