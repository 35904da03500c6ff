package regionscope.viewer.export;

import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Kind;
import regionscope.viewer.frame.Region;

/**
 * The log that the Shenandoah visualizer replays, in version 2 of its protocol: for each frame a header line and a
 * line of words. It has no way to say "unknown", so such a region counts as all live, as Shenandoah counts what it
 * has not marked yet.
 */
public final class ShenandoahLog implements Format {
    private static final int PROTOCOL = 2;
    /** The visualizer takes a time of 0 for "not started", and would never play the log. */
    private static final long START_MS = 1;
    private static final int LIVE_AT = 7;
    private static final int TLAB_AT = 14;
    private static final int GCLAB_AT = 21;
    private static final int SHARED_AT = 28;
    private static final int PLAB_AT = 35;
    private static final int AFFILIATION_AT = 56;
    private static final int STATE_AT = 58;

    private static final long FREE = 0;
    private static final long YOUNG = 1;
    private static final long OLD = 2;

    /** In the protocol's order. */
    private enum State {
        UNCOMMITTED, EMPTY, REGULAR, HUMONGOUS, HUMONGOUS_TAIL, COLLECTING, PINNED, TRASH, PINNED_COLLECTING,
        PINNED_HUMONGOUS
    }

    /** In the protocol's order. */
    private enum Phase {
        IDLE, MARKING, EVACUATING, UPDATING_REFERENCES
    }

    private long firstMs = -1;
    private long lastMs;

    @Override
    public String header() {
        return "";
    }

    @Override
    public String lines(Frame frame) {
        if (frame.regions().isEmpty()) {
            return "";
        }
        firstMs = firstMs < 0 ? frame.timestampMs() : firstMs;
        // The visualizer refuses a time that goes back, as the wall clock can.
        lastMs = Math.max(lastMs, START_MS + frame.timestampMs() - firstMs);
        var words = new StringJoiner(" ");
        for (Region region : frame.regions()) {
            words.add(Long.toString(word(region, frame.regionBytes())));
        }
        return TimeUnit.MILLISECONDS.toNanos(lastMs) + " " + phase(frame.status()).ordinal() + " "
                + frame.regions().size() + " " + frame.regionBytes() / 1024 + " " + PROTOCOL + "\n" + words + "\n";
    }

    private static long word(Region region, long regionBytes) {
        long used = percent(region.usedBytes(), regionBytes);
        long live = region.liveKnown() ? percent(region.liveBytes(), regionBytes) : used;
        // It draws a regular region by who allocated there, and nothing else, so each kind gets the nearest allocator.
        int allocatorAt = switch (region.kind()) {
            case EDEN, YOUNG -> TLAB_AT;
            case SURVIVOR -> GCLAB_AT;
            case OLD -> PLAB_AT;
            default -> region.has(Region.RECENTLY_ALLOCATED) ? TLAB_AT : SHARED_AT;
        };
        long affiliation = region.empty() ? FREE : switch (region.kind()) {
            case OLD, ARCHIVE -> OLD;
            default -> YOUNG;
        };
        return used | live << LIVE_AT | used << allocatorAt | affiliation << AFFILIATION_AT
                | (long) state(region).ordinal() << STATE_AT;
    }

    private static State state(Region region) {
        boolean pinned = region.has(Region.PINNED);
        if (region.empty()) {
            return region.kind() == Kind.UNCOMMITTED ? State.UNCOMMITTED : State.EMPTY;
        }
        if (region.kind() == Kind.HUMONGOUS || region.has(Region.HUMONGOUS)) {
            return pinned ? State.PINNED_HUMONGOUS : State.HUMONGOUS;
        }
        if (region.has(Region.COLLECTION_SET)) {
            return pinned ? State.PINNED_COLLECTING : State.COLLECTING;
        }
        return pinned ? State.PINNED : State.REGULAR;
    }

    private static Phase phase(int status) {
        if ((status & Frame.UPDATING_REFERENCES) != 0) {
            return Phase.UPDATING_REFERENCES;
        }
        if ((status & Frame.EVACUATING) != 0) {
            return Phase.EVACUATING;
        }
        return (status & Frame.MARKING) != 0 ? Phase.MARKING : Phase.IDLE;
    }

    private static long percent(long bytes, long regionBytes) {
        return Math.min(100, Math.round(100.0 * bytes / Math.max(1, regionBytes)));
    }
}
