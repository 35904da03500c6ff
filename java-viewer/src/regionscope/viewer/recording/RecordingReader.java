package regionscope.viewer.recording;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Predicate;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Corrupt;
import regionscope.viewer.frame.Frame;

/**
 * One pass over a recording, with one frame in memory. A file that was cut off ends at its last whole frame;
 * damage anywhere else is a failure.
 */
public final class RecordingReader implements AutoCloseable {
    private final Path path;
    private final long size;
    private final InputStream in;
    private final FrameBodies bodies = new FrameBodies();
    private long position;

    /** `offset` is where the header starts. */
    private record Header(long offset, int length, boolean key, int checksum) {
    }

    /** Returns null if it found no whole frame. */
    private interface Pass<T> {
        T over(RecordingReader reader) throws IOException;
    }

    private RecordingReader(Path path) throws IOException {
        this.path = path;
        size = Files.size(path);
        in = new BufferedInputStream(Files.newInputStream(path));
    }

    /** Also true of a recording that was cut off within its magic. */
    public static boolean hasMagic(byte[] head) {
        int length = Math.min(head.length, Layout.MAGIC.length);
        return length > 0 && Arrays.equals(head, 0, length, Layout.MAGIC, 0, length);
    }

    /** Hands over the frames in order, until `each` returns false. */
    public static void forEach(Path path, Predicate<Frame> each) {
        pass(path, reader -> {
            Frame frame = null;
            while (reader.advance()) {
                frame = Parts.frame(reader.bodies.parts(), frame);
                if (!each.test(frame)) {
                    break;
                }
            }
            return frame;
        });
    }

    /** Unpacks no more than the frames since the last key frame. */
    public static Frame last(Path path) {
        long start = pass(path, RecordingReader::lastKeyFrame);
        return pass(path, reader -> {
            reader.skip(start - reader.position);
            int frames = 0;
            while (reader.advance()) {
                frames++;
            }
            return frames == 0 ? null : Parts.frame(reader.bodies.parts(), null);
        });
    }

    @Override
    public void close() throws IOException {
        bodies.close();
        in.close();
    }

    private static <T> T pass(Path path, Pass<T> pass) {
        try (var reader = new RecordingReader(path)) {
            T result = reader.readFileHeader() ? pass.over(reader) : null;
            if (result == null) {
                throw new Failure(path + " is truncated: it ends before its first whole frame");
            }
            return result;
        } catch (Corrupt e) {
            throw new Failure(path + " is corrupt: " + e.getMessage());
        } catch (IOException e) {
            throw Failure.cannot("read " + path, e);
        }
    }

    private boolean readFileHeader() throws IOException {
        byte[] header = read(Layout.FILE_HEADER_BYTES);
        if (header.length < Layout.FILE_HEADER_BYTES) {
            return false;
        }
        int version = ByteBuffer.wrap(header).getInt(Layout.MAGIC.length);
        if (version != Layout.VERSION) {
            throw new Failure(path + " is a recording of version " + version + ", and this viewer reads version "
                    + Layout.VERSION + "; use a newer viewer");
        }
        return true;
    }

    /** The offset of the last key frame that is known to be whole because another frame follows it, or the first. */
    private Long lastKeyFrame() throws IOException {
        long start = position;
        Header before = null;
        for (Header header = nextHeader(); header != null; header = nextHeader()) {
            start = before != null && before.key ? before.offset : start;
            before = header;
            skip(header.length);
        }
        return start;
    }

    private boolean advance() throws IOException {
        Header header = nextHeader();
        if (header == null) {
            return false;
        }
        byte[] body = read(header.length);
        if (body.length < header.length || Layout.checksum(body, body.length) != header.checksum) {
            requireCutOff(body, header.offset);
            return false;
        }
        bodies.apply(body, header.key);
        return true;
    }

    /** Null at the end, which a frame that the file does not hold whole is too. */
    private Header nextHeader() throws IOException {
        long offset = position;
        byte[] bytes = read(Layout.FRAME_HEADER_BYTES);
        if (bytes.length < Layout.FRAME_HEADER_BYTES) {
            return null;
        }
        ByteBuffer fields = ByteBuffer.wrap(bytes);
        var header = new Header(offset, fields.getInt(), fields.get() != 0, fields.getInt());
        if (Layout.checksum(bytes, fields.position()) != fields.getInt()) {
            requireCutOff(bytes, offset);
            return null;
        }
        Corrupt.unless(header.length >= 0 && header.length <= Layout.MOST_FRAME_BYTES,
                "a frame is larger than 128 MiB");
        return header.length <= size - position ? header : null;
    }

    /** After a crash of the machine, a file can end in zeros where its last writes should be. */
    private void requireCutOff(byte[] damaged, long offset) throws IOException {
        byte[] after = read(Layout.FRAME_HEADER_BYTES);
        Corrupt.unless((damaged.length == 0 || damaged[damaged.length - 1] == 0)
                && Arrays.equals(after, new byte[after.length]), "the frame at byte " + offset + " is damaged");
    }

    private byte[] read(int length) throws IOException {
        byte[] bytes = in.readNBytes(length);
        position += bytes.length;
        return bytes;
    }

    private void skip(long length) throws IOException {
        in.skipNBytes(length);
        position += length;
    }
}
