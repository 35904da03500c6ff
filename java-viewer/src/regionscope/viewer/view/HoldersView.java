package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.frame.Verdict;
import regionscope.viewer.text.Line;
import regionscope.viewer.text.Names;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Units;
import regionscope.viewer.view.HolderTree.Branch;

/** Who holds the memory: the fields that retain most, each below the one that retains all of it. */
public final class HoldersView {
    private static final int BYTES_END = 10;
    private static final int SHARE_END = 17;
    private static final int GROWTH_END = 30;
    private static final int GAP = 2;
    private static final int CLASSES_SHOWN = 3;
    private static final int ERROR_FRAMES = 3;
    private static final String LOOSE = "╌";
    private static final int NARROWEST_NAME = 12;

    private final Page page;
    private final Frame frame;
    private final Node holding;
    private final HolderTree tree;
    /** The pair, if there is one, that says more than any single holder. */
    private final List<Node> leading;
    private final Set<String> shown = new HashSet<>();
    private Names names;
    private int nameAt;
    private boolean details;
    private boolean anyLoose;

    public HoldersView(Page page, Frame frame) {
        this.page = page;
        this.frame = frame;
        holding = frame.table("holding");
        tree = new HolderTree(frame);
        leading = Words.first(HolderTree.leadingPairs(frame), 1);
    }

    /** The `most` largest holders and the blamed one, each with what it consists of and the way to it. */
    public void draw(int most, boolean insides) {
        Summary.outOfMemory(page, frame, ERROR_FRAMES);
        if (!frame.table("holders").present()) {
            page.labelled("Holders", whyUnknown());
            Summary.live(page, frame, Page.ALL);
            ScanView.classes(page, frame, most);
            return;
        }
        page.labelled("Holders", "of " + Units.bytes(holding.get("live_bytes").whole()) + " live ("
                + Words.qualityAndAge(frame, holding) + ")");
        page.line();
        details = true;
        var listed = new ArrayList<>(tree.all());
        listed.removeIf(branch -> !insides && tree.folded().contains(branch.name()));
        rows(with(Words.first(listed, most), Verdict.of(frame).holder()), "holder, which alone keeps that much alive");
        if (holding.get("unheld_bytes").present()) {
            figures(holding.get("unheld_bytes").whole(), "").add(Style.DIM, "no single holder");
        }
        notes(most, listed.size(), insides);
    }

    /** The largest alone, in at most `lines`. */
    void brief(int lines) {
        if (tree.all().isEmpty() && leading.isEmpty() || lines < 2) {
            return;
        }
        rows(tree.telling(lines - 1 - leading.size()), "largest holders (" + Words.qualityAndAge(frame, holding) + ")");
    }

    /** The largest in full, and with them the holder of this name, which may be null. */
    void around(String name, int most) {
        List<Branch> chosen = with(tree.telling(most), name);
        details = true;
        if (!chosen.isEmpty()) {
            rows(chosen, "largest holders (" + Words.qualityAndAge(frame, holding) + ")");
        }
    }

    private List<Branch> with(List<Branch> largest, String name) {
        var chosen = new ArrayList<>(largest);
        for (Branch branch : tree.all()) {
            if (branch.name().equals(name)) {
                chosen.add(branch);
            }
        }
        return chosen;
    }

    private String whyUnknown() {
        String off = Words.unavailable(frame, "scan");
        if (!frame.table("scan_plan").members().containsKey("survey_reason")) {
            return "unknown: this agent is too old to measure them";
        }
        if (off != null) {
            return "unavailable: " + off;
        }
        if (!frame.running()) {
            return "unknown: none were measured";
        }
        return (Words.marksOnlyOnRequest(frame) ? "unknown" : "unknown until a survey ends") + "; 'regionscope holders "
                + Words.pid(frame) + " --now' measures them in a pause";
    }

    private void rows(List<Branch> chosen, String title) {
        boolean growth = false;
        for (Branch branch : chosen) {
            shown.add(branch.name());
            growth |= branch.holder().get("growth_bytes_per_s").present();
        }
        names = new Names(new ArrayList<>(shown));
        growth &= page.width() >= GROWTH_END * 2;
        nameAt = (growth ? GROWTH_END : SHARE_END) + GAP;
        page.line().right(Style.DIM, "retained", BYTES_END).right(Style.DIM, "share", SHARE_END)
                .right(Style.DIM, growth ? "growth" : "", nameAt - GAP).padTo(nameAt).add(Style.DIM, title);
        for (Node pair : leading) {
            figures(pair.get("bytes").whole(), "").add(Style.CYAN, HolderTree.pairName(pair))
                    .add(Style.DIM, " together");
        }
        for (Branch root : visible(tree.roots())) {
            row(root, "", "", List.of());
        }
    }

    /** Those that are shown, and in place of one that is not, those within it. */
    private List<Branch> visible(List<Branch> branches) {
        var visible = new ArrayList<Branch>();
        for (Branch branch : branches) {
            visible.addAll(shown.contains(branch.name()) ? List.of(branch) : visible(branch.branches()));
        }
        return visible;
    }

    /** `twig` goes before its name, and `stem` before the lines below. `outer` names the holders above it. */
    private void row(Branch branch, String twig, String stem, List<String> outer) {
        Node holder = branch.holder();
        Double growth = holder.get("growth_bytes_per_s").real();
        Line line = figures(holder.get("retained_bytes").whole(),
                growth == null || nameAt < GROWTH_END ? "" : Units.trend(growth)).add(Style.DIM, twig);
        line.add(Style.CYAN, names.fit(branch.name(), page.width() - line.columns()));
        String kind = holder.get("kind").text("field");
        if ("static".equals(kind) && line.columns() + " static".length() <= page.width()) {
            line.add(Style.DIM, " static");
        }
        List<Branch> within = visible(branch.branches());
        if (details) {
            details(branch, stem + (within.isEmpty() ? "  " : "│ "), outer, within.isEmpty());
        }
        var path = new ArrayList<>(outer);
        path.add(branch.name());
        // A long chain would otherwise leave no room for its last names.
        String kept = stem.length() + Math.max(NARROWEST_NAME, (page.width() - nameAt) * 3 / 4) + nameAt < page.width()
                || stem.isEmpty() ? stem : "┊" + stem.substring(Math.min(3, stem.length()));
        for (int i = 0; i < within.size(); i++) {
            boolean last = i == within.size() - 1;
            anyLoose |= within.get(i).loose();
            String link = (last ? "└" : "├") + (within.get(i).loose() ? LOOSE : " ");
            row(within.get(i), kept + link, kept + (last ? "  " : "│ "), path);
        }
    }

    private void details(Branch branch, String stem, List<String> outer, boolean leaf) {
        Node holder = branch.holder();
        var steps = new ArrayList<String>();
        for (String step : Words.texts(holder.get("path"))) {
            // The tree has shown the way as far as the holder above.
            if (outer.contains(step)) {
                steps.clear();
            } else {
                steps.add(Words.withoutPackage(step));
            }
        }
        detail(stem, steps.isEmpty() ? "" : "via " + String.join(" → ", steps));
        var parts = new StringJoiner(", ");
        int most = leaf || !tree.passesOn(branch) ? CLASSES_SHOWN : 0;
        for (Node total : Words.largest(holder.get("classes"), "bytes", most)) {
            if (parts.length() == 0 || total.get("bytes").orZero() >= branch.bytes() / 20) {
                parts.add(Words.withoutPackage(Words.className(total.get("name"))) + " "
                        + Units.percent(total.get("bytes").orZero(), branch.bytes()));
            }
        }
        detail(stem, parts.toString());
        HolderFacts.of(holder).forEach(fact -> detail(stem, fact));
    }

    private void detail(String stem, String text) {
        if (text.isEmpty()) {
            return;
        }
        for (String part : Page.wrapped(text, page.width() - nameAt - stem.length())) {
            page.line().padTo(nameAt).add(Style.DIM, stem + part);
        }
    }

    private Line figures(Long bytes, String growth) {
        return page.line().right(Style.NORMAL, Units.bytes(bytes), BYTES_END)
                .right(Style.NORMAL, bytes == null ? "" : Units.percent(bytes, holding.get("live_bytes").orZero()),
                        SHARE_END)
                .right(growth.startsWith("+") ? Style.YELLOW : Style.DIM, growth, nameAt - GAP).padTo(nameAt);
    }

    private void notes(int most, int listed, boolean insides) {
        var notes = new Page(page.width());
        if (anyLoose) {
            notes.labelled(Style.DIM, "└" + LOOSE, "reached through the holder above, which does not retain all of it",
                    Page.ALL);
        }
        String label = "Shared";
        List<Node> groups = holding.get("shared").items();
        long folded = tree.all().size() - listed + groups.size();
        groups.removeIf(group -> !insides && HolderTree.isInside(group) && !leading.contains(group));
        folded -= groups.size();
        for (Node shared : Words.first(groups, most)) {
            long outside = shared.get("native_bytes").orZero();
            notes.labelled(label, Units.bytes(shared.get("bytes").whole())
                    + (outside > 0 ? ", and " + Units.bytes(outside) + " outside the heap," : "") + " by "
                    + HolderTree.pairName(shared) + " together");
            label = "";
        }
        var missing = new ArrayList<String>();
        if (listed > shown.size()) {
            missing.add(Units.count((long) listed - shown.size(), "smaller holder") + " (-n " + listed + " shows all)");
        }
        if (folded > 0) {
            missing.add(Units.count(folded, "row")
                    + " inside libraries (--insides shows them)");
        }
        if (holding.get("omitted").present()) {
            missing.add(Words.name(holding.get("omitted")));
        }
        if (!missing.isEmpty()) {
            notes.labelled("Left out", String.join(Words.DOT, missing));
        }
        String reason = frame.table("scan_plan").get("survey_reason").text();
        if (reason != null) {
            notes.labelled(Style.YELLOW, "Surveys", reason, Page.ALL);
        }
        if (notes.height() > 0) {
            page.line();
            page.add(notes);
        }
    }
}
