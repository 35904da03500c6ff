package regionscope.install;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Command;
import regionscope.support.Jdk;
import regionscope.support.Launch;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The tarball and the .deb, unpacked far from the checkout. */
class InstallTest {
    private static final boolean HAS_ZYDIS = "x86_64".equals(Packages.OWN_ARCH);

    private static Path deb;
    private static Path tree;

    @BeforeAll
    static void makePackages() throws IOException {
        List<String> files = Packages.make(Packages.OWN_ARCH);
        deb = Path.of(files.get(1));
        tree = Files.createDirectory(Scratch.folder().resolve("moved to here"));
        Command.run("tar", "-xf", files.get(0), "--strip-components=1", "-C", tree).ok();
    }

    @Test
    void theTarballDoesTheMainJobFromItsOwnFiles() throws IOException {
        try (Target target = database().flags("-agentpath:" + tree.resolve("lib/libregionscope.so")).start()) {
            assertMainJob(target, tree.resolve("bin/regionscope"), tree);
        }
    }

    @Test
    void thePackagesAskForNoNewerGlibcThan217() {
        Packages.oldGlibc(Packages.OWN_ARCH);
        Packages.assertNeedGlibc217(tree, deb);
    }

    @Test
    void theTarballDoesTheMainJobOnGlibc217() throws IOException {
        Path libraries = Packages.oldGlibc(Packages.OWN_ARCH).toRealPath();
        // The JDK 11 from conda-forge runs there too, which Debian's does not.
        Vm vm = new Vm(11, Collector.G1);
        assumeTrue(Files.isDirectory(Jdk.home(vm.jdk()).resolve("../../conda-meta")), "JDK 11 is not conda-forge's");
        try (Target target = MainJobTest.launch(vm, tree.resolve("lib/libregionscope.so"))
                .wrapper(libraries.resolve("ld-2.17.so"), "--inhibit-cache", "--library-path", libraries).start()) {
            Await.until("the JVM to start", () -> target.stdout().contains("ready") || !target.process().isAlive());
            List<String> glibc = Files.readAllLines(Path.of("/proc/" + target.pid() + "/maps")).stream()
                    .filter(line -> line.matches(".*/(ld|libc|libm|libdl|librt|libpthread)[-.][^/]*")).toList();
            assertFalse(glibc.isEmpty(), target::toString);
            glibc.forEach(line -> assertTrue(line.endsWith("-2.17.so"), line));
            MainJobTest.check(target);
        }
    }

    @Test
    void theDebAttachesItsOwnAgentThroughItsLink() throws IOException {
        Path root = Scratch.folder();
        Command.run("dpkg-deb", "--extract", deb, root).ok();
        Path launcher = root.resolve("usr/bin/regionscope");
        try (Target target = database().start()) {
            target.expect("ready");
            Command.run(launcher, "attach", target.pid()).ok();
            assertMainJob(target, launcher, root.resolve("opt/regionscope"));
        }
    }

    @Test
    void theAgentExportsOnlyItsEntryPoints() {
        Set<String> exported = Command.run("nm", "--dynamic", "--defined-only", "--just-symbols",
                tree.resolve("lib/libregionscope.so")).ok().lines().collect(Collectors.toSet());
        assertEquals(Set.of("Agent_OnLoad", "Agent_OnAttach", "Java_regionscope_api_Bridge_link"), exported);
    }

    @Test
    void theAgentNeedsOnlyGlibc() {
        List<String> needed = Packages.describeLibraries(tree, "objdump", "-p").lines().map(String::strip)
                .filter(line -> line.matches("(NEEDED|RPATH|RUNPATH).*")).toList();
        assertFalse(needed.isEmpty());
        needed.forEach(line -> assertTrue(line.matches("NEEDED +(lib(c|m|dl|rt|pthread)|ld-linux.*)\\.so.*"), line));
    }

    @Test
    void everyPartHasTheVersionOfTheChangelogsLastRelease() throws IOException {
        String version = Files.readAllLines(tree.resolve("share/doc/regionscope/CHANGELOG.md")).stream()
                .filter(line -> line.matches("## \\d.*")).findFirst().orElseThrow().substring("## ".length());
        assertEquals(version, Command.run("dpkg-deb", "--field", deb, "Version").ok().strip());
        assertEquals("regionscope " + version, Command.run(tree.resolve("bin/regionscope"), "--version").ok().strip());
        try (var api = new JarFile(tree.resolve("share/java/regionscope-api.jar").toFile())) {
            assertEquals(version, api.getManifest().getMainAttributes().getValue("Implementation-Version"));
        }
        try (Target target = database().flags("-agentpath:" + tree.resolve("lib/libregionscope.so")).start()) {
            target.awaitStatus("the agent to be of version " + version,
                    status -> version.equals(status.getAsJsonObject("agent").get("version").getAsString()));
        }
    }

    @Test
    void bashCompletesACommand() {
        String script = """
                source "$1"
                COMP_WORDS=(regionscope adv) COMP_CWORD=1 COMP_LINE='regionscope adv'
                $(complete -p regionscope | sed -E 's/.*-F ([^ ]+).*/\\1/')
                echo "${COMPREPLY[@]}"
                """;
        assertEquals("advise", Command.run("bash", "-c", script, "bash",
                tree.resolve("share/bash-completion/completions/regionscope")).ok().strip());
    }

    @Test
    void everyBundledLibraryHasItsLicence() throws IOException {
        Path docs = tree.resolve("share/doc/regionscope");
        String notice = Files.readString(docs.resolve("NOTICE")).toLowerCase();
        List<String> bundled = List.of("zydis", "libffi", "picocli", "gson", "uplot");
        for (String library : bundled.subList(HAS_ZYDIS ? 0 : 1, bundled.size())) {
            assertTrue(notice.contains(library), library);
            assertTrue(Files.readString(docs.resolve("licenses/" + library + ".txt")).contains("Copyright"), library);
        }
    }

    private static Launch database() {
        return Launch.of(Vm.DEFAULT, "Staged", "H2Work", 500, "forever");
    }

    private static void assertMainJob(Target target, Path launcher, Path prefix) throws IOException {
        target.send("go");
        target.awaitStatus("a sample with a heap address",
                status -> status.getAsJsonObject("sampling").get("heap_samples").getAsLong() > 0);
        JsonObject scan = Command.run(launcher, "scan", target.pid(), "--max-pause", "60s", "--json").json();
        assertTrue(scan.getAsJsonObject("heap").get("live_bytes").getAsLong() > 0);
        assertFalse(scan.getAsJsonArray("references").isEmpty());
        assertFalse(scan.getAsJsonArray("advice").isEmpty());

        List<String> ours = Files.readAllLines(Path.of("/proc/" + target.pid() + "/maps")).stream()
                .filter(line -> line.matches(".*/lib(regionscope|Zydis)\\.so.*")).toList();
        assertEquals(HAS_ZYDIS, ours.stream().anyMatch(line -> line.contains("Zydis")), ours::toString);
        ours.forEach(line -> assertTrue(line.contains(prefix + "/lib/"), line));

        Path report = target.folder().resolve("report.html");
        Command.run(launcher, "report", target.pid(), "-o", report).ok();
        assertTrue(Files.readString(report).contains("uPlot"));
    }
}
