package regionscope.viewer.recording;

import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;

/** What the writer and the reader of a recording agree on. docs/recordings.md describes the format. */
final class Layout {
    static final byte[] MAGIC = "regionscope\0".getBytes(StandardCharsets.US_ASCII);
    static final int VERSION = 1;
    static final int FILE_HEADER_BYTES = 16;

    /** The body's length, whether it is a key frame, the body's checksum, and the checksum of these three. */
    static final int FRAME_HEADER_BYTES = 13;
    /** Of a frame's body, and of all its parts when unpacked: as much as a counter file can hold. */
    static final int MOST_FRAME_BYTES = 128 << 20;
    /** A key frame needs no earlier one, so the end of a long recording is found quickly. */
    static final int KEY_FRAME_EVERY = 600;
    /** The length of a part that this frame no longer has. */
    static final int REMOVED = -1;

    private static final int DEFLATE_WINDOW = 1 << 15;

    private Layout() {
    }

    static int checksum(byte[] bytes, int offset, int length) {
        var crc = new CRC32();
        crc.update(bytes, offset, length);
        return (int) crc.getValue();
    }

    /** How much of a part's last value primes the packing of its next. */
    static int dictionaryLength(byte[] previous) {
        return Math.min(previous.length, DEFLATE_WINDOW - 512);
    }
}
