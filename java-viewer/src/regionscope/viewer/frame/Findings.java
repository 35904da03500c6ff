package regionscope.viewer.frame;

import java.util.List;

/** Tells the agent's findings of trouble from its footnotes, which say why it has no advice on placement. */
public final class Findings {
    /** Findings of the first release have no severity. */
    private static final List<String> FOOTNOTES = List.of("nothing-to-gain", "not-enough-data");

    private Findings() {
    }

    /** In the agent's own order, which is by harm, without the footnotes. */
    public static List<Node> of(Frame frame) {
        List<Node> findings = frame.table("advice").items();
        findings.removeIf(Findings::isFootnote);
        return findings;
    }

    public static boolean isFootnote(Node finding) {
        return FOOTNOTES.contains(finding.get("kind").text("")) || "info".equals(finding.get("severity").text());
    }
}
