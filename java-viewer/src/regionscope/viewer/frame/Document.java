package regionscope.viewer.frame;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** The one JSON document of every command. It is streamed, since the references can run to millions. */
public final class Document {
    private static final int SCHEMA = 1;
    private static final List<String> OWN_KEYS =
            List.of("schema", "timestamp_ms", "age_ms", "status", "regions", "references_quality",
                    "references_partial", "references");

    private Document() {
    }

    public static String text(Frame frame, boolean withReferences) {
        var text = new StringWriter();
        write(frame, withReferences, text);
        return text.toString();
    }

    /** One line of ASCII, without its line end. */
    public static void write(Frame frame, boolean withReferences, Writer out) {
        try (JsonWriter json = AsciiJson.writer(out)) {
            json.beginObject().name("schema").value(SCHEMA);
            json.name("timestamp_ms").value(frame.timestampMs()).name("age_ms").value(frame.ageMs());
            names(json.name("status"), frame.statusNames());
            tables(json, frame);
            regions(json.name("regions"), frame.regions());
            String quality = frame.referencesQuality();
            json.name("references_quality").value(quality);
            json.name("references_partial").value(quality == null ? null : Boolean.valueOf(frame.referencesPartial()));
            json.name("references");
            if (withReferences && quality != null) {
                references(json, frame.references());
            } else {
                json.nullValue();
            }
            json.endObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void tables(JsonWriter json, Frame frame) throws IOException {
        // Those of the reference are always there, as null if the agent has none.
        var names = new LinkedHashSet<>(Reference.tables());
        names.addAll(frame.tables().keySet());
        names.removeAll(OWN_KEYS);
        for (String name : names) {
            Node table = "verdict".equals(name) ? new Node(Verdict.of(frame).json()) : frame.table(name);
            if (table.json() instanceof JsonObject object && object.has("timestamp_ms")) {
                object.addProperty("age_ms", frame.ageMs(table));
            }
            tree(json.name(name), table.json());
        }
    }

    /** A Gson instance would do this too, but making one loads some hundred classes. */
    private static void tree(JsonWriter json, JsonElement element) throws IOException {
        if (element instanceof JsonObject object) {
            json.beginObject();
            for (Map.Entry<String, JsonElement> member : object.entrySet()) {
                tree(json.name(member.getKey()), member.getValue());
            }
            json.endObject();
        } else if (element instanceof JsonArray array) {
            json.beginArray();
            for (JsonElement item : array) {
                tree(json, item);
            }
            json.endArray();
        } else if (element instanceof JsonPrimitive value && value.isString()) {
            json.value(value.getAsString());
        } else {
            json.jsonValue(element.isJsonNull() ? null : element.getAsString());
        }
    }

    private static void regions(JsonWriter json, List<Region> regions) throws IOException {
        json.beginArray();
        for (Region region : regions) {
            json.beginObject().name("index").value(region.index()).name("kind").value(region.kind().label());
            json.name("used_bytes").value(region.usedBytes()).name("live_bytes");
            if (region.liveKnown()) {
                json.value(region.liveBytes());
            } else {
                json.nullValue();
            }
            names(json.name("flags"), region.flagNames());
            json.endObject();
        }
        json.endArray();
    }

    private static void references(JsonWriter json, References references) throws IOException {
        json.beginArray();
        references.forEach((from, to, count) -> {
            try {
                json.beginObject().name("from").value(from).name("to").value(to).name("count").value(count);
                json.endObject();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        json.endArray();
    }

    private static void names(JsonWriter json, List<String> names) throws IOException {
        json.beginArray();
        for (String name : names) {
            json.value(name);
        }
        json.endArray();
    }
}
