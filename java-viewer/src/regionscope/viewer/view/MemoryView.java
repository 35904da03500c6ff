package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.frame.Verdict;
import regionscope.viewer.text.Grid;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Units;

/** The process's resident memory by part, and its limits. */
public final class MemoryView {
    private static final int NAMED_PARTS = 3;

    private MemoryView() {
    }

    /** The total, the container, whatever rises, and the largest parts. Nothing if the agent gave no figures. */
    public static void summary(Page page, Frame frame, int mostLines) {
        Node memory = frame.table("memory");
        if (!memory.present()) {
            return;
        }
        var facts = new ArrayList<>(List.of(Units.bytes(memory.get("resident_bytes").whole()) + " resident"));
        if (memory.get("limit_bytes").present()) {
            facts.add("container " + Units.percent(memory.get("container_used_bytes").orZero(),
                    memory.get("limit_bytes").orZero()) + " of " + Units.bytes(memory.get("limit_bytes").whole()));
        }
        var steady = new ArrayList<String>();
        for (Node part : Words.largest(memory.get("parts"), "resident_bytes", Integer.MAX_VALUE)) {
            String size = Words.name(part.get("name")) + " " + Units.bytes(part.get("resident_bytes").whole());
            if (rises(part) && !"heap".equals(part.get("name").text())) {
                facts.add(size + ", " + trend(part));
            } else if (part.get("resident_bytes").present()) {
                steady.add(size);
            }
        }
        facts.addAll(Words.first(steady, NAMED_PARTS));
        page.labelled(Style.BOLD, "Memory", String.join(Words.DOT, facts), mostLines);
    }

    public static void draw(Page page, Frame frame, boolean live) {
        Verdict verdict = Verdict.of(frame);
        AdviceView.verdict(page, verdict, Page.ALL);
        Summary.title(page, frame, live);
        page.line();
        Node memory = frame.table("memory");
        String reason = Words.unavailable(frame, "memory");
        if (!memory.present()) {
            page.labelled("Memory", "unknown: " + (reason == null ? "the agent has given no figures" : reason));
            return;
        }
        totals(page, frame, memory);
        page.line();
        var grid = new Grid("part", ">resident", ">share", ">limit", "trend");
        for (Node part : Words.largest(memory.get("parts"), "resident_bytes", Integer.MAX_VALUE)) {
            Long bytes = part.get("resident_bytes").whole();
            grid.row(Words.name(part.get("name")), Units.bytes(bytes),
                    bytes == null ? "" : Units.percent(bytes, memory.get("resident_bytes").orZero()),
                    part.get("limit_bytes").present() ? Units.bytes(part.get("limit_bytes").whole()) : "-",
                    trend(part));
        }
        grid.addTo(page, Page.MARGIN);
        if (reason != null) {
            page.labelled(Style.YELLOW, "No split", reason, Page.ALL);
        }
        if (verdict.action() != null) {
            page.line();
            page.labelled(Style.BOLD, "Next", verdict.action(), Page.ALL);
        }
    }

    private static void totals(Page page, Frame frame, Node memory) {
        long swapped = memory.get("swapped_bytes").orZero();
        page.labelled("Resident", Units.bytes(memory.get("resident_bytes").whole())
                + (swapped == 0 ? "" : Words.DOT + Units.bytes(swapped) + " more in swap")
                + Words.DOT + Units.duration(frame.ageMs(memory)) + " ago");
        page.labelled("Container", memory.get("limit_bytes").present()
                ? Units.bytes(memory.get("container_used_bytes").whole()) + " of "
                        + Units.bytes(memory.get("limit_bytes").whole()) + " in use, by all its processes"
                : "no memory limit");
        page.labelled("Committed", "metaspace " + Units.bytes(memory.get("metaspace_committed_bytes").whole())
                + Words.DOT + "direct buffers " + Units.bytes(memory.get("direct_allocated_bytes").whole()));
        page.labelled("Threads", Units.count(memory.get("threads").whole()) + (memory.get("thread_limit").present()
                ? " of at most " + Units.count(memory.get("thread_limit").whole()) : ""));
    }

    private static boolean rises(Node part) {
        return "rising".equals(part.get("trend").text()) && part.get("growth_bytes_per_s").real() != null;
    }

    private static String trend(Node part) {
        return rises(part) ? Units.trend(part.get("growth_bytes_per_s").real()) : Words.name(part.get("trend"));
    }
}
