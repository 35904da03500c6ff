package regionscope.support;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Arrays;
import java.util.List;

/** The advice and the placement table of one viewer document. */
public record Advice(JsonObject document) {
    public static final int SHARD_BYTES = 4 << 20;

    public static String topology(String name) {
        return "topology=" + Build.SOURCE.resolve("tests/topologies").resolve(name);
    }

    public static List<Long> numbers(String line) {
        return Arrays.stream(line.split(" ")).map(Long::valueOf).toList();
    }

    public static Advice await(Target target, String kind) {
        return new Advice(target.awaitStatus(kind, status -> new Advice(status).has(kind)));
    }

    public static List<JsonObject> objects(JsonArray array) {
        return array.asList().stream().map(JsonElement::getAsJsonObject).toList();
    }

    public List<String> kinds() {
        return objects(document.getAsJsonArray("advice")).stream().map(one -> one.get("kind").getAsString()).toList();
    }

    public boolean has(String kind) {
        return kinds().contains(kind);
    }

    public JsonObject finding(String kind) {
        return objects(document.getAsJsonArray("advice")).stream()
                .filter(one -> one.get("kind").getAsString().equals(kind)).findFirst()
                .orElseThrow(() -> new AssertionError("no " + kind + " in " + document.get("advice")));
    }

    public String text(String kind, String field) {
        return finding(kind).get(field).getAsString();
    }

    public JsonElement evidence(String kind, String field) {
        return finding(kind).getAsJsonObject("evidence").get(field);
    }

    public JsonObject placement() {
        return document.getAsJsonObject("placement");
    }

    public List<JsonObject> rows() {
        return objects(placement().getAsJsonArray("table"));
    }

    public long applied(String field) {
        return placement().getAsJsonObject("applied").get(field).getAsLong();
    }

    /** Why a feature is off, or "null". */
    public String reason(String feature) {
        return document.getAsJsonObject("features").getAsJsonObject(feature).get("reason").toString();
    }

    @Override
    public String toString() {
        return document.get("advice") + "\n" + document.get("sampling") + "\n" + placement();
    }
}
