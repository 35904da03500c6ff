package regionscope.viewer.frame;

import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.Map;

/** Checks and parses the agent's tables, each of which is one JSON value. */
public final class Tables {
    /** For all the tables of a frame together. */
    public static final int MOST_BYTES = 16 << 20;
    public static final int MOST_TABLES = 256;
    private static final int DEEPEST = 32;
    private static final int MOST_TOKENS = 2_000_000;

    private Tables() {
    }

    /** Throws {@link Corrupt} unless all are strict JSON of bounded size. `previous` may be null. */
    public static Map<String, String> checked(Map<String, String> tables, Frame previous) {
        Map<String, String> known = previous == null ? Map.of() : previous.tables();
        Corrupt.unless(tables.size() <= MOST_TABLES, "it has too many tables");
        long bytes = 0;
        for (String text : tables.values()) {
            bytes += text.length();
        }
        Corrupt.unless(bytes <= MOST_BYTES, "its tables are larger than 16 MiB");
        for (Map.Entry<String, String> table : tables.entrySet()) {
            if (!table.getValue().equals(known.get(table.getKey())) && !wellFormed(table.getValue())) {
                throw new Corrupt("its table '" + table.getKey() + "' is not JSON of a sane size");
            }
        }
        return tables;
    }

    static Node parse(String checkedText) {
        return checkedText == null ? Node.ABSENT : new Node(JsonParser.parseString(checkedText));
    }

    /** Builds no tree, so a hostile table costs no memory. */
    private static boolean wellFormed(String text) {
        var in = new JsonReader(new StringReader(text));
        int depth = 0;
        try {
            for (int tokens = 0; tokens < MOST_TOKENS && depth <= DEEPEST; tokens++) {
                switch (in.peek()) {
                    case BEGIN_ARRAY -> {
                        in.beginArray();
                        depth++;
                    }
                    case BEGIN_OBJECT -> {
                        in.beginObject();
                        depth++;
                    }
                    case END_ARRAY -> {
                        in.endArray();
                        depth--;
                    }
                    case END_OBJECT -> {
                        in.endObject();
                        depth--;
                    }
                    case NAME -> in.nextName();
                    case STRING, NUMBER -> in.nextString();
                    case END_DOCUMENT -> {
                        return true;
                    }
                    default -> in.skipValue();
                }
            }
            return false;
        } catch (IOException | JsonParseException | NumberFormatException e) {
            return false;
        }
    }
}
