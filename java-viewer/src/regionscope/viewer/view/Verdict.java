package regionscope.viewer.view;

import java.util.List;
import java.util.Locale;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.JvmState;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Units;

/**
 * Whether a JVM is in trouble, in one line: what the terminal and the page open with. The agent decides what is
 * trouble; this only picks the gravest thing that the frame says.
 *
 * @param text plain words, which may hold users' names
 * @param next what to do about it, or null
 */
public record Verdict(Severity severity, String text, String next) {
    /** What the agent says of placement when it has no advice. They are no findings of trouble. */
    private static final List<String> FOOTNOTES = List.of("nothing-to-gain", "not-enough-data");
    /** These two are shares of the largest heap. */
    private static final double NEARLY_FULL = 0.9;
    private static final double TO_BLAME = 0.2;
    /** Figures from later than this after an OutOfMemoryError do not explain it. */
    private static final long AT_THE_ERROR_MS = 30_000;

    /** UNKNOWN is for a JVM in which nothing is wrong so far, but whose live bytes are not known. */
    public enum Severity {
        CRITICAL, WARNING, OK, UNKNOWN;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Verdict of(Frame frame) {
        List<Node> findings = findings(frame);
        Node first = findings.isEmpty() ? Node.ABSENT : findings.get(0);
        String action = first.get("action").text();
        if (frame.table("jvm").get("out_of_memory").isTrue() || frame.table("out_of_memory").present()) {
            return new Verdict(Severity.CRITICAL, outOfMemory(frame), action);
        }
        if (frame.observedState() == JvmState.ENDED) {
            return new Verdict(Severity.CRITICAL, "The JVM ended abruptly, with " + fullness(frame), action);
        }
        if (first.present()) {
            return new Verdict(severity(first), headline(frame, first), action);
        }
        Long live = frame.table("heap").get("live_bytes").whole();
        if (live == null) {
            return new Verdict(Severity.UNKNOWN, "No findings, but live bytes are unknown; " + fullness(frame), null);
        }
        // An agent of release 0.1.0 has no finding for this.
        if (max(frame) > 0 && live > max(frame) * NEARLY_FULL) {
            return new Verdict(Severity.WARNING, "The heap is nearly full: " + fullness(frame), null);
        }
        return new Verdict(Severity.OK, "No trouble " + (current(frame) ? "found: " : "when last seen: ")
                + fullness(frame), null);
    }

    /** The agent's findings in its own order, which is by harm, without the footnotes. */
    static List<Node> findings(Frame frame) {
        List<Node> findings = frame.table("advice").items();
        findings.removeIf(Verdict::isFootnote);
        return findings;
    }

    static boolean isFootnote(Node finding) {
        return FOOTNOTES.contains(Words.name(finding.get("kind"))) || "info".equals(finding.get("severity").text());
    }

    /** Findings of release 0.1.0 have no severity. */
    static Severity severity(Node finding) {
        return "critical".equals(finding.get("severity").text()) ? Severity.CRITICAL : Severity.WARNING;
    }

    /** The first clause of a finding's summary. That of a leak is too long for a line, with its holder's package. */
    static String headline(Frame frame, Node finding) {
        Node evidence = finding.get("evidence");
        Double rate = evidence.get("bytes_per_s").real();
        if ("growth".equals(finding.get("kind").text()) && rate != null && evidence.get("holder").present()) {
            Double seconds = evidence.get("seconds_until_full").real();
            String holder = Words.withoutPackage(Words.name(evidence.get("holder")));
            if (!current(frame)) {
                return holder + " was growing by " + Units.rate(rate) + " when last seen.";
            }
            return holder + " grows by " + Units.rate(rate) + (seconds == null ? "."
                    : ": the heap is full in about " + Units.duration(Math.rint(seconds) * 1000) + ".");
        }
        String summary = Words.name(finding.get("summary"));
        for (String end : List.of(". ", ", which ", ", so ", ", in the ")) {
            summary = summary.contains(end) ? summary.substring(0, summary.indexOf(end)) + "." : summary;
        }
        return summary;
    }

    private static String outOfMemory(Frame frame) {
        Long errorMs = frame.table("out_of_memory").get("timestamp_ms").whole();
        if (errorMs != null && frame.table("scan").get("timestamp_ms").orZero() - errorMs > AT_THE_ERROR_MS) {
            return "It has run out of memory before; now " + fullness(frame);
        }
        List<Node> pairs = HolderTree.leadingPairs(frame);
        List<Node> holders = frame.table("holders").items();
        Node holder = holders.isEmpty() ? Node.ABSENT : holders.get(0);
        long bytes = (pairs.isEmpty() ? holder.get("retained_bytes") : pairs.get(0).get("bytes")).orZero();
        String who = pairs.isEmpty() ? Words.withoutPackage(Words.name(holder.get("name"))) + " holds "
                : HolderTree.pairName(pairs.get(0)) + " hold ";
        if (max(frame) <= 0 || bytes < max(frame) * TO_BLAME) {
            return "Out of memory, with " + fullness(frame);
        }
        return "Out of memory: " + who + Words.about(frame.table("holders_quality")) + Units.bytes(bytes) + " of "
                + Units.bytes(max(frame)) + ".";
    }

    private static String fullness(Frame frame) {
        Node heap = frame.table("heap");
        Long live = heap.get("live_bytes").whole();
        Long bytes = live == null ? heap.get("used_bytes").whole() : live;
        if (bytes == null) {
            return "no figures of the heap.";
        }
        return Words.about(heap.get(live == null ? "used_quality" : "live_quality")) + Units.bytes(bytes)
                + (live == null ? " used" : " live")
                + (max(frame) > 0 ? ", " + Units.percent(bytes, max(frame)) + " of " + Units.bytes(max(frame)) : "")
                + ".";
    }

    private static boolean current(Frame frame) {
        return frame.observedState() == JvmState.RUNNING || frame.observedState() == JvmState.IDLE;
    }

    private static long max(Frame frame) {
        return frame.table("jvm").get("max_heap_bytes").orZero();
    }
}
