package regionscope.counters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.Residents.assertOneLine;
import static regionscope.support.Residents.assertScans;
import static regionscope.support.Residents.list;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Command;
import regionscope.support.Containers;
import regionscope.support.Launch;
import regionscope.support.Residents;
import regionscope.support.Result;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** The counter file among containers, other users, cleaners and full disks. */
class LiveFileTest {
    private static final int NAMELESS_UID = 54_321;

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+PerfDisableSharedMem", "-XX:-UsePerfData"})
    void everythingWorksWithoutTheJvmsOwnCounters(String flag) {
        try (Target target = Residents.publishing(Residents.on(Vm.DEFAULT).flags(flag).agent())) {
            assertScans(target.pid());
            assertTrue(Residents.at(target.json("status"), "features.mirror.reason").getAsString().contains(flag));
            assertTrue(Viewer.run("list").ok().lines().anyMatch(line -> line.matches(" *" + target.pid() + " .*")));
            assertEquals(new Result(0, Residents.READY, ""), target.finish());
        }
    }

    @Test
    void twoJvmsThatAreBothPidOneShareTheFolder() throws IOException {
        Path shared = Scratch.folder();
        // Their own hsperfdata files would clash, which is the JVM's affair.
        Launch launch = Residents.on(Vm.DEFAULT).flags("-XX:+PerfDisableSharedMem").agent()
                .wrapper(Containers.withSharedMemoryIn(shared)).wrapper(Containers.asPidOne());
        try (Target first = Residents.ready(launch); Target second = Residents.ready(launch)) {
            for (Target target : List.of(first, second)) {
                Await.until("counters", () -> Viewer.run("status", Containers.outerPid(target)).status() == 0);
                assertScans(Containers.outerPid(target));
            }
            List<Path> files = list(shared.resolve("regionscope-0"));
            assertEquals(4, files.stream().filter(file -> file.getFileName().toString().startsWith("1-")).count());
            assertEquals(new Result(0, Residents.READY, ""), first.finish());
            assertScans(Containers.outerPid(second));
            assertEquals(new Result(0, Residents.READY, ""), second.finish());
            assertEquals(List.of(), list(shared.resolve("regionscope-0")));
        }
    }

    @Test
    void theNextAgentRemovesTheFilesOfDeadJvmsOnly() throws IOException {
        try (Target living = Residents.publishing(Residents.on(Vm.DEFAULT).agent());
                Target killed = Residents.publishing(Residents.on(Vm.DEFAULT).agent())) {
            List<Path> left = List.of(Residents.liveFile(killed.pid(), ".counters"),
                    Residents.liveFile(killed.pid(), ".control"));
            killed.kill();
            Residents.on(Vm.DEFAULT).agent().run().ok();
            left.forEach(file -> assertFalse(Files.exists(file), file::toString));
            assertEquals("tmpfs", Files.getFileStore(Residents.liveFile(living.pid(), ".counters")).type());
        }
    }

    @Test
    void aTruncatedOrDeletedFileIsStillRead() throws IOException {
        try (Target target = Residents.publishing(Residents.on(Vm.DEFAULT).agent("interval=1ms"))) {
            Path counters = Residents.liveFile(target.pid(), ".counters");
            Path control = Residents.liveFile(target.pid(), ".control");
            Files.write(counters, new byte[0]);
            target.awaitStatus("the file to be written again", status -> true);
            Files.delete(counters);
            Files.delete(control);
            assertScans(target.pid());
            assertEquals(new Result(0, Residents.READY, ""), target.finish());
        }
    }

    @Test
    void aUserWithoutANameIsServedAndNoOtherUserCanRead() throws IOException {
        Path home = Scratch.folder();
        Command.run("cp", "-r", Build.AGENT.getParent() + "/.", Build.DIR.resolve("tests/programs.jar"), home).ok();
        Command.run("chmod", "-R", "a+rwX", home).ok();
        Launch launch = Residents.on(Vm.DEFAULT).flags("-cp", home + "/programs.jar")
                .flags("-agentpath:" + home + "/libregionscope.so=file=" + home + "/kept")
                .wrapper(Containers.mounting("mount -t tmpfs none /dev/shm; umask 0"))
                .wrapper(Containers.asUser(NAMELESS_UID));
        try (Target target = Residents.publishing(launch)) {
            assertScans(target.pid());
            Path inside = Path.of("/proc/" + target.pid() + "/root/dev/shm/regionscope-" + NAMELESS_UID);
            assertEquals("rwx------", mode(inside));
            for (Path file : List.of(list(inside).get(0), list(inside).get(1), home.resolve("kept"))) {
                assertEquals("rw-------", mode(file));
                assertEquals(0, readAs(NAMELESS_UID, file));
                assertNotEquals(0, readAs(NAMELESS_UID + 1, file));
            }
            assertEquals(new Result(0, Residents.READY, ""), target.finish());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', value = {
        "mount -o remount,ro /dev/shm | Read-only file system",
        "fallocate -l 1m /dev/shm/ballast | No space left on device",
        "ln -s $PWD /dev/shm/regionscope-0; chown -h 54321 /dev/shm/regionscope-0 | it is a symbolic link",
        "mkdir /dev/shm/regionscope-0; chown 54321 /dev/shm/regionscope-0 | it belongs to another user",
        "mkdir -m 777 /dev/shm/regionscope-0 | other users can write to it"})
    void anUnusableFolderCostsOneLineAndNoFunction(String preparation, String cause) throws IOException {
        Launch launch = Residents.on(Vm.DEFAULT).agent()
                .wrapper(Containers.mounting("mount -t tmpfs -o size=1m none /dev/shm; " + preparation));
        try (Target target = Residents.publishing(launch)) {
            assertScans(target.pid());
            assertEquals(List.of(), list(target.folder()));
            Result result = target.finish();
            assertEquals(Residents.READY, result.ok());
            assertOneLine(result.err(), "regionscope: cannot use /dev/shm/regionscope-0: " + cause);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 200})
    void aFolderThatFillsUpLaterIsLeft(int threads) {
        Launch launch = Residents.on(Vm.DEFAULT).agent("scan=off")
                .wrapper(Containers.mounting("mount -t tmpfs -o size=1m none /dev/shm"));
        try (Target target = Residents.publishing(launch)) {
            // With many threads their table outgrows its place in the file. With none, only a request needs room.
            Command.run("dd", "if=/dev/zero", "of=/proc/" + target.pid() + "/root/dev/shm/ballast", "bs=4k");
            target.ask("threads " + threads);
            Await.until("the message", () -> target.stderr().contains("No space left on device"));
            target.awaitStatus("the threads", status -> status.getAsJsonArray("threads").size() > threads);
            assertScans(target.pid());
        }
    }

    /** The mirror for this heap would take 1 MB. The program moves, since the build may be in /tmp. */
    @ParameterizedTest
    @CsvSource({"size=256k, true", "ro, false"})
    void aTightTempFolderLeavesTheJvmItsOwnCounters(String options, boolean shared) throws IOException {
        Launch launch = Residents.on(Vm.DEFAULT)
                .flags("-Xmx2g", "-cp", "/dev/shm/programs.jar", "-agentpath:/dev/shm/libregionscope.so")
                .wrapper(Containers.mounting("mount -t tmpfs none /dev/shm; cd /dev/shm; cp -r '"
                        + Build.AGENT.getParent() + "/.' '" + Build.DIR + "/tests/programs.jar' .; "
                        + "mount -t tmpfs -o " + options + " none /tmp"));
        try (Target target = Residents.publishing(launch)) {
            assertScans(target.pid());
            Path own = Path.of("/proc/" + target.pid() + "/root/tmp/hsperfdata_root/" + target.pid());
            assertEquals(shared, Files.exists(own));
            assertEquals(new Result(0, Residents.READY, ""), target.finish());
        }
    }

    @Test
    void aLimitOnTheSizeOfFilesCostsOnlyOurs() {
        Launch launch = Residents.on(Vm.DEFAULT).flags("-Xmx2g").agent()
                .wrapper("sh", "-c", "ulimit -f 200; exec \"$@\"", "sh");
        try (Target target = Residents.ready(launch)) {
            Await.until("the message", () -> target.stderr().contains("cannot publish the counters: File too large"));
            assertTrue(target.jstat("-gc", "local://" + target.pid()).contains("YGC"));
            assertEquals(Residents.READY, target.finish().ok());
        }
    }

    @Test
    void whatAJvmWithClosedStreamsPrintsStaysOutOfTheFiles() throws IOException {
        Launch launch = Residents.on(Vm.DEFAULT).agent().wrapper("sh", "-c", "exec \"$@\" >&- 2>&-", "sh");
        try (Target target = launch.start()) {
            target.awaitStatus("counters", status -> true);
            for (int fd = 1; fd <= 2; fd++) {
                Path link = Path.of("/proc/" + target.pid() + "/fd/" + fd);
                assertFalse(Files.exists(link) && Files.readSymbolicLink(link).startsWith("/dev/shm"));
            }
        }
    }

    @Test
    void toolsThatInheritTheAgentBehaveAsWithoutIt() throws IOException {
        Path shared = Scratch.folder();
        Path source = Files.writeString(Scratch.folder().resolve("Broken.java"), "class Broken { int }");
        List<List<Object>> tools = List.of(List.of(Vm.DEFAULT.tool("javac"), source),
                List.of(Vm.DEFAULT.tool("jcmd"), "-h"), List.of(Vm.DEFAULT.tool("keytool"), "-help"),
                List.of(Build.LAUNCHER, "status", source));
        for (List<Object> tool : tools) {
            assertEquals(inheriting("-Dagent=none", shared, tool),
                    inheriting("-agentpath:" + Build.AGENT, shared, tool));
            assertEquals(List.of(), list(shared.resolve("regionscope-0")));
        }
    }

    /** Leaves out the line in which the JVM itself repeats the variable. */
    private static Result inheriting(String option, Path shared, List<Object> tool) {
        List<Object> words = new ArrayList<>(List.of(Containers.withSharedMemoryIn(shared)));
        words.addAll(List.of("env", "JAVA_TOOL_OPTIONS=" + option));
        words.addAll(tool);
        Result result = Command.run(words.toArray());
        return new Result(result.status(), result.out(), result.err().replace(option, ""));
    }

    private static int readAs(int uid, Path file) {
        List<Object> words = new ArrayList<>(List.of(Containers.asUser(uid)));
        words.addAll(List.of("cksum", file));
        return Command.run(words.toArray()).status();
    }

    private static String mode(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
