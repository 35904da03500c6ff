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

    /** UNKNOWN is for a JVM in which nothing is wrong so far, but whose live bytes are not known. */
    public enum Severity {
        CRITICAL, WARNING, OK, UNKNOWN;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Verdict of(Frame frame) {
        if (frame.table("jvm").get("out_of_memory").isTrue() || frame.table("out_of_memory").present()) {
            return new Verdict(Severity.CRITICAL, "Out of memory: " + largestHolder(frame), null);
        }
        if (frame.observedState() == JvmState.ENDED) {
            return new Verdict(Severity.CRITICAL, "The JVM ended without closing its file; " + fullness(frame), null);
        }
        List<Node> findings = findings(frame);
        if (!findings.isEmpty()) {
            Node first = findings.get(0);
            return new Verdict(severity(first), Words.name(first.get("summary")), first.get("action").text());
        }
        if (!frame.table("heap").get("live_bytes").present()) {
            return new Verdict(Severity.UNKNOWN, "No findings, but live bytes are unknown; " + fullness(frame), null);
        }
        return new Verdict(Severity.OK, "No trouble found: " + fullness(frame), null);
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

    private static String largestHolder(Frame frame) {
        List<Node> holders = frame.table("holders").items();
        if (holders.isEmpty()) {
            return fullness(frame);
        }
        return Words.name(holders.get(0).get("name")) + " holds "
                + Units.bytes(holders.get(0).get("retained_bytes").whole()) + " of " + limit(frame) + ".";
    }

    private static String fullness(Frame frame) {
        Node heap = frame.table("heap");
        Long live = heap.get("live_bytes").whole();
        Long bytes = live == null ? heap.get("used_bytes").whole() : live;
        if (bytes == null) {
            return "the heap cannot be read.";
        }
        long max = frame.table("jvm").get("max_heap_bytes").orZero();
        return Units.bytes(bytes) + (live == null ? " used" : " live")
                + (max > 0 ? ", " + Units.percent(bytes, max) + " of " + Units.bytes(max) : "") + ".";
    }

    private static String limit(Frame frame) {
        Long max = frame.table("jvm").get("max_heap_bytes").whole();
        return max == null ? "the heap" : Units.bytes(max);
    }
}
