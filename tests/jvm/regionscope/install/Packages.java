package regionscope.install;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import regionscope.support.Build;
import regionscope.support.Child;
import regionscope.support.Command;
import regionscope.support.Scratch;

/** Making the packages, and reading what they ask of a system. */
final class Packages {
    static final String OWN_ARCH = System.getProperty("os.arch").replace("amd64", "x86_64");
    /** The ordinary build, also where the tests run against the one for another processor inside it. */
    private static final Path BUILD = System.getenv("REGIONSCOPE_SUBJECT") == null ? Build.DIR : Build.DIR.getParent();

    private Packages() {
    }

    /** Returns the tarball and the .deb. */
    static List<String> make(String arch) {
        var builder = new ProcessBuilder(Build.SOURCE + "/dev", "package", Scratch.folder().toString());
        builder.environment().put("REGIONSCOPE_ARCHES", arch);
        builder.environment().put("REGIONSCOPE_BUILD", BUILD.toString());
        try (Child child = new Child(builder)) {
            child.patience(Duration.ofMinutes(20));
            return child.finish().ok().lines().toList();
        }
    }

    /** The folder with the libraries of glibc 2.17. Without one the calling test is skipped, or fails in CI. */
    static Path oldGlibc(String arch) {
        String sysroot = Command.run("sed", "-n", "s/^REGIONSCOPE_SYSROOT:PATH=//p",
                BUILD.resolve(arch + "/CMakeCache.txt")).ok().strip();
        String missing = "there is no glibc 2.17 without micromamba";
        assertFalse(sysroot.isEmpty() && System.getenv("CI") != null, missing);
        assumeTrue(!sysroot.isEmpty(), missing);
        return Path.of(sysroot, "lib64");
    }

    /** What a tool prints about all the native libraries of an installed tree. */
    static String describeLibraries(Path tree, String... tool) {
        List<String> command = new ArrayList<>(List.of("find", tree.resolve("lib").toString(), "-type", "f", "-exec"));
        command.addAll(List.of(tool));
        command.addAll(List.of("{}", "+"));
        return Command.run(command).ok();
    }

    static void assertNeedGlibc217(Path tree, Path deb) {
        List<String> versions = Pattern.compile("Name: (\\S+) +Flags").matcher(describeLibraries(tree, "readelf", "-V"))
                .results().map(found -> found.group(1)).toList();
        assertFalse(versions.isEmpty());
        versions.forEach(version -> assertTrue(version.matches("GLIBC_2\\.(\\d|1[0-7])(\\.\\d+)?"), version));
        assertEquals("libc6 (>= 2.17)", Command.run("dpkg-deb", "--field", deb, "Depends").ok().strip());
    }
}
