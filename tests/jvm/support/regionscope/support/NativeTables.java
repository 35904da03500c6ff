package regionscope.support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.stream.StreamSupport;

/** Reading the tables of pins and native calls. */
public final class NativeTables {
    private NativeTables() {
    }

    /** Any request makes the agent publish, so this is the state after all that the program has answered. */
    public static JsonObject fresh(Target target) {
        target.viewer("attach", "interval=100ms").ok();
        return target.json("status");
    }

    /** The objects of a table that have this text in a field. */
    public static List<JsonObject> rows(JsonObject document, String table, String field, String text) {
        return StreamSupport.stream(document.getAsJsonArray(table).spliterator(), false)
                .map(JsonElement::getAsJsonObject)
                .filter(row -> !row.get(field).isJsonNull() && row.get(field).getAsString().equals(text))
                .toList();
    }

    /** The one row for a method. */
    public static JsonObject row(JsonObject document, String table, String method) {
        List<JsonObject> rows = rows(document, table, "method", method);
        assertEquals(1, rows.size(), () -> "rows for " + method + " in " + document.get(table));
        return rows.get(0);
    }

    /** Ends the program, which must have printed nothing but its answers. */
    public static void assertQuietEnd(Target target) {
        Result result = target.finish();
        assertEquals(0, result.status());
        assertEquals(List.of(), (result.out() + result.err()).lines()
                .filter(line -> line.matches("(?i).*(warning|regionscope|exception).*"))
                .filter(line -> !line.matches("WARNING: .*(agent|serviceability|Dynamic).*"))
                .toList());
    }
}
