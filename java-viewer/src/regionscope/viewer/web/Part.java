package regionscope.viewer.web;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.zip.GZIPOutputStream;

/** One table or column of a frame, as gzipped JSON. Frames share a part for as long as it does not change. */
record Part(long id, byte[] zipped) {
    /** What the JVM spends on a part beside its bytes, roughly. */
    private static final int OVERHEAD_BYTES = 96;

    static Part of(long id, String json) {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(json.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Part(id, bytes.toByteArray());
    }

    int weight() {
        return zipped.length + OVERHEAD_BYTES;
    }

    String base64() {
        return Base64.getEncoder().encodeToString(zipped);
    }
}
