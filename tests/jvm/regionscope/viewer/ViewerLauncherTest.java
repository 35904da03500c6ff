package regionscope.viewer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.ViewerChecks.lacks;
import static regionscope.support.ViewerChecks.refused;
import static regionscope.support.ViewerChecks.shows;
import static regionscope.support.ViewerChecks.subject;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import regionscope.support.Build;
import regionscope.support.Child;
import regionscope.support.Command;
import regionscope.support.Jdk;
import regionscope.support.MadeCounters;
import regionscope.support.Result;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.ViewerChecks;
import regionscope.support.Vm;
import regionscope.viewer.command.Commands;

/** bin/regionscope and the command line. */
class ViewerLauncherTest {
    private final Path file = new MadeCounters().region('O', 1, 1, 0).withTables().write();

    @Test
    void wrongCallsGetOneLineAndStatus2() {
        refused(Viewer.run(), 2, "command is missing");
        refused(Viewer.run("stats", 1), 2, "no command 'stats'", "status");
        refused(Viewer.run("status"), 2, "TARGET", "regionscope status --help");
        refused(Viewer.run("status", file, "--colour"), 2, "--colour");
        refused(Viewer.run("status", " "), 2, "empty");
        refused(Viewer.run("attach", "java"), 2, "'java' is not a pid");
        refused(Viewer.run("attach", "9".repeat(30)), 2, "not a pid");
        refused(Viewer.run("scan", file), 2, "only a running JVM", "--last");
        refused(Viewer.run("scan", 1, "--max-pause", "5"), 2, "'5' is not a time", "500ms");
        refused(Viewer.run("hot", file, "--top", "0"), 2, "--top");
        refused(Viewer.run("export", file, "--format", "xml"), 2, "csv or shenandoah-log");
        refused(Viewer.run("record", file), 2, "--output");
        refused(Viewer.launch("top", file), 1, "needs a terminal");
    }

    @Test
    void timesAreTakenAsPeopleTypeThem() {
        for (String time : List.of("90s", "1.5m", "1m30s", "1 min 30 secs", " 90 Seconds ", "90000MS", ".025hr")) {
            assertEquals(Duration.ofSeconds(90), Commands.parser("top").parseArgs("top", "1", "--interval", time)
                    .subcommand().matchedOptionValue("--interval", null), time);
        }
        for (String time : List.of("", "1,5s", "1m30", "-1s", "5 weeks", "s", "1e3s")) {
            refused(Viewer.run("top", file, "--interval=" + time), 2, "is not a time");
        }
    }

    @Test
    void anOutputThatCannotBeMadeIsRefusedBeforeTheWait() {
        for (String command : List.of("record", "report")) {
            refused(Viewer.run(command, file, "-d", "1h", "-o", file.resolveSibling("none/out")), 1, "no folder");
            refused(Viewer.run(command, file, "-d", "1h", "-o", file.getParent()), 1, "is a folder");
        }
        refused(Viewer.run("report", RecordingTest.SAMPLE, "-d", "1s", "-o", file.resolveSibling("out")), 2, "whole");
        shows(Viewer.run("export", file, "--format", "csv", "-o", "-").ok(), "timestamp_ms,");
    }

    @Test
    void everyCommandHasHelp() {
        String help = Viewer.run("--help").ok();
        for (String command : List.of("list", "attach", "status", "top", "scan", "hot", "advise", "serve", "record",
                "report", "export", "completion", "holders", "allocations", "why")) {
            shows(help, " " + command + " ");
            shows(Viewer.run(command, "--help").ok(), "Usage: regionscope " + command);
        }
        shows(Viewer.run("STATUS", "file:" + file).ok(), "JVM 4711");
    }

    @Test
    void worksMovedThroughALinkWithAnOldJavaHomeAndForeignOptions() throws IOException {
        Path moved = Files.createDirectory(Scratch.folder().resolve("with space"));
        Command.run("cp", "-r", Build.DIR.resolve("bin"), Build.DIR.resolve("share"), moved).ok();
        Path link = Files.createSymbolicLink(Scratch.folder().resolve("rs"), moved.resolve("bin/regionscope"));
        Path accented = Files.copy(file, moved.resolve("plain"));
        ProcessBuilder builder = new ProcessBuilder("sh", "-c",
                "name=$1$(printf '\\303\\251') && mv \"$1\" \"$name\" && exec \"$0\" status \"$name\"", link.toString(),
                accented.toString());
        builder.environment().putAll(Map.of("JAVA_HOME", Jdk.home(8).toString(), "LC_ALL", "C",
                "PATH", Jdk.home(8).resolve("bin") + ":/usr/bin:/bin", "_JAVA_OPTIONS", "-Xmx1k",
                "JAVA_TOOL_OPTIONS", "-XX:+UseG1GC -agentpath:/missing.so", "XDG_CACHE_HOME", "/proc/none"));
        Result result = Command.run(builder);
        shows(result.ok(), "JVM 4711", "café");
        assertEquals("", result.err());
        ViewerChecks.obeysNothing(result.out());
        Command.run("rm", "-r", moved).ok();
    }

    /** Version managers put a script on the PATH, with no JDK around it. */
    @Test
    void usesAJavaThatIsOnlyAScript() throws IOException {
        Path bin = Files.createDirectory(Scratch.folder().resolve("bin"));
        Files.writeString(bin.resolve("java"), "#!/bin/sh\n[ \"$1\" = -version ] || echo through the script >&2\n"
                + "exec " + Jdk.tool(25, "java") + " \"$@\"\n").toFile().setExecutable(true);
        Result result = Command.run("env", "-u", "JAVA_HOME", "PATH=" + bin + ":/usr/bin:/bin", Build.LAUNCHER,
                "status", file);
        shows(result.ok(), "JVM 4711");
        assertEquals("through the script\n", result.err());
    }

    @Test
    void runtimeWithoutTheWebServerIsPassedOverOnlyForServe() throws IOException {
        Path home = Scratch.folder();
        Files.writeString(home.resolve("release"), "JAVA_VERSION=\"17.0.1\"\nMODULES=\"java.base\"\n");
        Files.writeString(Files.createDirectory(home.resolve("bin")).resolve("java"), "#!/bin/sh\necho trimmed >&2\n"
                + "exec " + Jdk.tool(17, "java") + " --limit-modules java.base \"$@\"\n").toFile().setExecutable(true);
        Path report = home.resolve("report.html");
        for (String words : List.of("--help", "status " + file, "report " + file + " -o " + report)) {
            Result result = Command.run("sh", "-c", "JAVA_HOME=$1 \"$0\" " + words, Build.LAUNCHER, home);
            result.ok();
            assertEquals("trimmed\n", result.err());
        }
        try (Child server = new Child(new ProcessBuilder("env", "JAVA_HOME=" + home, Build.LAUNCHER.toString(),
                "serve", file.toString()))) {
            server.expect("http://127.0.0.1:");
            lacks(server.stderr(), "trimmed");
        }
    }

    @Test
    void fullOutputIsAFailure() {
        refused(Command.run("sh", "-c", "exec \"$0\" status \"$1\" >/dev/full", Build.LAUNCHER, file), 1,
                "cannot write");
    }

    @Test
    void bashCompletesCommandsOptionsChoicesAndPids() throws IOException {
        Path script = Files.writeString(Scratch.folder().resolve("completion"), Viewer.run("completion").ok());
        assertEquals(List.of("status"), complete(script, "st"));
        assertEquals(List.of("--policies"), complete(script, "advise 1 --p"));
        assertEquals(List.of("shenandoah-log"), complete(script, "export --format s"));
        try (Target target = subject(subject(Vm.DEFAULT))) {
            assertTrue(complete(script, "attach ''").contains("" + target.pid()));
        }
    }

    private static List<String> complete(Path script, String words) {
        return Command.run("bash", "-c", "source \"$0\"; COMP_WORDS=(regionscope " + words
                + "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _regionscope \"$1\"; printf '%s\\n' \"${COMPREPLY[@]}\"",
                script, Build.LAUNCHER).ok().lines().toList();
    }
}
