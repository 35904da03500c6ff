package regionscope.viewer.frame;

import java.util.List;

/** One row of the region table. Its live bytes are {@link #UNKNOWN} without a scan, or once its contents moved. */
public record Region(int index, Kind kind, long usedBytes, long liveBytes, int flags) {
    public static final long UNKNOWN = -1;

    public static final int UNUSED = 1;
    public static final int COLLECTION_SET = 2;
    public static final int HUMONGOUS = 4;
    public static final int RECENTLY_ALLOCATED = 8;
    public static final int PINNED = 16;
    public static final int ALL_FLAGS = 31;

    private static final List<String> FLAG_NAMES =
            List.of("unused", "collection-set", "humongous", "recently-allocated", "pinned");

    public boolean liveKnown() {
        return liveBytes != UNKNOWN;
    }

    /** ZGC does not tell which of its empty slots are committed, so they have no kind. */
    public boolean empty() {
        return kind == Kind.FREE || kind == Kind.UNCOMMITTED || kind == Kind.UNKNOWN && has(UNUSED);
    }

    public boolean has(int flag) {
        return (flags & flag) != 0;
    }

    public List<String> flagNames() {
        return Frame.namesOfBits(flags, FLAG_NAMES);
    }
}
