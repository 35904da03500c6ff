package regionscope.viewer.jvm;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The agent's two files, as links in /proc/PID/fd. Those lead to them in any namespace, and after they are deleted.
 *
 * @param stem their path as the JVM sees it, without the suffix
 */
public record AgentFiles(String stem, Path counters, Path control) {
    private static final String COUNTERS = ".counters";
    private static final String CONTROL = ".control";
    private static final String DELETED = " (deleted)";

    static Optional<AgentFiles> in(Path descriptors) throws IOException {
        Map<String, Path> open = new HashMap<>();
        try (DirectoryStream<Path> links = Files.newDirectoryStream(descriptors)) {
            for (Path link : links) {
                String file = target(link);
                // A viewer holds these files too, but never the counters for writing.
                if (file.endsWith(COUNTERS) && writable(link) || file.endsWith(CONTROL)) {
                    open.put(file, link);
                    String stem = file.substring(0, file.lastIndexOf('.'));
                    if (open.containsKey(stem + COUNTERS) && open.containsKey(stem + CONTROL)) {
                        return Optional.of(new AgentFiles(stem, open.get(stem + COUNTERS), open.get(stem + CONTROL)));
                    }
                }
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return Optional.empty();
    }

    /** False once the agent has stopped, whatever its descriptors' numbers are used for by then. */
    public boolean stillOpen() {
        return target(counters).equals(stem + COUNTERS) && target(control).equals(stem + CONTROL);
    }

    private static String target(Path link) {
        try {
            String file = Files.readSymbolicLink(link).toString();
            return file.endsWith(DELETED) ? file.substring(0, file.length() - DELETED.length()) : file;
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }

    /** The link's own mode shows how the descriptor was opened. */
    private static boolean writable(Path link) {
        try {
            return Files.getPosixFilePermissions(link, LinkOption.NOFOLLOW_LINKS)
                    .contains(PosixFilePermission.OWNER_WRITE);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
