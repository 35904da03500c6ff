package regionscope.viewer.source;

import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Predicate;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.recording.RecordingReader;

/** A recording, read anew at each call, so that one of any length takes the memory of a frame. */
record RecordingSource(Path path) implements Source {
    @Override
    public Frame latest() {
        return RecordingReader.last(path);
    }

    @Override
    public boolean live() {
        return false;
    }

    @Override
    public void follow(Duration interval, Duration duration, Predicate<Frame> each) {
        RecordingReader.forEach(path, each);
    }
}
