package regionscope.install;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import regionscope.support.Command;
import regionscope.support.Scratch;

/** The aarch64 packages, as made on another processor. */
@EnabledIfEnvironmentVariable(named = "REGIONSCOPE_SUBJECT", matches = ".*/aarch64",
        disabledReason = "it is part of ./dev test aarch64")
class CrossPackagesTest {
    private static Path deb;
    private static Path tree;

    @BeforeAll
    static void makePackages() {
        List<String> files = Packages.make("aarch64");
        assertTrue(files.get(0).endsWith("-linux-aarch64.tar.gz"), files::toString);
        deb = Path.of(files.get(1));
        tree = Scratch.folder();
        Command.run("tar", "-xf", files.get(0), "--strip-components=1", "-C", tree).ok();
    }

    @Test
    void bothHoldTheSameAgentForAarch64() throws IOException {
        assertEquals(List.of("AArch64"), Packages.describeLibraries(tree, "readelf", "-h").lines()
                .filter(line -> line.contains("Machine:")).map(line -> line.split(":")[1].strip()).toList());
        assertEquals("arm64", Command.run("dpkg-deb", "--field", deb, "Architecture").ok().strip());
        Path root = Scratch.folder();
        Command.run("dpkg-deb", "--extract", deb, root).ok();
        assertEquals(-1, Files.mismatch(tree.resolve("lib/libregionscope.so"),
                root.resolve("opt/regionscope/lib/libregionscope.so")));
    }

    @Test
    void theAgentCanBeMappedWithPagesOf64KiB() {
        List<String> segments = Packages.describeLibraries(tree, "readelf", "--wide", "--segments").lines()
                .filter(line -> line.strip().startsWith("LOAD")).toList();
        assertTrue(segments.size() > 1);
        segments.forEach(line -> assertTrue(line.endsWith(" 0x10000"), line));
    }

    @Test
    void theyAskForNoNewerGlibcThan217() {
        Packages.oldGlibc("aarch64");
        Packages.assertNeedGlibc217(tree, deb);
    }
}
