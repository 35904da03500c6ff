package regionscope.viewer.jvm;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import regionscope.viewer.Failure;

/** A process, seen through /proc alone: nothing here signals it, or needs its own hsperfdata file. */
public record JvmProcess(long pid) {
    private static final Path PROC = Path.of("/proc");
    private static final int LONGEST_PID = 18;
    private static final String FILE_LIMIT = "Max open files";
    /** For the attach socket, a connection to it, and the agent's two files. */
    private static final int DESCRIPTORS_NEEDED = 4;

    public static boolean isPid(String word) {
        String digits = word.strip();
        for (int i = 0; i < digits.length(); i++) {
            if (digits.charAt(i) < '0' || digits.charAt(i) > '9') {
                return false;
            }
        }
        return !digits.isEmpty();
    }

    /** The living process of that pid. */
    public static JvmProcess of(String word) {
        if (!isPid(word) || word.strip().length() > LONGEST_PID) {
            throw Failure.usage("'" + word + "' is not a pid; 'regionscope list' shows the running JVMs");
        }
        var process = new JvmProcess(Long.parseLong(word.strip()));
        ProcessStatus status = process.status();
        if (!status.alive()) {
            throw new Failure("there is no process " + process.pid + "; 'regionscope list' shows the running JVMs");
        }
        if (!status.group().equals(Long.toString(process.pid))) {
            throw new Failure(process.pid + " is a thread of process " + status.group() + "; give that pid");
        }
        return process;
    }

    /** The JVMs that this user may look into, by rising pid, but for the viewer's own. */
    public static List<JvmProcess> all() {
        List<JvmProcess> jvms = everyProcess();
        jvms.removeIf(process -> process.pid == ProcessHandle.current().pid() || !process.isVisibleJvm());
        jvms.sort(Comparator.comparingLong(JvmProcess::pid));
        return jvms;
    }

    static List<JvmProcess> everyProcess() {
        var processes = new ArrayList<JvmProcess>();
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(PROC)) {
            for (Path folder : folders) {
                String name = folder.getFileName().toString();
                if (isPid(name)) {
                    processes.add(new JvmProcess(Long.parseLong(name)));
                }
            }
        } catch (IOException e) {
            throw Failure.cannot("list " + PROC, e);
        }
        return processes;
    }

    public boolean alive() {
        return status().alive();
    }

    /** By a signal or a native debugger. */
    public boolean suspended() {
        return status().suspended();
    }

    /** When it started, in clock ticks since the machine did; -1 if it is gone. With the pid, this is its identity. */
    long startTicks() {
        return TaskStat.of(file("")).startTicks();
    }

    public boolean hasAgent() {
        try {
            return AgentFiles.in(file("fd")).isPresent();
        } catch (IOException goneOrHidden) {
            return false;
        }
    }

    public Optional<AgentFiles> agent() {
        try {
            return AgentFiles.in(file("fd"));
        } catch (IOException e) {
            if (!alive()) {
                return Optional.empty();
            }
            throw hidden(e);
        }
    }

    public AgentFiles requireAgent() {
        Optional<AgentFiles> agent = agent();
        if (agent.isEmpty()) {
            requireJvm();
            requireSpareDescriptors(maps("/libregionscope") ? "its agent cannot publish" : "no agent can be loaded");
            throw new Failure("JVM " + pid + " does not run the agent; load it with 'regionscope attach " + pid + "'");
        }
        return agent.get();
    }

    void requireSpareDescriptors(String consequence) {
        try (Stream<Path> open = Files.list(file("fd"))) {
            long used = open.count();
            for (String line : Files.readAllLines(file("limits"))) {
                String limit = line.replace(FILE_LIMIT, "").strip().split(" ")[0];
                if (line.startsWith(FILE_LIMIT) && used + DESCRIPTORS_NEEDED > Long.parseLong(limit)) {
                    throw new Failure("JVM " + pid + " has no file descriptor to spare (" + used + " of " + limit
                            + " are open), so " + consequence + "; raise its limit with 'prlimit --pid " + pid
                            + " --nofile=N'");
                }
            }
        } catch (IOException e) {
            if (alive()) {
                throw hidden(e);
            }
        }
    }

    void requireJvm() {
        if (!maps("/libjvm.so")) {
            ProcessStatus status = status();
            throw new Failure("process " + pid
                    + (status.alive() ? " (" + status.name() + ") is not a JVM" : " has ended")
                    + "; 'regionscope list' shows the running JVMs");
        }
    }

    /** Whether it has code from a file with this in its path. */
    boolean maps(String library) {
        return mapped(library).isPresent();
    }

    /** The path, as the process sees it, of a file from which it has code. */
    Optional<String> mapped(String library) {
        try (BufferedReader maps = Files.newBufferedReader(file("maps"), StandardCharsets.ISO_8859_1)) {
            for (String line = maps.readLine(); line != null; line = maps.readLine()) {
                // An emulator maps no foreign code as executable, but the library's variables are there.
                if (line.contains(library) && (line.contains(" r-xp ") || line.contains(" rw-p "))) {
                    return Optional.of(line.substring(line.indexOf('/')));
                }
            }
        } catch (IOException e) {
            if (alive()) {
                throw hidden(e);
            }
        }
        return Optional.empty();
    }

    /** The strings of cmdline or environ; none if they cannot be read. */
    List<String> strings(String name) {
        try {
            return List.of(new String(Files.readAllBytes(file(name)), StandardCharsets.UTF_8).split("\0"));
        } catch (IOException goneOrHidden) {
            return List.of();
        }
    }

    /** The way from here to what the process knows by this absolute path. */
    Path inside(String path) {
        return Path.of(file("root") + path);
    }

    Path file(String name) {
        return PROC.resolve(Long.toString(pid)).resolve(name);
    }

    ProcessStatus status() {
        return ProcessStatus.of(file(""));
    }

    private boolean isVisibleJvm() {
        try {
            return maps("/libjvm.so");
        } catch (Failure hidden) {
            return false;
        }
    }

    private Failure hidden(IOException cause) {
        return cause instanceof AccessDeniedException
                ? new Failure("permission to look into process " + pid + " is denied; run as its user, or as root")
                : Failure.cannot("look into process " + pid, cause);
    }
}
