package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import regionscope.viewer.frame.Findings;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.frame.Verdict;
import regionscope.viewer.text.Line;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;

/** The agent's findings. Evidence is shown by its units, so a new kind needs nothing here. */
public final class AdviceView {
    private static final int ROOMY = 6;
    private static final int INDENT = 3;
    private static final int TEXT_AT = 13;

    private AdviceView() {
    }

    public static void draw(Page page, Frame frame) {
        Summary.outOfMemory(page, frame, Page.ALL);
        List<Node> findings = Findings.of(frame);
        if (findings.isEmpty()) {
            page.labelled("Advice", frame.table("advice").items().isEmpty()
                    ? "none yet; the agent works it out each second" : "no findings");
            // That alone would read as an all-clear.
            Verdict verdict = Verdict.of(frame);
            if (frame.table("verdict").present() && verdict.state() != Verdict.State.CLEAR) {
                page.labelled(Style.BOLD, "Verdict", verdict.summary(), Page.ALL);
            }
        }
        int rank = 0;
        for (Node finding : findings) {
            page.line();
            page.line().add(Style.BOLD, ++rank + ". ").add(style(finding), Words.name(finding.get("kind")))
                    .add(Style.DIM, "  confidence " + Words.name(finding.get("confidence")));
            page.wrap(page.line().padTo(INDENT), INDENT, Words.name(finding.get("summary")), Page.ALL);
            evidence(page, finding);
            detail(page, "Regions", Words.ranges(finding.get("regions")));
            detail(page, "Action", finding.get("action").text(""));
        }
        for (Node note : frame.table("advice").items()) {
            if (Findings.isFootnote(note)) {
                String action = note.get("action").text("None.");
                page.line();
                page.labelled(Style.DIM, "Placement", Words.name(note.get("kind")) + ": "
                        + Words.name(note.get("summary")) + ("None.".equals(action) ? "" : " " + action), Page.ALL);
            }
        }
    }

    /** The verdict's own line, wrapped into at most `lines`. */
    static void verdict(Page page, Verdict verdict, int lines) {
        Style style = switch (verdict.state()) {
            case FAILED, TROUBLE -> Style.ALARM;
            case RISING -> Style.YELLOW;
            case UNKNOWN -> Style.BOLD;
            case CLEAR -> Style.GREEN;
        };
        page.wrap(page.line(), 0, style, verdict.summary(), lines);
    }

    /** What to do about the verdict, and the summaries of the findings, in at most `lines`. */
    static void brief(Page page, Frame frame, Verdict verdict, int lines) {
        int end = page.height() + lines;
        List<Node> findings = Findings.of(frame);
        // The verdict has the gist of its finding, so the rest of that is the first to give way.
        if (!findings.isEmpty() && Words.name(findings.get(0).get("kind")).equals(verdict.kind()) && lines < ROOMY) {
            findings.remove(0);
        }
        findings.removeIf(finding -> beyond(verdict.summary(), finding).isEmpty());
        if (verdict.action() != null) {
            page.labelled(Style.BOLD, "Next", verdict.action(), findings.isEmpty() ? lines : (lines + 1) / 2);
        }
        brief(page, findings, verdict.summary(), end - page.height());
    }

    /** A finding's summary, less the start of it that `said` ends with. */
    static String beyond(String said, Node finding) {
        String summary = Words.name(finding.get("summary"));
        for (int end = summary.length(); end > 0; end = summary.lastIndexOf(' ', end - 1)) {
            if (said.endsWith(summary.substring(0, end))) {
                return summary.substring(end).strip();
            }
        }
        return summary;
    }

    /** `said` is the summary of the verdict, if the page has that, and otherwise empty. */
    static void brief(Page page, List<Node> findings, String said, int lines) {
        int end = page.height() + lines;
        List<Node> shown = Words.first(findings, lines);
        for (int i = 0; i < shown.size(); i++) {
            Node finding = shown.get(i);
            int left = shown.size() - i;
            int share = (end - page.height() + left - 1) / left;
            String label = i > 0 ? "" : shown.size() < findings.size() ? "Advice (" + findings.size() + ")" : "Advice";
            Line line = page.line().add(Style.BOLD, label).padTo(Page.MARGIN);
            line.add(style(finding), Words.name(finding.get("kind"))).add(": ");
            page.wrap(line, Page.MARGIN + 2, beyond(said, finding), share);
        }
    }

    /** Plain facts share lines. Each row of a list of objects has its own. */
    private static void evidence(Page page, Node finding) {
        var lines = new ArrayList<String>();
        var rows = new ArrayList<String>();
        for (Fact fact : Fact.behind(finding)) {
            if (fact.rows()) {
                rows.add(fact.label() + ":");
                for (String row : fact.lines()) {
                    rows.add("- " + row);
                }
                continue;
            }
            String text = fact.toString();
            int last = lines.size() - 1;
            if (last >= 0 && TEXT_AT + (lines.get(last) + Words.DOT + text).length() <= page.width()) {
                lines.set(last, lines.get(last) + Words.DOT + text);
            } else {
                lines.add(text);
            }
        }
        lines.addAll(rows);
        for (int i = 0; i < lines.size(); i++) {
            detail(page, i == 0 ? "Evidence" : "", lines.get(i));
        }
    }

    private static Style style(Node finding) {
        return "critical".equals(finding.get("severity").text()) ? Style.ALARM : Style.YELLOW;
    }

    private static void detail(Page page, String label, String text) {
        if (!text.isEmpty()) {
            page.wrap(page.line().padTo(INDENT).add(Style.BOLD, label).padTo(TEXT_AT), TEXT_AT + 2, text, Page.ALL);
        }
    }
}
