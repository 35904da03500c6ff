package regionscope.viewer.command;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import regionscope.viewer.Failure;

/** The file behind -o. It tells as much as the counters do, so like them it is for its owner alone. */
public final class OutputFile {
    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rw-------");

    private OutputFile() {
    }

    /** Not buffered. */
    public static OutputStream create(Path path, boolean force) {
        requireCreatable(path, force);
        var creation = force ? StandardOpenOption.CREATE : StandardOpenOption.CREATE_NEW;
        try {
            // An existing file keeps its mode when it is opened. A device or a pipe is not ours to change.
            if (force && Files.isRegularFile(path)) {
                Files.setPosixFilePermissions(path, PRIVATE);
            }
            return Channels.newOutputStream(Files.newByteChannel(path,
                    Set.of(StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING, creation),
                    PosixFilePermissions.asFileAttribute(PRIVATE)));
        } catch (FileAlreadyExistsException e) {
            throw exists(path);
        } catch (IOException e) {
            throw Failure.cannot("create " + path, e);
        }
    }

    /** For a command that works for a while before it creates its file. */
    public static void requireCreatable(Path path, boolean force) {
        if (Files.isDirectory(path)) {
            throw new Failure("'" + path + "' is a folder; give the name of a file");
        }
        Path folder = path.toAbsolutePath().getParent();
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            if (!force) {
                throw exists(path);
            }
        } else if (!Files.isDirectory(folder)) {
            throw new Failure("cannot create " + path + ": there is no folder " + folder);
        } else if (!Files.isWritable(folder)) {
            throw new Failure("cannot create " + path + ": the folder " + folder + " is not writable");
        }
    }

    private static Failure exists(Path path) {
        return new Failure(path + " exists; give another name, or --force to overwrite it");
    }
}
