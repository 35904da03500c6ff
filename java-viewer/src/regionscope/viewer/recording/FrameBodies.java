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
final class FrameBodies {
    private Map<String, byte[]> parts = new LinkedHashMap<>();
    private long totalBytes;
    private int sinceKey = Layout.KEY_FRAME_EVERY;

    Map<String, byte[]> parts() {
        return parts;
    }

    /** A corrupt body leaves the parts as they were, and only a key frame may follow it. */
    void apply(byte[] body, boolean key) {
        if (key) {
            totalBytes = 0;
            sinceKey = 0;
        }
        Corrupt.unless(sinceKey++ < Layout.KEY_FRAME_EVERY, "a key frame is missing");
        Map<String, byte[]> next = new LinkedHashMap<>(key ? Map.of() : parts);
        var in = new DataInputStream(new ByteArrayInputStream(body));
        var inflater = new Inflater(true);
        try {
            for (int changes = 0; in.available() > 0; changes++) {
                Corrupt.unless(changes < 2 * Parts.MOST && next.size() <= Parts.MOST, "a frame has too many parts");
                applyChange(in, inflater, next);
            }
        } catch (IOException e) {
            throw new Corrupt("a frame cannot be unpacked");
        } finally {
            inflater.end();
        }
        parts = next;
    }

    private void applyChange(DataInputStream in, Inflater inflater, Map<String, byte[]> next) throws IOException {
        String part = in.readUTF();
        int length = in.readInt();
        byte[] last = next.getOrDefault(part, new byte[0]);
        totalBytes -= last.length;
        if (length == Layout.REMOVED) {
            next.remove(part);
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
        next.put(part, Parts.REGIONS.equals(part) ? Parts.xor(value, last) : value);
    }
}
