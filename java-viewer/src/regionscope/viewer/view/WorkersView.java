package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Grid;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Units;

/** The statistics of a scan's workers: a column for each, and as many columns side by side as fit. */
public final class WorkersView {
    private static final int MOST_WORKERS = 256;
    private static final int LABEL_COLUMNS = 32;
    private static final int WORKER_COLUMNS = 20;

    /** A row: the members `keys` of the object at `path`, joined by slashes. */
    private record Statistic(String label, List<String> path, List<String> keys) {
    }

    private WorkersView() {
    }

    public static void draw(Page page, Frame frame) {
        List<Node> workers = Words.first(frame.table("scan").get("workers").items(), MOST_WORKERS);
        if (workers.isEmpty()) {
            page.heading("Workers", "none: only a scan has them");
            return;
        }
        page.heading("Workers", "and their queues; below each kind of pop, why it failed");
        int abreast = Math.max(1, (page.width() - LABEL_COLUMNS) / WORKER_COLUMNS);
        for (int from = 0; from < workers.size(); from += abreast) {
            List<Node> some = workers.subList(from, Math.min(workers.size(), from + abreast));
            var titles = new ArrayList<>(List.of(""));
            for (Node worker : some) {
                titles.add(">worker " + Words.name(worker.get("worker")));
            }
            var grid = new Grid(titles.toArray(new String[0]));
            for (Statistic statistic : statistics()) {
                var cells = new ArrayList<>(List.of(statistic.label));
                for (Node worker : some) {
                    cells.add(cell(worker, statistic));
                }
                grid.row(cells.toArray(new String[0]));
            }
            grid.addTo(page, 2);
        }
    }

    private static List<Statistic> statistics() {
        var rows = new ArrayList<Statistic>();
        rows.add(new Statistic("scan", List.of(), List.of("scan")));
        rows.add(new Statistic("objects marked", List.of(), List.of("objects")));
        rows.add(new Statistic("arrays split", List.of(), List.of("arrays_split")));
        rows.add(new Statistic("migrations between CPUs", List.of(), List.of("migrations")));
        rows.add(new Statistic("packets acquired / released", List.of("packets"), List.of("acquired", "released")));
        rows.add(new Statistic("packets exchanged", List.of("packets"), List.of("exchanged")));
        for (String cause : List.of("work", "completion", "synchronisation")) {
            rows.add(new Statistic(cause + " stalls / time", List.of("stalls", cause), List.of("count", "ms")));
        }
        for (String queue : List.of("local", "shared", "outside")) {
            rows.add(new Statistic(queue + " pushes done / tried", List.of("pushes", queue),
                    List.of("successes", "attempts")));
        }
        for (String way : List.of("local", "help", "steal", "search")) {
            rows.add(new Statistic(way + " pops done / tried", List.of("pops", way), List.of("successes", "attempts")));
            rows.add(new Statistic("  lost / empty / looked empty", List.of("pops", way),
                    List.of("lost", "empty", "looked_empty")));
        }
        return rows;
    }

    private static String cell(Node worker, Statistic statistic) {
        Node object = worker;
        for (String step : statistic.path) {
            object = object.get(step);
        }
        var figures = new StringJoiner(" / ");
        for (String key : statistic.keys) {
            figures.add("ms".equals(key) ? Units.duration(object.get(key).real())
                    : Units.count(object.get(key).whole()));
        }
        return figures.toString();
    }
}
