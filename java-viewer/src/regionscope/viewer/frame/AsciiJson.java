package regionscope.viewer.frame;

import com.google.gson.JsonElement;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.Writer;
import java.util.HexFormat;

/** Escapes what Gson leaves alone: a terminal obeys the C1 controls and direction marks in a thread's name. */
public final class AsciiJson extends Writer {
    private static final int BUFFER = 8192;
    private static final char DELETE = 0x7f;

    private final Writer out;
    private final StringBuilder pending = new StringBuilder();

    private AsciiJson(Writer out) {
        this.out = out;
    }

    /** The caller flushes it. */
    public static JsonWriter writer(Writer out) {
        return new JsonWriter(new AsciiJson(out));
    }

    static String text(JsonElement element) {
        var json = new StringBuilder();
        for (char c : element.toString().toCharArray()) {
            append(json, c);
        }
        return json.toString();
    }

    @Override
    public void write(char[] text, int offset, int length) throws IOException {
        for (int i = offset; i < offset + length; i++) {
            write(text[i]);
        }
    }

    @Override
    public void write(int c) throws IOException {
        append(pending, (char) c);
        if (pending.length() >= BUFFER) {
            drain();
        }
    }

    @Override
    public void flush() throws IOException {
        drain();
        out.flush();
    }

    @Override
    public void close() throws IOException {
        flush();
    }

    private static void append(StringBuilder json, char c) {
        if (c < DELETE) {
            json.append(c);
        } else {
            json.append("\\u").append(HexFormat.of().toHexDigits(c));
        }
    }

    private void drain() throws IOException {
        out.append(pending);
        pending.setLength(0);
    }
}
