package regionscope.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * Files that stand in for a JVM's control group, in a mount namespace of its own. Nothing is enforced, but the
 * group's use of memory follows the JVM's.
 */
public final class MadeGroup implements AutoCloseable {
    private final Path folder = Scratch.folder();
    private volatile long pid;
    private volatile boolean closed;

    public Launch around(Launch launch) {
        return launch.flags("-XX:-UseContainerSupport").wrapper(Containers.mounting(
                "(cd " + folder + "; ln -s . cpu; ln -s . memory); mount --bind " + folder + " /sys/fs/cgroup"));
    }

    public void quota(int millisOfHundred) {
        write("cpu.max", millisOfHundred * 1000 + " 100000");
    }

    /** Sets the limit so far above what the JVM has now. Returns once the agent must have seen that. */
    public void leave(Target jvm, long spareBytes) {
        boolean following = pid != 0;
        pid = jvm.pid();
        write("memory.current", used());
        write("memory.max", used() + spareBytes);
        if (!following) {
            new Thread(() -> {
                for (; !closed; Await.sleep(5)) {
                    write("memory.current", used());
                }
            }).start();
        }
        jvm.viewer("attach", "window=60s").ok();
    }

    /** A figure of a process's status, in bytes; 0 once the process is gone. */
    public static long statusBytes(long pid, String field) {
        try {
            return Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
                    .filter(line -> line.startsWith(field + ":"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10).sum();
        } catch (IOException gone) {
            return 0;
        }
    }

    private long used() {
        return statusBytes(pid, "VmRSS");
    }

    private synchronized void write(String name, Object text) {
        try {
            if (!closed) {
                Files.move(Files.writeString(folder.resolve("new"), text + "\n"), folder.resolve(name),
                        StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
    }
}
