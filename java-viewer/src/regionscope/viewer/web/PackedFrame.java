package regionscope.viewer.web;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;

/** A frame in the form in which it is kept, and sent to the page. */
record PackedFrame(Point point, long timestampMs, List<String> status, Map<String, Part> parts) {
    long time() {
        return point.time();
    }

    /** Names the parts by id only, since the page has most of them already. */
    JsonObject toJson() {
        var names = new JsonArray();
        status.forEach(names::add);
        var ids = new JsonObject();
        parts.forEach((name, part) -> ids.addProperty(name, part.id()));
        var json = new JsonObject();
        json.add("point", point.toJson());
        json.addProperty("timestamp", timestampMs);
        json.add("status", names);
        json.add("parts", ids);
        return json;
    }
}
