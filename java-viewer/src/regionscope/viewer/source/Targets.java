package regionscope.viewer.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import regionscope.viewer.Failure;
import regionscope.viewer.counters.CounterFile;
import regionscope.viewer.jvm.JvmProcess;
import regionscope.viewer.recording.RecordingReader;

/** Tells what a target is: by its digits, or by the first bytes of the file. */
final class Targets {
    private static final int HEAD_BYTES = 16;

    private Targets() {
    }

    static Source open(String target) {
        if (JvmProcess.isPid(target)) {
            return new ProcessSource(JvmProcess.of(target));
        }
        if (target.isBlank()) {
            throw Failure.usage("the target is empty; give a pid, a counter file or a recording");
        }
        try {
            return file(Source.path(target));
        } catch (IOException e) {
            throw Failure.cannot("read " + target, e);
        } catch (InvalidPathException e) {
            throw Failure.usage("the target is neither a pid nor a path: " + e.getReason());
        }
    }

    private static Source file(Path path) throws IOException {
        // Opening a pipe would wait for ever.
        if (!Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
            throw new Failure(path + " is not a regular file; give a pid, a counter file or a recording");
        }
        byte[] head;
        try (InputStream in = Files.newInputStream(path)) {
            head = in.readNBytes(HEAD_BYTES);
        }
        if (CounterFile.hasMagic(head)) {
            return new FileSource(path);
        }
        if (RecordingReader.hasMagic(head)) {
            return new RecordingSource(path);
        }
        throw new Failure(path + (head.length == 0 ? " is empty, so it is" : " is")
                + " not a regionscope counter file or recording");
    }
}
