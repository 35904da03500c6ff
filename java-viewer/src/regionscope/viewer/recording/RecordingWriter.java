package regionscope.viewer.recording;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;

/** Appends each frame in one write and keeps nothing back, so the file is whole however the writer ends. */
public final class RecordingWriter implements AutoCloseable {
    private final OutputStream file;
    private final String name;
    private final Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
    private Map<String, byte[]> previous = Map.of();
    private long frames;
    private long bytes;

    /** It closes the stream. Messages call that by `name`. */
    public RecordingWriter(OutputStream file, String name) {
        this.file = file;
        this.name = name;
    }

    public void write(Frame frame) {
        boolean key = frames % Layout.KEY_FRAME_EVERY == 0;
        Map<String, byte[]> parts = Parts.of(frame);
        try {
            byte[] body = body(parts, key ? Map.of() : previous);
            ByteBuffer header = ByteBuffer.allocate(Layout.FRAME_HEADER_BYTES).putInt(body.length)
                    .put((byte) (key ? 1 : 0)).putInt(Layout.checksum(body, 0, body.length));
            header.putInt(Layout.checksum(header.array(), 0, header.position()));
            var whole = ByteBuffer.allocate(Layout.FILE_HEADER_BYTES + Layout.FRAME_HEADER_BYTES + body.length);
            if (frames == 0) {
                whole.put(Layout.MAGIC).putInt(Layout.VERSION);
            }
            whole.put(header.array()).put(body);
            file.write(whole.array(), 0, whole.position());
            bytes += whole.position();
        } catch (IOException e) {
            throw Failure.cannot("write more than " + frames + " frames to " + name, e);
        }
        previous = parts;
        frames++;
    }

    public long frames() {
        return frames;
    }

    public long bytes() {
        return bytes;
    }

    @Override
    public void close() {
        deflater.end();
        try {
            file.close();
        } catch (IOException e) {
            throw Failure.cannot("finish " + name, e);
        }
    }

    private byte[] body(Map<String, byte[]> parts, Map<String, byte[]> base) throws IOException {
        var body = new ByteArrayOutputStream();
        var out = new DataOutputStream(body);
        for (String part : base.keySet()) {
            if (!parts.containsKey(part)) {
                out.writeUTF(part);
                out.writeInt(Layout.REMOVED);
            }
        }
        for (Map.Entry<String, byte[]> part : parts.entrySet()) {
            if (!Arrays.equals(part.getValue(), base.get(part.getKey()))) {
                byte[] packed = pack(part.getKey(), part.getValue(), base.getOrDefault(part.getKey(), new byte[0]));
                out.writeUTF(part.getKey());
                out.writeInt(part.getValue().length);
                out.writeInt(packed.length);
                out.write(packed);
            }
        }
        return body.toByteArray();
    }

    private byte[] pack(String part, byte[] value, byte[] last) throws IOException {
        deflater.reset();
        if (!Parts.REGIONS.equals(part)) {
            deflater.setDictionary(last, 0, Layout.dictionaryLength(last));
        }
        var packed = new ByteArrayOutputStream();
        try (var out = new DeflaterOutputStream(packed, deflater)) {
            out.write(Parts.REGIONS.equals(part) ? Parts.xor(value, last) : value);
        }
        return packed.toByteArray();
    }
}
