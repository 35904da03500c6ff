package regionscope.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where the things under test are. */
public final class Build {
    public static final Path DIR = Path.of(System.getenv("REGIONSCOPE_BUILD"));
    public static final Path SOURCE = Path.of(System.getenv("REGIONSCOPE_SOURCE"));
    public static final Path AGENT = DIR.resolve("lib/libregionscope.so");
    public static final Path LAUNCHER = DIR.resolve("bin/regionscope");
    /** Holds libNAME.so for each tests/jvm/native/NAME.c. */
    public static final Path NATIVE = DIR.resolve("tests/native");

    /** Whether the JVMs under test run in an emulator. */
    public static final boolean EMULATED = System.getenv("REGIONSCOPE_SUBJECT") != null;

    private Build() {
    }

    public static Path library(String name) {
        return NATIVE.resolve("lib" + name + ".so");
    }

    /** The executable built from tests/jvm/tools/NAME.c. */
    public static Path tool(String name) {
        return DIR.resolve("tests/tools/" + name);
    }

    /** The target programs and their libraries. */
    public static String programClassPath() {
        try {
            return Files.readString(DIR.resolve("tests/programs.classpath")).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
