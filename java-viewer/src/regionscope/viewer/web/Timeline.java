package regionscope.viewer.web;

import com.google.gson.JsonArray;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;

/** A bounded number of points that covers the whole run. Thinning keeps the peaks and troughs of the used bytes. */
final class Timeline {
    private static final int MOST_POINTS = 4000;
    private static final int NEWEST_KEPT = 1000;
    private static final int BUCKETS = 1000;
    private static final int MOST_CAUSES = 32;

    /** Each kind and cause of collection, in the order of their first appearance. */
    private final List<String> causes = new ArrayList<>();
    private List<Point> points = new ArrayList<>();
    private int edition = 1;
    /** How far the wall clock has been set back in all. */
    private long setBackMs;

    Point add(Frame frame) {
        Point before = points.isEmpty() ? null : points.get(points.size() - 1);
        long time = frame.timestampMs() + setBackMs;
        if (before != null && time <= before.time()) {
            setBackMs += before.time() + 1 - time;
            time = before.time() + 1;
        }
        Point point = Point.of(frame, time, before, collections(frame));
        points.add(point);
        if (points.size() > MOST_POINTS) {
            thin();
        }
        return point;
    }

    /** Changes whenever points are dropped, so that the page knows to ask for all of them again. */
    int edition() {
        return edition;
    }

    JsonArray causes() {
        var json = new JsonArray();
        causes.forEach(json::add);
        return json;
    }

    JsonArray after(long time) {
        var json = new JsonArray();
        points.stream().filter(point -> point.time() > time).forEach(point -> json.add(point.toJson()));
        return json;
    }

    private List<Long> collections(Frame frame) {
        var counts = new HashMap<String, Long>();
        for (Node group : frame.table("collections").items()) {
            String label = group.get("kind").text("") + ": " + group.get("cause").text("unknown cause");
            counts.merge(label, group.get("count").orZero(), Long::sum);
            if (causes.size() < MOST_CAUSES && !causes.contains(label)) {
                causes.add(label);
            }
        }
        return causes.stream().map(label -> counts.getOrDefault(label, 0L)).toList();
    }

    private void thin() {
        List<Point> older = points.subList(1, points.size() - NEWEST_KEPT);
        long start = points.get(0).time();
        long width = (older.get(older.size() - 1).time() - start) / BUCKETS + 1;
        Set<Point> kept = new LinkedHashSet<>(points.subList(0, 1));
        for (List<Point> bucket : older.stream().collect(Collectors.groupingBy(
                point -> (point.time() - start) / width, TreeMap::new, Collectors.toList())).values()) {
            bucket.sort(Comparator.comparingLong(Point::usedOrZero));
            kept.add(bucket.get(0));
            kept.add(bucket.get(bucket.size() - 1));
        }
        kept.addAll(points.subList(points.size() - NEWEST_KEPT, points.size()));
        points = new ArrayList<>(kept);
        points.sort(Comparator.comparingLong(Point::time));
        edition++;
    }
}
