package regionscope.viewer.view;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.JvmState;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Line;
import regionscope.viewer.text.Names;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Units;

/** The lines that say which JVM this is, how full its heap is, and what does not work there. */
public final class Summary {
    private static final String DOT = Words.DOT;

    private Summary() {
    }

    /** The JVM's line, and what has become of it. A recorded frame has a date where a live one has an age. */
    public static void title(Page page, Frame frame, boolean live) {
        Node jvm = frame.table("jvm");
        JvmState state = frame.observedState();
        Line line = page.line().add(Style.BOLD, "JVM " + Words.name(jvm.get("pid"))).add(" ").padTo(Page.MARGIN);
        if (state != JvmState.RUNNING && state != JvmState.UNKNOWN) {
            line.add(state == JvmState.IDLE ? Style.NORMAL : Style.ALARM,
                    state == JvmState.STOPPED ? "agent stopped" : state.label()).add(DOT);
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
        if (List.of(JvmState.ENDED, JvmState.SAVED, JvmState.SUSPENDED, JvmState.UNKNOWN).contains(state)) {
            page.labelled("", state.sentence());
        }
        if ("false".equals(jvm.get("tested").text())) {
            page.labelled(Style.YELLOW, "Untested", "This JDK is newer than any that regionscope was tested on.", 2);
        }
    }

    /** The thread that failed, with all of its stack if `mostFrames` allows, or else with the part that says most. */
    static void outOfMemory(Page page, Frame frame, int mostFrames) {
        Node error = frame.table("out_of_memory");
        if (!frame.sawOutOfMemory()) {
            return;
        }
        page.labelled(Style.ALARM, "Error", "An OutOfMemoryError was thrown" + (error.present() ? " "
                + Units.duration(frame.ageMs(error)) + " ago in thread " + Words.name(error.get("thread")) : ""), 2);
        List<String> stack = Words.texts(error.get("stack"));
        List<String> shown = stack.size() <= mostFrames ? stack : AllocationsView.frames(stack, mostFrames);
        var names = new Names(shown);
        for (String method : shown) {
            AllocationsView.frame(page, Page.MARGIN, method, names);
        }
        if (mostFrames == Page.ALL && error.get("omitted_frames").orZero() > 0) {
            page.labelled("", "   (" + Units.count(error.get("omitted_frames").whole(), "outer frame") + " more)");
        }
    }

    static void heap(Page page, Frame frame) {
        Node heap = frame.table("heap");
        Long used = heap.get("used_bytes").whole();
        Long committed = heap.get("committed_bytes").whole();
        page.labelled("Heap", (used == null ? "use unknown"
                : Units.bytes(used) + " used (" + Words.name(heap.get("used_quality")) + ")")
                + (committed == null ? "" : DOT + Units.bytes(committed) + " committed")
                + DOT + Units.bytes(frame.table("jvm").get("max_heap_bytes").whole()) + " at most");
    }

    static void regions(Page page, Frame frame) {
        Node heap = frame.table("heap");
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
        page.labelled("Regions", String.join(DOT, facts));
    }

    static void live(Page page, Frame frame, int mostLines) {
        Node scan = frame.table("scan");
        Node heap = frame.table("heap");
        Node plan = frame.table("scan_plan");
        String off = Words.unavailable(frame, "scan");
        var facts = new ArrayList<String>();
        if (scan.present()) {
            facts.add(Units.bytes(heap.get("live_bytes").whole()) + " in "
                    + Units.count(scan.get("objects").whole(), "object")
                    + " (" + Words.qualityAndAge(frame, scan) + ")");
            // Every JVM has a little of both, which is not worth a line.
            if (heap.get("soft_bytes").orZero() > heap.get("live_bytes").orZero() / 100) {
                facts.add(Units.bytes(heap.get("soft_bytes").whole()) + " of it held only softly");
            }
            if (heap.get("doubtful_bytes").orZero() > heap.get("live_bytes").orZero() / 1000) {
                facts.add(Units.bytes(heap.get("doubtful_bytes").whole()) + " kept only by guessed roots");
            }
        } else if (off != null) {
            facts.add("unknown: " + off);
        } else if (Words.marksOnlyOnRequest(frame)) {
            facts.add("unknown: the agent runs with scan=off");
        } else {
            facts.add(frame.running() && plan.get("surveying").isTrue() ? "unknown: a survey is under way"
                    : "unknown: no survey or scan " + (frame.running() ? "yet" : "has ended"));
        }
        for (String key : List.of("survey_reason", "reason")) {
            if (off == null && plan.get(key).text() != null) {
                facts.add(plan.get(key).text());
            }
        }
        Double pause = plan.get("predicted_pause_ms").real();
        if (!scan.present() && off == null && pause != null && frame.running() && !plan.get("reason").present()) {
            facts.add("'regionscope scan' would pause for about " + Units.duration(pause));
        }
        page.labelled(Style.BOLD, "Live", String.join(DOT, facts), mostLines);
    }

    /** What the agent itself has cost. */
    static void agent(Page page, Frame frame) {
        Node agent = frame.table("agent");
        if (agent.get("memory_bytes").present()) {
            page.labelled("Agent", Units.duration(agent.get("cpu_ms").real()) + " of CPU time" + DOT
                    + Units.bytes(agent.get("memory_bytes").whole()) + " of memory, "
                    + Units.bytes(agent.get("peak_memory_bytes").whole()) + " at most");
        }
    }

    /** Features that are off, those with the same reason together. No command needs the mirror. */
    static void unavailable(Page page, Frame frame, int mostLines) {
        Map<String, Node> features = frame.table("features").members();
        if (!"shenandoah".equals(frame.at("agent.options.mirror").text())) {
            features.remove("mirror");
        }
        var byReason = new LinkedHashMap<String, List<String>>();
        for (Map.Entry<String, Node> feature : features.entrySet()) {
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
