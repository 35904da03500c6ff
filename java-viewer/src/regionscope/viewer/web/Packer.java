package regionscope.viewer.web;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Kind;
import regionscope.viewer.frame.Region;
import regionscope.viewer.view.Verdict;

/** Cuts successive frames into parts, and does the work only for those that have changed. */
final class Packer {
    private static final Gson GSON = new Gson();

    private Map<String, Made> previous = Map.of();
    private Map<String, Made> current = new HashMap<>();
    private long lastId;

    /** A part, or null for none, with what it was made from. */
    private record Made(Object input, Part part) {
    }

    PackedFrame pack(Frame frame, Point point) {
        previous = current;
        current = new HashMap<>();
        frame.tables().forEach((name, json) -> put(name, json, () -> json));
        // The verdict reads many tables, and those that it turns on change far less often than a frame.
        put("verdict", Arrays.asList(frame.timestampMs() / 1000, frame.tables().get("jvm"), frame.tables().get("scan"),
                frame.tables().get("advice"), frame.tables().get("holding")), () -> verdict(frame));
        boolean committedKnown = frame.table("heap").get("committed_bytes").present();
        putColumn("kinds", frame, region -> kind(region, committedKnown));
        putColumn("flags", frame, Region::flags);
        putColumn("used", frame, Region::usedBytes);
        putColumn("live", frame, region -> region.liveKnown() ? region.liveBytes() : null);
        put("references", frame.references(), () -> {
            MatrixSummary summary = MatrixSummary.of(frame.references());
            return summary.cells() == 0 ? null : GSON.toJson(summary);
        });

        var parts = new HashMap<String, Part>();
        current.forEach((name, made) -> {
            if (made.part != null) {
                parts.put(name.intern(), made.part);
            }
        });
        return new PackedFrame(point, frame.timestampMs(), frame.statusNames(), Map.copyOf(parts));
    }

    private static String verdict(Frame frame) {
        Verdict verdict = Verdict.of(frame);
        var json = new JsonObject();
        json.addProperty("severity", verdict.severity().label());
        json.addProperty("text", verdict.text());
        json.addProperty("next", verdict.next());
        return json.toString();
    }

    /** A region is "empty" if it is free or uncommitted, and the collector does not show which. */
    private static String kind(Region region, boolean committedKnown) {
        boolean empty = region.kind() == Kind.UNKNOWN ? region.has(Region.UNUSED)
                : region.kind() == Kind.FREE && !committedKnown;
        return empty ? "empty" : region.kind().label();
    }

    private void putColumn(String name, Frame frame, Function<Region, Object> figure) {
        var column = frame.regions().stream().map(figure).toList();
        put(name, column, () -> GSON.toJson(column));
    }

    private void put(String name, Object input, Supplier<String> json) {
        Made made = previous.get(name);
        if (made == null || !made.input.equals(input)) {
            String text = json.get();
            made = new Made(input, text == null ? null : Part.of(++lastId, text));
        }
        current.put(name, made);
    }
}
