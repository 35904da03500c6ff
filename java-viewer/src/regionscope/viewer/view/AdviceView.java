package regionscope.viewer.view;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Line;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Units;

/** The agent's findings. Evidence is shown by the form of its keys, so a new kind needs nothing here. */
public final class AdviceView {
    private static final int ROOMY = 6;
    private static final int INDENT = 3;
    private static final int TEXT_AT = 13;

    private AdviceView() {
    }

    public static void draw(Page page, Frame frame) {
        Summary.outOfMemory(page, frame, Page.ALL);
        List<Node> findings = Verdict.findings(frame);
        if (findings.isEmpty()) {
            page.labelled("Advice", frame.table("advice").items().isEmpty()
                    ? "none yet; the agent works it out each second" : "no findings");
        }
        int rank = 0;
        for (Node finding : findings) {
            page.line();
            page.line().add(Style.BOLD, ++rank + ". ").add(style(finding), Words.name(finding.get("kind")))
                    .add(Style.DIM, "  confidence " + Words.name(finding.get("confidence")));
            page.wrap(page.line().padTo(INDENT), INDENT, Words.name(finding.get("summary")), Page.ALL);
            evidence(page, finding.get("evidence"));
            detail(page, "Regions", Words.ranges(finding.get("regions")));
            detail(page, "Action", finding.get("action").text(""));
        }
        for (Node note : frame.table("advice").items()) {
            if (Verdict.isFootnote(note)) {
                String action = note.get("action").text("None.");
                page.line();
                page.labelled(Style.DIM, "Placement", Words.name(note.get("kind")) + ": "
                        + Words.name(note.get("summary")) + ("None.".equals(action) ? "" : " " + action), Page.ALL);
            }
        }
    }

    /** What to do about the verdict, and the summaries of the findings, in at most `lines`. */
    static void brief(Page page, Frame frame, Verdict verdict, int lines) {
        int end = page.height() + lines;
        List<Node> findings = Verdict.findings(frame);
        // The verdict has the gist of its finding, so the rest of that is the first to give way.
        if (!findings.isEmpty() && verdict.text().equals(Verdict.headline(frame, findings.get(0)))
                && (lines < ROOMY || verdict.text().equals(findings.get(0).get("summary").text()))) {
            findings.remove(0);
        }
        if (verdict.next() != null) {
            page.labelled(Style.BOLD, "Next", verdict.next(), findings.isEmpty() ? lines : (lines + 1) / 2);
        }
        brief(page, findings, end - page.height());
    }

    static void brief(Page page, List<Node> findings, int lines) {
        int end = page.height() + lines;
        List<Node> shown = Words.first(findings, lines);
        for (int i = 0; i < shown.size(); i++) {
            Node finding = shown.get(i);
            int left = shown.size() - i;
            int share = (end - page.height() + left - 1) / left;
            String label = i > 0 ? "" : shown.size() < findings.size() ? "Advice (" + findings.size() + ")" : "Advice";
            Line line = page.line().add(Style.BOLD, label).padTo(Page.MARGIN);
            line.add(style(finding), Words.name(finding.get("kind"))).add(": ");
            page.wrap(line, Page.MARGIN + 2, Words.name(finding.get("summary")), share);
        }
    }

    /** Plain facts share lines. Each row of a list of objects has its own. */
    private static void evidence(Page page, Node evidence) {
        var lines = new ArrayList<String>();
        var rows = new ArrayList<String>();
        for (Map.Entry<String, Node> fact : evidence.members().entrySet()) {
            List<Node> items = fact.getValue().items();
            if (!items.isEmpty() && !items.get(0).members().isEmpty()) {
                rows.add(fact.getKey().replace('_', ' ') + ":");
                for (Node item : items) {
                    rows.add("- " + value(fact.getKey(), item));
                }
                continue;
            }
            String text = fact(fact.getKey(), fact.getValue());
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
        return StatusView.style(Verdict.severity(finding));
    }

    private static void detail(Page page, String label, String text) {
        if (!text.isEmpty()) {
            page.wrap(page.line().padTo(INDENT).add(Style.BOLD, label).padTo(TEXT_AT), TEXT_AT + 2, text, Page.ALL);
        }
    }

    /** "waste: 3 MiB" for "waste_bytes": 3145728. */
    static String fact(String key, Node value) {
        if (value.real() != null && key.endsWith("bytes_per_s")) {
            return key.replaceFirst("^bytes_per_s$", "rate").replace("_bytes_per_s", "").replace('_', ' ') + ": "
                    + Units.rate(value.real());
        }
        if (value.real() != null && key.startsWith("seconds_")) {
            return key.replace("seconds_", "time ").replace('_', ' ') + ": " + Units.duration(value.real() * 1000);
        }
        if (value.real() != null && key.endsWith("timestamp_ms")) {
            return key.replace("timestamp_ms", "time").replace('_', ' ') + ": "
                    + Instant.ofEpochMilli(value.whole()).truncatedTo(ChronoUnit.SECONDS);
        }
        boolean unit = value.real() != null && (key.endsWith("_bytes") || key.endsWith("_ms"));
        return (unit ? key.substring(0, key.lastIndexOf('_')) : key).replace('_', ' ') + ": " + value(key, value);
    }

    private static String value(String key, Node value) {
        Double number = value.real();
        if (number != null) {
            if (key.endsWith("bytes")) {
                return Units.bytes(value.whole());
            }
            if (key.endsWith("_ms")) {
                return Units.duration(number);
            }
            if (key.contains("share")) {
                return Units.percent(number);
            }
            // A whole number may be a thread's or an element's, where commas would be wrong.
            return number == Math.rint(number) ? value.text() : Units.number(number);
        }
        if (value.text() != null || !value.present()) {
            return key.endsWith("class") ? Words.className(value) : Words.name(value);
        }
        var parts = new StringJoiner(", ").setEmptyValue("none");
        for (Node item : value.items()) {
            parts.add(item.text() == null && item.present() ? "(" + value(key, item) + ")" : value(key, item));
        }
        for (Map.Entry<String, Node> member : value.members().entrySet()) {
            parts.add(fact(member.getKey(), member.getValue()));
        }
        // Without brackets, the list of node 0 alone would read as a count.
        boolean numbers = !value.items().isEmpty() && value.items().get(0).real() != null;
        return numbers ? "[" + parts + "]" : parts.toString();
    }
}
