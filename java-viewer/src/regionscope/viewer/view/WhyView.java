package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import regionscope.viewer.frame.Findings;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.frame.Verdict;
import regionscope.viewer.text.Markdown;
import regionscope.viewer.text.Names;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Units;

/** The summary for a ticket: the verdict and its action, then the figures behind them. */
public final class WhyView {
    private static final int MARKDOWN_COLUMNS = 110;
    private static final int ERROR_FRAMES = 8;
    private static final int SITE_FRAMES = 5;
    private static final int MOST_SITES = 2;
    private static final int MOST_HOLDERS = 5;
    private static final int ADVICE_LINES = 16;

    private final Frame frame;
    private final boolean live;
    private final String refusal;
    private final String wasteFailure;
    private final Verdict verdict;

    /**
     * `refusal` says why allocations could not be sampled, and `wasteFailure` why waste could not be measured; each
     * may be null. A recorded frame is not `live`.
     */
    public WhyView(Frame frame, boolean live, String refusal, String wasteFailure) {
        this.frame = frame;
        this.live = live;
        this.refusal = refusal;
        this.wasteFailure = wasteFailure;
        verdict = Verdict.of(frame);
    }

    /** Whether samples of allocations could add to the verdict. A line that came without any needs none. */
    public static boolean needsSamples(Frame frame) {
        Verdict verdict = Verdict.of(frame);
        return hasPlaceForLine(frame, verdict)
                && (!verdict.evidence().get("site").present() || frame.table("allocations").present());
    }

    private static boolean hasPlaceForLine(Frame frame, Verdict verdict) {
        boolean ofWaste = "waste".equals(verdict.details().get("kind").text());
        return !ofWaste && blamed(frame, verdict).members().containsKey("sites")
                || verdict.evidence().members().containsKey("site");
    }

    /** The row of the verdict's holder. */
    private static Node blamed(Frame frame, Verdict verdict) {
        for (Node holder : frame.table("holders").items()) {
            if (Words.name(holder.get("name")).equals(verdict.holder())) {
                return holder;
            }
        }
        return Node.ABSENT;
    }

    public void draw(Page page) {
        AdviceView.verdict(page, verdict, Page.ALL);
        page.line();
        if (verdict.action() != null) {
            page.labelled("Next", verdict.action());
        }
        figures(page);
    }

    public List<String> markdown() {
        var lines = new ArrayList<>(List.of("**Verdict: " + verdict.state().label() + ".** "
                + Markdown.text(verdict.summary()), ""));
        if (verdict.action() != null) {
            lines.addAll(List.of("**Next:** " + Markdown.text(verdict.action()), ""));
        }
        var page = new Page(MARKDOWN_COLUMNS);
        figures(page);
        lines.addAll(Markdown.block(page));
        return lines;
    }

    private void figures(Page page) {
        line(page);
        Summary.outOfMemory(page, frame, ERROR_FRAMES);
        List<Node> findings = Findings.of(frame);
        findings.removeIf(finding -> AdviceView.beyond(verdict.summary(), finding).isEmpty());
        AdviceView.brief(page, findings, verdict.summary(), ADVICE_LINES);
        page.gap();
        new HoldersView(page, frame).around(verdict.holder(), MOST_HOLDERS);
        page.gap();
        Summary.title(page, frame, live);
        Summary.heap(page, frame);
        Summary.live(page, frame, Page.ALL);
        CollectionsView.summary(page, frame, Page.ALL);
        MemoryView.summary(page, frame, Page.ALL);
        WasteView.brief(page, frame, wasteFailure);
        long watchedMs = verdict.details().get("watched_ms").orZero();
        if (watchedMs > 0) {
            page.labelled("Figures", "cover " + Units.duration(watchedMs) + ", by regionscope "
                    + Words.name(frame.at("agent.version")));
        }
    }

    /** The sites of what the holder retains; else the finding's own site; else why there is none. */
    private void line(Page page) {
        List<Node> sites = blamed(frame, verdict).get("sites").items();
        for (Node site : Words.first(sites, MOST_SITES)) {
            page.labelled("Line", Words.className(site.get("class")) + " that it retains, allocated");
            List<String> stack = AllocationsView.frames(Words.texts(site.get("stack")), SITE_FRAMES);
            var names = new Names(stack);
            for (String method : stack) {
                AllocationsView.frame(page, Page.MARGIN, method, names);
            }
        }
        if (!sites.isEmpty() || !hasPlaceForLine(frame, verdict)) {
            return;
        }
        String site = verdict.evidence().get("site").text();
        String reason = refusal != null ? refusal : Words.unavailable(frame, "allocations");
        if (site != null) {
            page.labelled("Line", site);
        } else if (reason != null) {
            page.labelled(Style.YELLOW, "Line", "unknown: " + reason, Page.ALL);
        } else if (!frame.table("allocations").present()) {
            page.labelled("Line", "unknown: allocations were not sampled");
        } else {
            page.labelled("Line", "unknown: the agent has tied none of the sampled allocations to it");
        }
    }
}
