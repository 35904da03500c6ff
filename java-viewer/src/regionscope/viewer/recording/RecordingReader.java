package regionscope.viewer.recording;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Predicate;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Corrupt;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.recording.FrameFile.Header;

/**
 * One pass over a recording, with one frame in memory. A file that was cut off ends at its last whole frame, and the
 * pass can go on when it has grown. Damage costs the frames up to the next key frame, since each builds on the last.
 */
public final class RecordingReader {
    private final Path path;
    private final FrameBodies bodies = new FrameBodies();
    private long position = Layout.FILE_HEADER_BYTES;
    private long searchedFrom;
    private Frame frame;
    private boolean awaitingKey;
    private volatile String damage;
    private volatile long lostFrames;

    private interface Reading {
        void of(FrameFile file) throws IOException;
    }

    public RecordingReader(Path path) {
        this.path = path;
    }

    /** Also true of a recording that was cut off within its magic. */
    public static boolean hasMagic(byte[] head) {
        int length = Math.min(head.length, Layout.MAGIC.length);
        return length > 0 && Arrays.equals(head, 0, length, Layout.MAGIC, 0, length);
    }

    /** Hands over the frames that it has not yet, in order, until `each` returns false. */
    public synchronized void forEach(Predicate<Frame> each) {
        read(file -> {
            if (frame != null && !file.reaches(position)) {
                throw new Failure(path + " has become shorter, so it is another recording now; open it again");
            }
            boolean wanted = true;
            while (wanted && advance(file, Long.MAX_VALUE)) {
                wanted = !decode() || each.test(frame);
            }
        });
    }

    /** Unpacks no more than the frames since the last key frame that is sound. */
    public synchronized Frame last() {
        read(file -> {
            Deque<Long> starts = keyFrames(file);
            for (long end = Long.MAX_VALUE; frame == null && !starts.isEmpty(); end = starts.pop()) {
                position = starts.peek();
                boolean unpacked = false;
                while (advance(file, end)) {
                    unpacked = true;
                }
                if (unpacked) {
                    decode();
                }
            }
        });
        return frame;
    }

    /** Says what was left out so far, if anything was. */
    public Optional<String> warning() {
        return damage == null ? Optional.empty() : Optional.of(path + ": " + damage + "; "
                + (lostFrames == 1 ? "1 frame is" : lostFrames + " frames are") + " left out");
    }

    private void read(Reading reading) {
        try (var file = new FrameFile(path)) {
            file.requireKnownVersion(path);
            reading.of(file);
        } catch (Corrupt e) {
            lose(e.getMessage());
        } catch (IOException e) {
            throw Failure.cannot("read " + path, e);
        }
        if (frame == null) {
            throw new Failure(path + (damage == null ? " is truncated: it ends before its first whole frame"
                    : " is corrupt: " + damage));
        }
    }

    /** Where a reading can start, the last place first. */
    private Deque<Long> keyFrames(FrameFile file) throws IOException {
        var starts = new ArrayDeque<Long>();
        starts.push(position);
        for (Header header = file.next(position); header != null; header = file.next(header.end())) {
            if (header.key() && header.offset() > position) {
                starts.push(header.offset());
            }
        }
        return starts;
    }

    /** Unpacks the next good frame that starts before `end`, if there is one. */
    private boolean advance(FrameFile file, long end) throws IOException {
        while (position < end && file.reaches(position + Layout.FRAME_HEADER_BYTES)) {
            Header header = file.next(position);
            if (header == null || header.offset() > position) {
                // Damage that runs to the end of the file is met again when the file has grown, but counts once.
                if (position != searchedFrom) {
                    lose(damagedAt(position));
                }
                searchedFrom = position;
                if (header == null) {
                    return false;
                }
                position = header.offset();
            } else if (!file.reaches(header.end())) {
                return false;
            } else {
                position = header.end();
                if (awaitingKey && !header.key()) {
                    lostFrames++;
                } else if (unpack(header, file.body(header))) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean unpack(Header header, byte[] body) {
        try {
            Corrupt.unless(body != null, damagedAt(header.offset()));
            bodies.apply(body, header.key());
            awaitingKey = false;
        } catch (Corrupt e) {
            lose(e.getMessage());
        }
        return !awaitingKey;
    }

    private boolean decode() {
        try {
            frame = Parts.frame(bodies.parts(), frame);
            return true;
        } catch (Corrupt e) {
            lose(e.getMessage());
            return false;
        }
    }

    private void lose(String why) {
        lostFrames++;
        damage = damage == null ? why : damage;
        awaitingKey = true;
    }

    private static String damagedAt(long offset) {
        return "the frame at byte " + offset + " is damaged";
    }
}
