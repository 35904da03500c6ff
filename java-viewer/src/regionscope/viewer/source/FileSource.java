package regionscope.viewer.source;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import regionscope.viewer.Failure;
import regionscope.viewer.counters.CounterFile;
import regionscope.viewer.frame.Frame;

/** A counter file, opened anew for each frame because the agent may replace it. */
final class FileSource implements Source {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Path path;
    private final Observer observer = new Observer();
    private Frame last;

    FileSource(Path path) {
        this.path = path;
    }

    @Override
    public synchronized Frame latest() {
        try (var file = new CounterFile(path, path.toString())) {
            last = observer.ofFile(file.read(last, PATIENCE));
        } catch (IOException e) {
            if (last == null || !(e instanceof NoSuchFileException)) {
                throw Failure.cannot("read " + path, e);
            }
            // The agent removes its live file when it ends.
            last = last.running() ? observer.ofRemovedFile(last) : last;
        }
        return last;
    }
}
