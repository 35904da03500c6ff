package regionscope.viewer.counters;

import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import regionscope.viewer.Deadline;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Corrupt;
import regionscope.viewer.frame.Frame;

/**
 * Reads whole publications from an open counter file. A copy counts only if the sequence was even before it and
 * the same after it. A large matrix takes longer to copy than the agent leaves between two refreshes, so it has a
 * sequence of its own, and a second try copies only the rest. The file is read, not mapped, so that one which shrinks
 * cannot fault the viewer.
 */
public final class CounterFile implements AutoCloseable {
    private static final int VERSION = 1;
    /** Twice what a full matrix of 4,096 regions and the largest tables take. */
    private static final int MOST_BYTES = 128 << 20;
    /** The version and the sequence are in here, and never move. */
    private static final int HEAD_BYTES = 4096;
    /** The JDK reads through a native buffer of the size asked for, and keeps it. */
    private static final int CHUNK_BYTES = 1 << 20;

    private final FileChannel channel;
    private final String name;
    private ByteOrder order;
    private int sequenceAt;
    /** Both 0 in the files of release 0.1.0. */
    private int matrixSequenceAt;
    private int weightsOffsetAt;
    /** The copy of a try that came too late, whose matrix may still be good; or null. */
    private Draft draft;

    /** Its matrix rows lie from `rowsStart` to `rowsEnd`. */
    private record Draft(byte[] bytes, long matrixSequence, int rowsStart, int rowsEnd) {
    }

    /** Messages call the file by `name`. */
    public CounterFile(Path path, String name) throws IOException {
        this.channel = FileChannel.open(path);
        this.name = name;
    }

    public static boolean hasMagic(byte[] head) {
        return PerfData.hasMagic(head);
    }

    /** Waits for a write that is under way for as long as `patience`. `previous` may be null. */
    public Frame read(Frame previous, Duration patience) {
        try {
            if (sequenceAt == 0) {
                findSequence();
            }
            var deadline = new Deadline(patience);
            do {
                Frame frame = tryRead(previous);
                if (frame != null) {
                    return frame;
                }
            } while (deadline.nap());
            throw new Failure(name + " stays in the middle of a write, so its writer is suspended or was killed;"
                    + " the copy that the agent option file= keeps is always whole");
        } catch (Corrupt e) {
            throw new Failure(name + " is corrupt: " + e.getMessage());
        } catch (IOException e) {
            throw Failure.cannot("read " + name, e);
        } finally {
            draft = null;
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw Failure.cannot("close " + name, e);
        }
    }

    private Frame tryRead(Frame previous) throws IOException {
        long sequence = sequence();
        if (sequence % 2 != 0) {
            return null;
        }
        int used = new PerfData(whole(0, PerfData.PROLOGUE_BYTES)).usedBytes();
        boolean fits = used >= PerfData.PROLOGUE_BYTES && used <= Math.min(MOST_BYTES, channel.size());
        long matrixSequence = number(matrixSequenceAt);
        long weightsOffset = number(weightsOffsetAt);
        if (sequence() != sequence) {
            return null;
        }
        boolean again = draft != null && draft.matrixSequence == matrixSequence && draft.bytes.length == used
                && weightsOffset >= draft.rowsEnd && weightsOffset <= used;
        byte[] copy = again ? renewed((int) weightsOffset) : fits ? upTo(0, used) : new byte[0];
        if (sequence() != sequence) {
            draft = again ? draft : drafted(copy, matrixSequence);
            return null;
        }
        Corrupt.unless(used >= PerfData.PROLOGUE_BYTES, "its prologue is wrong");
        if (used > MOST_BYTES) {
            throw new Failure(name + " is too large: it claims " + used + " bytes, and the limit is 128 MiB");
        }
        if (copy.length < used) {
            throw truncated();
        }
        return FrameDecoder.decode(new PerfData(copy), sequence, previous);
    }

    /** The draft, with all but its rows and weights read again. */
    private byte[] renewed(int weightsOffset) throws IOException {
        if (fill(draft.bytes, 0, 0, draft.rowsStart) < draft.rowsStart
                || fill(draft.bytes, draft.rowsEnd, draft.rowsEnd, weightsOffset) < weightsOffset) {
            throw truncated();
        }
        return draft.bytes;
    }

    /** The entries up to the end of the rows never move, so they can be walked in a torn copy too. */
    private Draft drafted(byte[] copy, long matrixSequence) {
        if (matrixSequenceAt == 0 || weightsOffsetAt == 0 || copy.length < PerfData.PROLOGUE_BYTES) {
            return null;
        }
        int rowsStart = 0;
        int rowsEnd = 0;
        try {
            for (var entries = new PerfData(copy); entries.next() && (rowsEnd == 0 || entries.start() == rowsEnd);) {
                if (entries.name().endsWith(".matrix")) {
                    rowsStart = rowsEnd == 0 ? entries.start() : rowsStart;
                    rowsEnd = entries.end();
                }
            }
        } catch (Corrupt tornBehindTheRows) {
            // What was found up to there holds.
        }
        return new Draft(copy, matrixSequence, rowsStart, rowsEnd);
    }

    private void findSequence() throws IOException {
        byte[] head = upTo(0, HEAD_BYTES);
        if (head.length < PerfData.PROLOGUE_BYTES) {
            throw truncated();
        }
        Corrupt.unless(hasMagic(head), "it does not start as an hsperfdata file does");
        var entries = new PerfData(head);
        Long version = null;
        int offset = 0;
        // The matrix's two counters come before those of the regions, or not at all.
        while (entries.next() && !"regionscope.regions.max_regions".equals(entries.name())) {
            if ("regionscope.version".equals(entries.name())) {
                version = entries.number();
            } else if ("regionscope.sequence".equals(entries.name())) {
                offset = entries.numberOffset();
            } else if ("regionscope.references.sequence".equals(entries.name())) {
                matrixSequenceAt = entries.numberOffset();
            } else if ("regionscope.references.weights_offset".equals(entries.name())) {
                weightsOffsetAt = entries.numberOffset();
            }
        }
        if (version == null || offset == 0) {
            throw entries.usedBytes() > channel.size() ? truncated() : new Failure(name
                    + " is an hsperfdata file, but not the agent's; if it is a JVM's own, give that JVM's pid");
        }
        if (version != VERSION) {
            throw new Failure(name + " has counters of version " + version + ", and this viewer reads version "
                    + VERSION + "; use the viewer that came with the agent");
        }
        order = entries.order();
        sequenceAt = offset;
    }

    /** A system call orders no memory on ARM. The fences keep the copy between two reads, and pair with the agent's. */
    private long sequence() throws IOException {
        VarHandle.acquireFence();
        long sequence = number(sequenceAt);
        VarHandle.acquireFence();
        return sequence;
    }

    /** Of a counter that the file lacks, 0. */
    private long number(int position) throws IOException {
        return position == 0 ? 0 : ByteBuffer.wrap(whole(position, Long.BYTES)).order(order).getLong();
    }

    private byte[] whole(int position, int length) throws IOException {
        byte[] bytes = upTo(position, length);
        if (bytes.length < length) {
            throw truncated();
        }
        return bytes;
    }

    private byte[] upTo(int position, int length) throws IOException {
        byte[] bytes = new byte[length];
        int done = fill(bytes, position, 0, length);
        return done < length ? Arrays.copyOf(bytes, done) : bytes;
    }

    /** Reads from a position of the file into a range of the array. Returns how far into the array it came. */
    private int fill(byte[] bytes, int position, int from, int to) throws IOException {
        int done = from;
        while (done < to) {
            var chunk = ByteBuffer.wrap(bytes, done, Math.min(CHUNK_BYTES, to - done));
            int got = channel.read(chunk, position + done - from);
            if (got < 0) {
                break;
            }
            done += got;
        }
        return done;
    }

    private Failure truncated() throws IOException {
        return new Failure(name + " is truncated: it ends after " + channel.size() + " bytes; copy it again");
    }
}
