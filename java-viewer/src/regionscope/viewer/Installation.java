package regionscope.viewer;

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
        String home = System.getProperty("regionscope.home");
        if (home == null) {
            throw new Failure("the property regionscope.home is not set; start the viewer through bin/regionscope");
        }
        Path library = Path.of(home, "lib", "libregionscope.so").toAbsolutePath().normalize();
        if (!Files.isRegularFile(library)) {
            throw new Failure("the agent " + library + " is missing; install regionscope again");
        }
        return library;
    }
}
