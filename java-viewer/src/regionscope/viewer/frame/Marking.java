package regionscope.viewer.frame;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The bytes by holder and by class at one time, for comparison with another.
 *
 * @param holders null if they were not measured. A name that is missing was too small to be listed.
 * @param tracked whether names may be missing for another reason too: the agent keeps the history of some only. Then
 *     those that were too small map to null.
 */
public record Marking(long timestampMs, Long liveBytes, Map<String, Long> holders, Map<String, Long> classes,
        boolean tracked) {
    /** The frame's last, if it has one. */
    public static Optional<Marking> of(Frame frame) {
        Long timestampMs = frame.table("scan").get("timestamp_ms").whole();
        Node holders = frame.table("holders");
        return timestampMs == null ? Optional.empty() : Optional.of(new Marking(timestampMs,
                frame.table("heap").get("live_bytes").whole(),
                holders.present() ? byName(holders, "retained_bytes") : null, byName(frame.table("classes"), "bytes"),
                false));
    }

    /** The last in the agent's history that is not after a time, or else the first; with holders, if any has them. */
    public static Optional<Marking> remembered(Frame frame, long timeMs) {
        Node history = frame.table("history");
        List<Node> times = history.get("timestamps_ms").items();
        List<Node> measured = history.get("has_holders").items();
        boolean holders = measured.stream().anyMatch(Node::isTrue);
        int index = -1;
        for (int i = 0; i < Math.min(times.size(), measured.size()); i++) {
            if (measured.get(i).isTrue() == holders && (index < 0 || times.get(i).orZero() <= timeMs)) {
                index = i;
            }
        }
        return index < 0 ? Optional.empty() : Optional.of(new Marking(times.get(index).orZero(),
                at(history.get("live_bytes"), index), holders ? column(history.get("holders"), index) : null,
                column(history.get("classes"), index), true));
    }

    /** The table `change`: what differs from an earlier marking, the largest difference first. */
    public JsonObject since(Marking before) {
        var change = new JsonObject();
        change.addProperty("before_ms", before.timestampMs);
        change.addProperty("after_ms", timestampMs);
        change.addProperty("before_live_bytes", before.liveBytes);
        change.addProperty("after_live_bytes", liveBytes);
        change.add("holders", differences(before.holders, holders, before.tracked));
        change.add("classes", differences(before.classes, classes, before.tracked));
        return change;
    }

    private static JsonArray differences(Map<String, Long> before, Map<String, Long> after, boolean tracked) {
        if (before == null || after == null) {
            return null;
        }
        var names = new LinkedHashSet<>(after.keySet());
        names.addAll(before.keySet());
        if (tracked) {
            names.retainAll(before.keySet());
        }
        var rows = new ArrayList<JsonObject>();
        for (String name : names) {
            long difference = Objects.requireNonNullElse(after.get(name), 0L)
                    - Objects.requireNonNullElse(before.get(name), 0L);
            if (difference != 0) {
                var row = new JsonObject();
                row.addProperty("name", name);
                row.addProperty("before_bytes", before.get(name));
                row.addProperty("after_bytes", after.get(name));
                row.addProperty("change_bytes", difference);
                rows.add(row);
            }
        }
        rows.sort(Comparator.comparingLong(row -> -Math.abs(row.get("change_bytes").getAsLong())));
        var list = new JsonArray();
        rows.forEach(list::add);
        return list;
    }

    /** Release 0.1.0 lists a class once for each loader that defines it. */
    private static Map<String, Long> byName(Node list, String key) {
        var bytes = new LinkedHashMap<String, Long>();
        for (Node item : list.items()) {
            bytes.merge(item.get("name").text(""), item.get(key).orZero(), Long::sum);
        }
        return bytes;
    }

    private static Map<String, Long> column(Node series, int index) {
        var bytes = new LinkedHashMap<String, Long>();
        series.members().forEach((name, values) -> bytes.put(name, at(values, index)));
        return bytes;
    }

    private static Long at(Node values, int index) {
        List<Node> items = values.items();
        return index < items.size() ? items.get(index).whole() : null;
    }
}
