package regionscope.support;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The parts of the viewer's JSON document that concern regions, scans and surveys. */
public final class HeapView {
    /** Live is null while it is unknown. */
    public record Region(int index, String kind, long used, Long live, List<String> flags) { }

    public record Cell(int from, int to) { }

    private static final int SHOWN_HOLDERS = 20;

    public final JsonObject json;
    public final List<Region> regions = new ArrayList<>();
    public final Map<Cell, Long> references = new HashMap<>();

    public HeapView(JsonObject json) {
        this.json = json;
        for (JsonObject region : rows("regions")) {
            List<String> flags = new ArrayList<>();
            region.getAsJsonArray("flags").forEach(flag -> flags.add(flag.getAsString()));
            regions.add(new Region(region.get("index").getAsInt(), region.get("kind").getAsString(),
                    region.get("used_bytes").getAsLong(),
                    region.get("live_bytes").isJsonNull() ? null : region.get("live_bytes").getAsLong(), flags));
        }
        for (JsonObject cell : rows("references")) {
            references.put(new Cell(cell.get("from").getAsInt(), cell.get("to").getAsInt()),
                    cell.get("count").getAsLong());
        }
    }

    /** The value at a dotted path, or null where it or a parent is absent or null. */
    public static JsonElement at(JsonElement root, String path) {
        JsonElement value = root;
        for (String key : path.split("\\.")) {
            value = value.getAsJsonObject().get(key);
            if (value == null || value.isJsonNull()) {
                return null;
            }
        }
        return value;
    }

    public boolean has(String path) {
        return at(json, path) != null;
    }

    public String text(String path) {
        return has(path) ? at(json, path).getAsString() : null;
    }

    public double real(String path) {
        if (!has(path)) {
            throw new AssertionError(path + " is unknown in " + this);
        }
        return at(json, path).getAsDouble();
    }

    public long number(String path) {
        return (long) real(path);
    }

    public List<JsonObject> rows(String path) {
        List<JsonObject> rows = new ArrayList<>();
        if (has(path)) {
            at(json, path).getAsJsonArray().forEach(row -> rows.add(row.getAsJsonObject()));
        }
        return rows;
    }

    public long regionBytes() {
        return number("heap.region_bytes");
    }

    /** The number of the published scan, or 0. */
    public long scanNumber() {
        return has("scan") ? number("scan.number") : 0;
    }

    /** The number of the published holders, or 0. */
    public long holdersNumber() {
        return has("holding") ? number("holding.number") : 0;
    }

    /** The holder of this name, or null. */
    public JsonObject holder(String name) {
        return rows("holders").stream().filter(row -> row.get("name").getAsString().equals(name)).findAny()
                .orElse(null);
    }

    /** 0 for one that is not listed. */
    public long retained(String name) {
        JsonObject holder = holder(name);
        return holder == null ? 0 : holder.get("retained_bytes").getAsLong();
    }

    public List<Region> regions(Predicate<Region> filter) {
        return regions.stream().filter(filter).toList();
    }

    /** Sums "objects" or "bytes" over the listed classes of a name. */
    public long classTotal(String name, String figure) {
        return rows("classes").stream().filter(row -> row.get("name").getAsString().equals(name))
                .mapToLong(row -> row.get(figure).getAsLong()).sum();
    }

    public long objects(String className) {
        return classTotal(className, "objects");
    }

    /** Never fewer. Any more are dead ones that a stale word leads to, and must have been called doubtful. */
    public void assertObjects(long expected, String className) {
        long count = objects(className);
        long excessBytes = count == 0 ? 0 : classTotal(className, "bytes") / count * (count - expected);
        assertTrue(count >= expected && excessBytes <= number("heap.doubtful_bytes"),
                () -> count + " of " + className + " for " + expected + " in " + this);
    }

    /** Short enough for a failure message. */
    @Override
    public String toString() {
        JsonObject brief = new JsonObject();
        for (String key : List.of("heap", "scan_plan", "matrix", "scan", "holding")) {
            brief.add(key, has(key) ? json.get(key).deepCopy() : null);
        }
        if (has("scan")) {
            brief.getAsJsonObject("scan").remove("workers");
        }
        rows("holders").stream().limit(SHOWN_HOLDERS)
                .forEach(row -> brief.add(row.get("name").getAsString(), row.get("retained_bytes")));
        for (String feature : List.of("regions", "scan", "survey")) {
            brief.add(feature + " off", at(json, "features." + feature + ".reason"));
        }
        return brief.toString();
    }
}
