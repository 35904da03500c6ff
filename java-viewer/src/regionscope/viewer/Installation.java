package regionscope.viewer;

import java.net.URI;
import java.net.URL;
import java.nio.file.Path;

/** The tree that this viewer is part of. */
public final class Installation {
    private Installation() {
    }

    /** The version that the build wrote into the jar's manifest. */
    public static String version() {
        String version = Installation.class.getPackage().getImplementationVersion();
        return version == null ? "(unpackaged)" : version;
    }

    /** The folder of the agent. */
    public static Path libraries() {
        return home().resolve("lib").toAbsolutePath().normalize();
    }

    /** The property regionscope.home, or else the prefix in whose share/java this jar is. */
    private static Path home() {
        String named = System.getProperty("regionscope.home");
        if (named != null) {
            return Path.of(named);
        }
        URL jar = Installation.class.getProtectionDomain().getCodeSource().getLocation();
        return Path.of(URI.create(jar.toString())).resolve("../../..");
    }
}
