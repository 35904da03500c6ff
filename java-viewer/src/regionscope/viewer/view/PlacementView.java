package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Grid;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Units;

/** What is behind the placement advice: how the policies scored, and which node touches which region. */
public final class PlacementView {
    private static final int MOST_NODES = 64;

    private PlacementView() {
    }

    public static void policies(Page page, Frame frame) {
        Node placement = frame.table("placement");
        List<Node> policies = placement.get("policies").items();
        boolean scored = !policies.isEmpty() && policies.get(0).get("cost").present();
        page.heading("Policies", scored ? "a cost of 1 means all local; * is chosen" : whyEmpty(placement));
        if (!scored) {
            return;
        }
        var grid = new Grid("", "policy", ">cost", ">remote accesses", ">regions to move");
        for (Node policy : policies) {
            String name = Words.name(policy.get("name"));
            grid.row(name.equals(placement.get("policy").text()) ? "*" : "", name,
                    Units.number(policy.get("cost").real()), Units.percent(policy.get("remote_share").real()),
                    Units.count(policy.get("moves").whole()));
        }
        grid.addTo(page, 2);
    }

    public static void table(Page page, Frame frame) {
        Node placement = frame.table("placement");
        List<Node> rows = Words.first(placement.get("table").items(), Frame.MOST_REGIONS);
        page.heading("Homes", rows.isEmpty() ? whyEmpty(placement) : "samples from each node's CPUs, by region");
        if (rows.isEmpty()) {
            return;
        }
        List<Node> nodes = Words.first(placement.get("nodes").items(), MOST_NODES);
        var titles = new ArrayList<>(List.of(">region"));
        for (Node node : nodes) {
            titles.add(">node " + Words.name(node));
        }
        titles.addAll(List.of(">present", ">advised"));
        var grid = new Grid(titles.toArray(new String[0]));
        for (Node row : rows) {
            var cells = new ArrayList<>(List.of("#" + Words.name(row.get("region"))));
            List<Node> samples = row.get("samples").items();
            for (int i = 0; i < nodes.size(); i++) {
                cells.add(Units.count(i < samples.size() ? samples.get(i).whole() : null));
            }
            cells.addAll(List.of(Words.name(row.get("present")), row.get("advised").text("-")));
            grid.row(cells.toArray(new String[0]));
        }
        grid.addTo(page, 2);
    }

    /** What apply= has done, if it is on. */
    public static void applied(Page page, Frame frame) {
        var facts = new ArrayList<String>();
        for (Fact fact : Fact.of("placement.applied.", frame.at("placement.applied"))) {
            facts.add(fact.toString());
        }
        if (!facts.isEmpty()) {
            page.line();
            page.labelled("Applied", String.join(Words.DOT, facts));
        }
    }

    private static String whyEmpty(Node placement) {
        return placement.get("nodes").items().size() == 1 ? "none: there is one node" : "none yet: too few samples";
    }
}
