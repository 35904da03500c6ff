package regionscope.viewer.counters;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import regionscope.viewer.frame.Corrupt;

/** Steps through the entries of a copy of an hsperfdata file, trusting no offset in it. */
final class PerfData {
    static final int PROLOGUE_BYTES = 32;

    private static final int MAGIC = 0xcafec0c0;
    private static final int ORDER_AT = 4;
    private static final int MAJOR_AT = 5;
    private static final int USED_AT = 8;
    private static final int FIRST_ENTRY_AT = 24;
    private static final int ENTRY_COUNT_AT = 28;

    private static final int NAME_OFFSET_AT = 4;
    private static final int VECTOR_LENGTH_AT = 8;
    private static final int TYPE_AT = 12;
    private static final int DATA_OFFSET_AT = 16;
    private static final int ENTRY_HEADER_BYTES = 20;
    private static final int LONGEST_NAME = 256;

    private final byte[] bytes;
    private final ByteBuffer buffer;
    private int entriesLeft;
    private int start;
    private int end;

    /** The bytes start with a prologue. */
    PerfData(byte[] bytes) {
        this.bytes = bytes;
        buffer = ByteBuffer.wrap(bytes).order(bytes[ORDER_AT] == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        Corrupt.unless(bytes[MAJOR_AT] == 2, "its hsperfdata version is not 2");
        entriesLeft = buffer.getInt(ENTRY_COUNT_AT);
        end = buffer.getInt(FIRST_ENTRY_AT);
        Corrupt.unless(end >= PROLOGUE_BYTES && entriesLeft >= 0, "its prologue is wrong");
    }

    static boolean hasMagic(byte[] head) {
        return head.length >= Integer.BYTES && ByteBuffer.wrap(head).getInt() == MAGIC;
    }

    ByteOrder order() {
        return buffer.order();
    }

    int usedBytes() {
        return buffer.getInt(USED_AT);
    }

    /** Steps to the next entry, if there is one and the copy holds all of it. */
    boolean next() {
        if (entriesLeft == 0 || end > bytes.length - ENTRY_HEADER_BYTES) {
            return false;
        }
        int length = buffer.getInt(end);
        Corrupt.unless(length >= ENTRY_HEADER_BYTES, "an entry is shorter than its header");
        if (length > bytes.length - end) {
            return false;
        }
        start = end;
        end += length;
        entriesLeft--;
        return true;
    }

    /** Where the entry starts in the file. */
    int start() {
        return start;
    }

    int end() {
        return end;
    }

    boolean sawAllEntries() {
        return entriesLeft == 0;
    }

    String name() {
        int at = within(NAME_OFFSET_AT, 1);
        return string(at, Math.min(end - at, LONGEST_NAME));
    }

    /** Where the entry's long is, from the start of the file. */
    int numberOffset() {
        Corrupt.unless(bytes[start + TYPE_AT] == 'J' && vectorLength() == 0, "a counter is not a number");
        return within(DATA_OFFSET_AT, Long.BYTES);
    }

    long number() {
        return buffer.getLong(numberOffset());
    }

    String text() {
        Corrupt.unless(bytes[start + TYPE_AT] == 'B' && vectorLength() > 0, "a counter is not a string");
        return string(within(DATA_OFFSET_AT, vectorLength()), vectorLength());
    }

    private int vectorLength() {
        return buffer.getInt(start + VECTOR_LENGTH_AT);
    }

    private int within(int field, int length) {
        int offset = buffer.getInt(start + field);
        Corrupt.unless(offset >= ENTRY_HEADER_BYTES && offset <= end - start - length,
                "an entry points outside itself");
        return start + offset;
    }

    private String string(int at, int capacity) {
        // Strings that fill their entry are the bulk of the file, and indexOf is far faster than a loop at start-up.
        String padded = new String(bytes, at, capacity, StandardCharsets.ISO_8859_1);
        int length = padded.indexOf(0);
        return length < 0 ? padded : padded.substring(0, length);
    }
}
