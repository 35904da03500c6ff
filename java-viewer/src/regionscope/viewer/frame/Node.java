package regionscope.viewer.frame;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A place in a table. What is missing, null or of another type than asked for reads as unknown: null, or empty. */
public record Node(JsonElement json) {
    public static final Node ABSENT = new Node(JsonNull.INSTANCE);

    public boolean present() {
        return !json.isJsonNull();
    }

    public Node get(String key) {
        return json instanceof JsonObject object && object.has(key) ? new Node(object.get(key)) : ABSENT;
    }

    public List<Node> items() {
        var items = new ArrayList<Node>();
        if (json instanceof JsonArray array) {
            for (JsonElement item : array) {
                items.add(new Node(item));
            }
        }
        return items;
    }

    public Map<String, Node> members() {
        var members = new LinkedHashMap<String, Node>();
        if (json instanceof JsonObject object) {
            for (Map.Entry<String, JsonElement> member : object.entrySet()) {
                members.put(member.getKey(), new Node(member.getValue()));
            }
        }
        return members;
    }

    /** A string, or a number or boolean as it was written. */
    public String text() {
        return json instanceof JsonPrimitive value ? value.getAsString() : null;
    }

    public String text(String otherwise) {
        return json instanceof JsonPrimitive value ? value.getAsString() : otherwise;
    }

    public Double real() {
        return json instanceof JsonPrimitive value && value.isNumber() ? value.getAsDouble() : null;
    }

    /** Exact up to 2^53, which no figure reaches. */
    public Long whole() {
        Double real = real();
        return real == null ? null : real.longValue();
    }

    /** For sorting and summing, where an unknown figure adds nothing. */
    public long orZero() {
        Long whole = whole();
        return whole == null ? 0 : whole;
    }

    public boolean isTrue() {
        return json instanceof JsonPrimitive value && value.isBoolean() && value.getAsBoolean();
    }
}
