package regionscope.viewer.source;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.recording.RecordingReader;

/** A recording, read anew at each call, so that one of any length takes the memory of a frame. */
final class RecordingSource implements Source {
    private final Path path;
    private volatile RecordingReader followed;
    private volatile RecordingReader lastUsed;

    RecordingSource(Path path) {
        this.path = path;
        followed = new RecordingReader(path);
        lastUsed = followed;
    }

    @Override
    public Frame latest() {
        var reader = new RecordingReader(path);
        Frame frame = reader.last();
        lastUsed = reader;
        return frame;
    }

    @Override
    public boolean live() {
        return false;
    }

    @Override
    public void follow(Duration interval, Duration duration, Predicate<Frame> each) {
        followed = new RecordingReader(path);
        followAppended(each);
    }

    @Override
    public void followAppended(Predicate<Frame> each) {
        lastUsed = followed;
        followed.forEach(each);
    }

    @Override
    public Optional<String> warning() {
        // A pass from the start has seen all that a look at the end has.
        return followed.warning().or(lastUsed::warning);
    }
}
