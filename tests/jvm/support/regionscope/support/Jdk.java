package regionscope.support;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The JDKs that ./dev found. */
public final class Jdk {
    public static final List<Integer> VERSIONS =
            System.getenv("REGIONSCOPE_NEW_JDKS") == null ? List.of(8, 11, 17, 21, 25) : List.of(26, 27);

    private Jdk() {
    }

    public static boolean installed(int version) {
        return Files.isDirectory(link(version));
    }

    /** A missing JDK skips the calling test, or fails it in CI. */
    public static Path home(int version) {
        String missing = "JDK " + version + " is not installed";
        if (System.getenv("CI") != null) {
            assertTrue(installed(version), missing);
        }
        assumeTrue(installed(version), missing);
        try {
            return link(version).toRealPath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String tool(int version, String name) {
        return home(version).resolve("bin/" + name).toString();
    }

    private static Path link(int version) {
        return Build.DIR.resolve("jdks/" + version);
    }
}
