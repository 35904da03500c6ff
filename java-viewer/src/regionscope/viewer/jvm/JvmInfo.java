package regionscope.viewer.jvm;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import regionscope.viewer.Failure;

/** What can be told of a JVM from outside. What cannot is null. */
public record JvmInfo(long pid, String user, String version, boolean agent, String main) {
    private static final int LONGEST_RELEASE_FILE = 1 << 16;
    /** From libjvm.so up to the JDK's home: lib/server, and on JDK 8 jre/lib/amd64/server. */
    private static final int DEEPEST_LIBRARY = 5;

    public static JvmInfo of(JvmProcess process) {
        return new JvmInfo(process.pid(), user(process), version(process), process.hasAgent(),
                Launch.of(process).main());
    }

    /** A uid without a name stands for itself. */
    private static String user(JvmProcess process) {
        try {
            return Files.getOwner(process.file("")).getName();
        } catch (IOException gone) {
            return null;
        }
    }

    private static String version(JvmProcess process) {
        try {
            Path folder = Path.of(process.mapped("/libjvm.so").orElse("/")).getParent();
            for (int up = 0; folder != null && up < DEEPEST_LIBRARY; up++, folder = folder.getParent()) {
                Path release = process.inside(folder.resolve("release").toString());
                if (Files.isRegularFile(release) && Files.size(release) <= LONGEST_RELEASE_FILE) {
                    return versionIn(release);
                }
            }
            return null;
        } catch (IOException | IllegalArgumentException | Failure goneOrHidden) {
            return null;
        }
    }

    private static String versionIn(Path release) throws IOException {
        var values = new Properties();
        try (InputStream in = Files.newInputStream(release)) {
            values.load(in);
        }
        String quoted = values.getProperty("JAVA_VERSION");
        return quoted == null ? null : quoted.replace("\"", "");
    }
}
