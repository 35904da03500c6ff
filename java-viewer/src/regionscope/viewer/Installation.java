package regionscope.viewer;

import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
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

    public static Path agentLibrary() {
        Path library = home().resolve("lib/libregionscope.so").toAbsolutePath().normalize();
        if (!Files.isRegularFile(library)) {
            throw new Failure("the agent " + library + " is missing; install regionscope again");
        }
        return library;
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
