package regionscope.viewer.web;

import com.google.gson.JsonArray;
import java.util.List;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.frame.Region;

/**
 * One point of the timeline; a null figure is unknown. The times in each of the collector's phases are running
 * totals in ms, and its collections are running counts, so both stay right when points between are dropped.
 *
 * @param time in ms: the wall clock, but rising even if that is set back
 * @param collections for each of the timeline's causes
 */
record Point(long time, Long used, Long live, Long recent, Long collectionSet,
        long marking, long evacuating, long updating, double pause, List<Long> collections) {

    /** `before` is null for the first. A phase that a frame shows counts for the time since the frame before. */
    static Point of(Frame frame, long time, Point before, List<Long> collections) {
        Node heap = frame.table("heap");
        long elapsed = before == null ? 0 : time - before.time;
        Point base = before == null ? new Point(time, null, null, null, null, 0, 0, 0, 0, collections) : before;
        Double pause = heap.get("pause_ms").real();
        return new Point(time, heap.get("used_bytes").whole(), heap.get("live_bytes").whole(),
                flagged(frame, heap, Region.RECENTLY_ALLOCATED, "recently-allocated"),
                flagged(frame, heap, Region.COLLECTION_SET, "collection-set"),
                base.marking + during(frame, Frame.MARKING, elapsed),
                base.evacuating + during(frame, Frame.EVACUATING, elapsed),
                base.updating + during(frame, Frame.UPDATING_REFERENCES, elapsed),
                pause == null ? base.pause + during(frame, Frame.PAUSE, elapsed) : pause,
                collections.equals(base.collections) ? base.collections : collections);
    }

    long usedOrZero() {
        return used == null ? 0 : used;
    }

    JsonArray toJson() {
        var json = new JsonArray();
        Number[] figures = {time, used, live, recent, collectionSet, marking, evacuating, updating, pause};
        for (Number figure : figures) {
            json.add(figure);
        }
        var counts = new JsonArray();
        collections.forEach(counts::add);
        json.add(counts);
        return json;
    }

    private static long during(Frame frame, int phase, long elapsed) {
        return (frame.status() & phase) == 0 ? 0 : elapsed;
    }

    /** The used bytes of the regions with a flag; unknown where the collector does not show that flag. */
    private static Long flagged(Frame frame, Node heap, int flag, String name) {
        if (heap.get("known_flags").items().stream().noneMatch(known -> name.equals(known.text()))) {
            return null;
        }
        return frame.regions().stream().filter(region -> region.has(flag)).mapToLong(Region::usedBytes).sum();
    }
}
