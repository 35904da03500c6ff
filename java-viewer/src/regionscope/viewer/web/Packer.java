package regionscope.viewer.web;

import com.google.gson.Gson;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Region;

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
        putColumn("kinds", frame, region -> region.kind().label());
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
