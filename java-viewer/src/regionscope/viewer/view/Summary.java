package regionscope.viewer.view;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Line;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Units;

/** The lines that say which JVM this is, how full its heap is, and what does not work there. */
public final class Summary {
    private static final String DOT = Words.DOT;

    private Summary() {
    }

    /** A new page that starts with the JVM's line. A recorded frame has a date where a live one has an age. */
    public static Page title(Frame frame, boolean live, int width) {
        var page = new Page(width);
        Node jvm = frame.table("jvm");
        Line line = page.line().add(Style.BOLD, "JVM " + Words.name(jvm.get("pid"))).add(" ").padTo(Page.MARGIN);
        if (!frame.running()) {
            line.add(Style.ALARM, "stopped".equals(frame.state()) ? "agent stopped" : frame.state()).add(DOT);
        }
        String when = live ? Units.duration(frame.ageMs()) + " ago"
                : "recorded " + Instant.ofEpochMilli(frame.timestampMs()).truncatedTo(ChronoUnit.SECONDS);
        line.add("JDK " + Words.name(jvm.get("version")) + DOT + Words.name(jvm.get("collector")) + DOT + when);
        if (!jvm.get("main").text("").isEmpty()) {
            line.add(DOT + jvm.get("main").text());
        }
        // Phases come and go. At the end of a line that never wraps, they move nothing else on top's screen.
        if (!frame.statusNames().isEmpty()) {
            line.add(DOT).add(Style.YELLOW, "GC: " + String.join(", ", frame.statusNames()));
        }
        if (jvm.get("out_of_memory").isTrue()) {
            page.line().padTo(Page.MARGIN).add(Style.ALARM, "The heap has run out: an OutOfMemoryError was thrown.");
        }
        return page;
    }

    static void heap(Page page, Frame frame) {
        Node heap = frame.table("heap");
        Long used = heap.get("used_bytes").whole();
        Long committed = heap.get("committed_bytes").whole();
        page.labelled("Heap", (used == null ? "use unknown"
                : Units.bytes(used) + " used (" + Words.name(heap.get("used_quality")) + ")")
                + (committed == null ? "" : DOT + Units.bytes(committed) + " committed")
                + DOT + Units.bytes(frame.table("jvm").get("max_heap_bytes").whole()) + " at most");
        if (frame.regions().isEmpty()) {
            return;
        }
        var facts = new ArrayList<String>();
        long joined = heap.get("joined").orZero();
        facts.add(Units.count((long) frame.regions().size()) + " of " + Units.bytes(frame.regionBytes())
                + (joined > 1 ? ", each " + joined + " of the collector's" : ""));
        if (heap.get("humongous_waste_bytes").orZero() > 0) {
            facts.add(Units.bytes(heap.get("humongous_waste_bytes").whole()) + " humongous waste");
        }
        if (heap.get("pauses").present()) {
            facts.add(Units.count(heap.get("pauses").whole(), "GC pause") + ", "
                    + Units.duration(heap.get("pause_ms").real()));
        }
        page.labelled("Regions", String.join(DOT, facts));
    }

    static void live(Page page, Frame frame, int mostLines) {
        Node scan = frame.table("scan");
        String reason = frame.table("scan_plan").get("reason").text();
        String text;
        if (scan.present()) {
            text = Units.bytes(frame.table("heap").get("live_bytes").whole()) + " in "
                    + Units.count(scan.get("objects").whole(), "object") + " (" + Words.qualityAndAge(frame, scan) + ")"
                    + (reason == null ? "" : DOT + "since then: " + reason);
        } else if (Words.unavailable(frame, "scan") != null) {
            text = "unavailable";
        } else {
            Double pause = frame.table("scan_plan").get("predicted_pause_ms").real();
            text = (pause == null || !frame.running() ? "unknown: no scan yet"
                    : "unknown until 'regionscope scan', a pause of about " + Units.duration(pause))
                    + (reason == null ? "" : DOT + "last try: " + reason);
        }
        page.labelled(Style.BOLD, "Live", text, mostLines);
    }

    /** Features that are off, those with the same reason together. */
    static void unavailable(Page page, Frame frame, int mostLines) {
        var byReason = new LinkedHashMap<String, List<String>>();
        for (Map.Entry<String, Node> feature : frame.table("features").members().entrySet()) {
            if (!feature.getValue().get("available").isTrue()) {
                String reason = Words.name(feature.getValue().get("reason"));
                byReason.putIfAbsent(reason, new ArrayList<>());
                byReason.get(reason).add(feature.getKey());
            }
        }
        var notes = new ArrayList<String>();
        for (Map.Entry<String, List<String>> off : byReason.entrySet()) {
            notes.add(String.join(", ", off.getValue()) + ": " + off.getKey());
        }
        if (!notes.isEmpty()) {
            page.labelled(Style.YELLOW, "Unavailable", String.join(DOT, notes), mostLines);
        }
    }
}
