package regionscope.support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;

/** How a command ended, and what it printed. */
public record Result(int status, String out, String err) {
    /** Asserts exit status 0, and returns the standard output. */
    public String ok() {
        assertEquals(0, status, () -> "exit status; the output was:\n" + out + err);
        return out;
    }

    /** Asserts exit status 0, and parses the standard output. */
    public JsonObject json() {
        return JsonParser.parseString(ok()).getAsJsonObject();
    }
}
