package regionscope.support;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;

/** The parts of the viewer's document that come from threads and their samples. */
public record Samples(JsonObject document) {
    /** Each look asks for the full rate and a new pass, so a test need not wait for the next second. */
    public static Samples await(Target target, String what, Predicate<Samples> passes) {
        return new Samples(target.awaitStatus(what, status -> {
            if (passes.test(new Samples(status))) {
                return true;
            }
            target.viewer("attach", "sample-now").ok();
            return false;
        }));
    }

    public static Samples now(Target target) {
        target.viewer("attach").ok();
        return new Samples(target.json("status"));
    }

    public static List<JsonObject> list(JsonObject parent, String key) {
        return StreamSupport.stream(parent.getAsJsonArray(key).spliterator(), false)
                .map(JsonElement::getAsJsonObject).toList();
    }

    /** One key of each object, as text. */
    public static List<String> texts(List<JsonObject> objects, String key) {
        return objects.stream().map(object -> object.get(key))
                .map(value -> value == null || value.isJsonNull() ? "" : value.getAsString()).toList();
    }

    public List<JsonObject> threads() {
        return list(document, "threads");
    }

    public Optional<JsonObject> thread(String name) {
        return threads().stream().filter(thread -> thread.get("name").getAsString().equals(name)).findFirst();
    }

    public List<String> selected() {
        return texts(threads(), "name").stream()
                .filter(name -> thread(name).orElseThrow().get("selected").getAsBoolean()).sorted().toList();
    }

    public long of(String thread) {
        return thread(thread).map(found -> found.get("samples").getAsLong()).orElse(-1L);
    }

    public double figure(String name) {
        return document.getAsJsonObject("sampling").get(name).getAsDouble();
    }

    public List<JsonObject> hot(String table) {
        return list(document.getAsJsonObject("hot"), table);
    }

    /** The findings about sharing that name the thread. */
    public List<JsonObject> sharing(String thread) {
        return sharing().stream().filter(
                finding -> texts(list(finding.getAsJsonObject("evidence"), "threads"), "name").contains(thread))
                .toList();
    }

    public List<JsonObject> sharing() {
        return list(document, "advice").stream()
                .filter(finding -> finding.get("kind").getAsString().endsWith("-sharing")).toList();
    }

    @Override
    public String toString() {
        return List.of("sampling", "hot", "advice", "threads").stream().map(document::get).toList().toString();
    }
}
