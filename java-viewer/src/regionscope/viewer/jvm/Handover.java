package regionscope.viewer.jvm;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;

/**
 * A folder in the JVM's own /tmp for the time of one load. It holds the file in which the agent says why it did not
 * start, and a copy of the agent for a JVM that cannot reach the installed one.
 */
final class Handover implements AutoCloseable {
    private static final int LONGEST_REPLY = 1 << 16;
    private static final String BUNDLED = "regionscope";
    /** The folders stay ours, so that the JVM's user cannot swap a file for a link while root works on it. */
    private static final Set<PosixFilePermission> PASSABLE = PosixFilePermissions.fromString("rwx--x--x");

    private final JvmProcess process;
    private final Path folder;
    private final Deque<Path> files = new ArrayDeque<>();

    Handover(JvmProcess process) throws IOException {
        this.process = process;
        folder = Files.createTempDirectory(process.inside("/tmp"), "regionscope-attach-");
        Files.setPosixFilePermissions(folder, PASSABLE);
    }

    /** Root's files are of no use to another user's JVM. */
    static void giveTo(JvmProcess process, Path file) throws IOException {
        int uid = process.status().effectiveUid();
        if ((int) Files.getAttribute(file, "unix:uid", LinkOption.NOFOLLOW_LINKS) != uid) {
            Files.setAttribute(file, "unix:uid", uid, LinkOption.NOFOLLOW_LINKS);
        }
    }

    /** Makes the file for the agent's message, and returns its path for the JVM. */
    String replyFile() throws IOException {
        return add(Files.createFile(folder.resolve("reply"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))));
    }

    String reply() throws IOException {
        try (InputStream in = Files.newInputStream(folder.resolve("reply"), LinkOption.NOFOLLOW_LINKS)) {
            return new String(in.readNBytes(LONGEST_REPLY), StandardCharsets.UTF_8).strip();
        }
    }

    /** Copies the agent and the libraries that are shipped beside it, and returns the agent's path for the JVM. */
    String copy(Path library) throws IOException {
        Path copies = Files.setPosixFilePermissions(Files.createDirectory(folder.resolve(BUNDLED)), PASSABLE);
        files.push(copies);
        try (DirectoryStream<Path> bundled = Files.newDirectoryStream(library.resolveSibling(BUNDLED))) {
            for (Path file : bundled) {
                add(Files.copy(file, copies.resolve(file.getFileName())));
            }
        }
        return add(Files.copy(library, folder.resolve(library.getFileName())));
    }

    @Override
    public void close() throws IOException {
        for (Path file : files) {
            Files.deleteIfExists(file);
        }
        Files.deleteIfExists(folder);
    }

    private String add(Path file) throws IOException {
        files.push(file);
        giveTo(process, file);
        return "/tmp/" + folder.getFileName() + "/" + file.getFileName();
    }
}
