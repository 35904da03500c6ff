package regionscope.viewer.recording;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Corrupt;

/** Finds the frames in a recording's file, as long as that was when it was opened, and checks their checksums. */
final class FrameFile implements AutoCloseable {
    private static final int CHUNK_BYTES = 1 << 16;
    private static final int KEY_AT = 4;
    private static final int BODY_CHECKSUM_AT = 5;
    private static final int CHECKSUM_AT = 9;

    private final FileChannel channel;
    private final long size;

    /** `offset` is where the header starts. */
    record Header(long offset, int length, boolean key, int checksum) {
        long end() {
            return offset + Layout.FRAME_HEADER_BYTES + length;
        }
    }

    FrameFile(Path path) throws IOException {
        channel = FileChannel.open(path);
        size = channel.size();
    }

    /** Whether the file has all the bytes before this offset. */
    boolean reaches(long offset) {
        return offset <= size;
    }

    void requireKnownVersion(Path path) throws IOException {
        byte[] header = read(0, Layout.FILE_HEADER_BYTES);
        int version = header.length < Layout.FILE_HEADER_BYTES ? Layout.VERSION
                : ByteBuffer.wrap(header).getInt(Layout.MAGIC.length);
        if (version != Layout.VERSION) {
            throw new Failure(path + " is a recording of version " + version + ", and this viewer reads version "
                    + Layout.VERSION + "; use a newer viewer");
        }
    }

    /** The first sound header at or behind an offset, or null. Its frame may be cut off. */
    Header next(long from) throws IOException {
        int wanted = Layout.FRAME_HEADER_BYTES;
        for (long offset = from; reaches(offset + Layout.FRAME_HEADER_BYTES); wanted = CHUNK_BYTES) {
            ByteBuffer bytes = ByteBuffer.wrap(read(offset, wanted));
            int places = bytes.limit() - Layout.FRAME_HEADER_BYTES + 1;
            for (int at = 0; at < places; at++) {
                if ((bytes.get(at + KEY_AT) & ~1) == 0
                        && Layout.checksum(bytes.array(), at, CHECKSUM_AT) == bytes.getInt(at + CHECKSUM_AT)) {
                    var header = new Header(offset + at, bytes.getInt(at), bytes.get(at + KEY_AT) != 0,
                            bytes.getInt(at + BODY_CHECKSUM_AT));
                    Corrupt.unless(header.length >= 0 && header.length <= Layout.MOST_FRAME_BYTES,
                            "a frame is larger than 128 MiB");
                    return header;
                }
            }
            offset += Math.max(1, places);
        }
        return null;
    }

    /** Null if it is not what its header says. */
    byte[] body(Header header) throws IOException {
        byte[] body = read(header.offset + Layout.FRAME_HEADER_BYTES, header.length);
        return body.length == header.length && Layout.checksum(body, 0, body.length) == header.checksum ? body : null;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private byte[] read(long offset, int length) throws IOException {
        var bytes = ByteBuffer.allocate((int) Math.max(0, Math.min(length, size - offset)));
        while (bytes.hasRemaining()) {
            if (channel.read(bytes, offset + bytes.position()) < 0) {
                return Arrays.copyOf(bytes.array(), bytes.position());
            }
        }
        return bytes.array();
    }
}
