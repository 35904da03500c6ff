package regionscope.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.stream.Stream;

/** Folders that are deleted when the run ends. Other users may enter them, as some tests need. */
public final class Scratch {
    private static final Path ROOT = create(Path.of(System.getProperty("java.io.tmpdir")), "regionscope-test");

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Scratch::deleteAll));
    }

    private Scratch() {
    }

    public static Path folder() {
        return create(ROOT, "");
    }

    private static Path create(Path parent, String prefix) {
        try {
            return Files.setPosixFilePermissions(Files.createTempDirectory(parent, prefix),
                    PosixFilePermissions.fromString("rwxr-xr-x"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void deleteAll() {
        try (Stream<Path> paths = Files.walk(ROOT)) {
            paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
