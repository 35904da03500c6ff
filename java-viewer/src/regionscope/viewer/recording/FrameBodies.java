package regionscope.viewer.recording;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import regionscope.viewer.frame.Corrupt;

/** The parts of the present frame, brought up to date by one body after another. */
final class FrameBodies implements AutoCloseable {
    private final Inflater inflater = new Inflater(true);
    private final Map<String, byte[]> parts = new LinkedHashMap<>();
    private long totalBytes;
    private int sinceKey = Layout.KEY_FRAME_EVERY;

    Map<String, byte[]> parts() {
        return parts;
    }

    void apply(byte[] body, boolean key) {
        if (key) {
            parts.clear();
            totalBytes = 0;
            sinceKey = 0;
        }
        Corrupt.unless(sinceKey++ < Layout.KEY_FRAME_EVERY, "a key frame is missing");
        var in = new DataInputStream(new ByteArrayInputStream(body));
        try {
            for (int changes = 0; in.available() > 0; changes++) {
                Corrupt.unless(changes < 2 * Parts.MOST && parts.size() <= Parts.MOST, "a frame has too many parts");
                applyChange(in);
            }
        } catch (IOException e) {
            throw new Corrupt("a frame cannot be unpacked");
        }
    }

    @Override
    public void close() {
        inflater.end();
    }

    private void applyChange(DataInputStream in) throws IOException {
        String part = in.readUTF();
        int length = in.readInt();
        byte[] last = parts.getOrDefault(part, new byte[0]);
        totalBytes -= last.length;
        if (length == Layout.REMOVED) {
            parts.remove(part);
            return;
        }
        totalBytes += length;
        int packedLength = in.readInt();
        Corrupt.unless(length >= 0 && packedLength >= 0 && packedLength <= in.available(), "a part has a wrong length");
        Corrupt.unless(totalBytes <= Layout.MOST_FRAME_BYTES, "a frame is larger than 128 MiB");
        inflater.reset();
        if (!Parts.REGIONS.equals(part)) {
            inflater.setDictionary(last, 0, Layout.dictionaryLength(last));
        }
        // The array grows with what really comes, whatever length was claimed.
        byte[] value = new InflaterInputStream(new ByteArrayInputStream(in.readNBytes(packedLength)), inflater)
                .readNBytes(length);
        Corrupt.unless(value.length == length, "a part has a wrong length");
        parts.put(part, Parts.REGIONS.equals(part) ? Parts.xor(value, last) : value);
    }
}
