package regionscope.viewer.web;

import com.google.gson.JsonArray;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.frame.Region;

/**
 * One point of the timeline; a null figure is unknown. The times in each of the collector's phases are running
 * totals in ms, so they stay right when points between are dropped.
 *
 * @param time in ms: the wall clock, but rising even if that is set back
 */
record Point(long time, Long used, Long live, Long recent, Long collectionSet,
        long marking, long evacuating, long updating, double pause) {

    /** `before` is null for the first. A phase that a frame shows counts for the time since the frame before. */
    static Point of(Frame frame, long time, Point before) {
        Node heap = frame.table("heap");
        long elapsed = before == null ? 0 : time - before.time;
        Point base = before == null ? new Point(time, null, null, null, null, 0, 0, 0, 0) : before;
        Double pause = heap.get("pause_ms").real();
        return new Point(time, heap.get("used_bytes").whole(), heap.get("live_bytes").whole(),
                flagged(frame, heap, Region.RECENTLY_ALLOCATED, "recently-allocated"),
                flagged(frame, heap, Region.COLLECTION_SET, "collection-set"),
                base.marking + during(frame, Frame.MARKING, elapsed),
                base.evacuating + during(frame, Frame.EVACUATING, elapsed),
                base.updating + during(frame, Frame.UPDATING_REFERENCES, elapsed),
                pause == null ? base.pause + during(frame, Frame.PAUSE, elapsed) : pause);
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
