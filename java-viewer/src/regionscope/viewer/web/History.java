package regionscope.viewer.web;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import regionscope.viewer.frame.Frame;

/**
 * The frames of a run of any length, in bounded memory. When it is full it drops the frame whose loss leaves the
 * smallest gap, so the first and the last always stay. One thread adds, and any may read.
 */
public final class History {
    public static final int SERVED_FRAMES = 3000;
    public static final int SERVED_BYTES = 16 << 20;
    public static final int REPORTED_FRAMES = 1000;
    public static final int REPORTED_BYTES = 4 << 20;

    private final int mostFrames;
    private final long mostBytes;
    private final boolean favoursRecent;
    private final Packer packer = new Packer();
    private final Timeline timeline = new Timeline();
    private final List<PackedFrame> frames = new ArrayList<>();
    /** How many of the frames use each part. */
    private final Map<Part, Integer> users = new HashMap<>();
    private long bytes;
    /** Of the frames on either side of the one that was dropped last. */
    private long lastGapMs;

    private History(int mostFrames, long mostBytes, boolean favoursRecent) {
        this.mostFrames = mostFrames;
        this.mostBytes = mostBytes;
        this.favoursRecent = favoursRecent;
    }

    /** For a live source the recent past keeps every frame, and gaps grow with age. */
    public static History forServing(boolean live) {
        return new History(SERVED_FRAMES, SERVED_BYTES, live);
    }

    public static History forReport() {
        return new History(REPORTED_FRAMES, REPORTED_BYTES, false);
    }

    /** A frame that is not `needed` goes on the timeline, but is not packed only to be dropped again. */
    public void add(Frame frame, boolean needed) {
        Point point;
        synchronized (this) {
            point = timeline.add(frame);
            if (!needed && !frames.isEmpty() && point.time() - newest().time() < lastGapMs / 2) {
                return;
            }
        }
        keep(packer.pack(frame, point));
    }

    /**
     * The answer to the page: the frame at or before a time or its neighbour, with what the page lacks.
     *
     * @param have the ids of the parts that the page has
     * @param since the time of its last point, if `edition` is still the timeline's
     */
    public synchronized JsonObject reply(long at, int step, Set<Long> have, long since, long edition) {
        int index = frames.size() - 1;
        while (index > 0 && frames.get(index).time() > at) {
            index--;
        }
        // If the page's own frame has been dropped, the one found is already the step back.
        boolean stepped = step < 0 && frames.get(index).time() < at;
        PackedFrame frame = frames.get(Math.max(0, Math.min(frames.size() - 1, stepped ? index : index + step)));

        var points = new JsonObject();
        points.addProperty("edition", timeline.edition());
        points.add("points", timeline.after(edition == timeline.edition() ? since : Long.MIN_VALUE));
        points.add("causes", timeline.causes());
        var reply = new JsonObject();
        reply.add("frame", frame.toJson());
        reply.add("parts", byId(frame.parts().values().stream().filter(part -> !have.contains(part.id())).toList()));
        reply.add("timeline", points);
        return reply;
    }

    /** All of it, for a report. */
    public synchronized JsonObject archive() {
        var list = new JsonArray();
        frames.forEach(frame -> list.add(frame.toJson()));
        var archive = new JsonObject();
        archive.add("frames", list);
        archive.add("parts", byId(users.keySet()));
        archive.add("points", timeline.after(Long.MIN_VALUE));
        archive.add("causes", timeline.causes());
        return archive;
    }

    private static JsonObject byId(Iterable<Part> parts) {
        var json = new JsonObject();
        parts.forEach(part -> json.addProperty(Long.toString(part.id()), part.base64()));
        return json;
    }

    private PackedFrame newest() {
        return frames.get(frames.size() - 1);
    }

    private synchronized void keep(PackedFrame frame) {
        frames.add(frame);
        for (Part part : frame.parts().values()) {
            if (users.merge(part, 1, Integer::sum) == 1) {
                bytes += part.weight();
            }
        }
        while (frames.size() > 2 && (frames.size() > mostFrames || bytes > mostBytes)) {
            drop(leastMissed());
        }
    }

    private int leastMissed() {
        int best = 1;
        double least = Double.MAX_VALUE;
        for (int i = 1; i < frames.size() - 1; i++) {
            double loss = gapWithout(i) / (favoursRecent ? (double) newest().time() - frames.get(i).time() : 1);
            if (loss < least) {
                least = loss;
                best = i;
            }
        }
        return best;
    }

    private long gapWithout(int index) {
        return frames.get(index + 1).time() - frames.get(index - 1).time();
    }

    private void drop(int index) {
        lastGapMs = gapWithout(index);
        for (Part part : frames.remove(index).parts().values()) {
            if (users.compute(part, (same, count) -> count == 1 ? null : count - 1) == null) {
                bytes -= part.weight();
            }
        }
    }
}
