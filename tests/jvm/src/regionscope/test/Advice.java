package regionscope.test;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Arrays;
import java.util.List;

/** The advice and the placement table of one viewer document. */
record Advice(JsonObject document) {
    static final int SHARD_BYTES = 4 << 20;

    static String topology(String name) {
        return "topology=" + Build.SOURCE.resolve("tests/topologies").resolve(name);
    }

    static List<Long> numbers(String line) {
        return Arrays.stream(line.split(" ")).map(Long::valueOf).toList();
    }

    static Advice await(Target target, String kind) {
        return new Advice(target.awaitStatus(kind, status -> new Advice(status).has(kind)));
    }

    static List<JsonObject> objects(JsonArray array) {
        return array.asList().stream().map(JsonElement::getAsJsonObject).toList();
    }

    List<String> kinds() {
        return objects(document.getAsJsonArray("advice")).stream().map(one -> one.get("kind").getAsString()).toList();
    }

    boolean has(String kind) {
        return kinds().contains(kind);
    }

    JsonObject finding(String kind) {
        return objects(document.getAsJsonArray("advice")).stream()
                .filter(one -> one.get("kind").getAsString().equals(kind)).findFirst()
                .orElseThrow(() -> new AssertionError("no " + kind + " in " + document.get("advice")));
    }

    String text(String kind, String field) {
        return finding(kind).get(field).getAsString();
    }

    JsonElement evidence(String kind, String field) {
        return finding(kind).getAsJsonObject("evidence").get(field);
    }

    JsonObject placement() {
        return document.getAsJsonObject("placement");
    }

    List<JsonObject> rows() {
        return objects(placement().getAsJsonArray("table"));
    }

    long applied(String field) {
        return placement().getAsJsonObject("applied").get(field).getAsLong();
    }

    /** Why a feature is off, or "null". */
    String reason(String feature) {
        return document.getAsJsonObject("features").getAsJsonObject(feature).get("reason").toString();
    }

    @Override
    public String toString() {
        return document.get("advice") + "\n" + document.get("sampling") + "\n" + placement();
    }
}
