package regionscope.viewer.jvm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import regionscope.viewer.frame.Node;

/**
 * Which process wrote a counter file. A pid alone does not say: it is used again, and means another process in each
 * container and on each machine. Files of release 0.1.0 have nothing but the pid.
 */
public record Identity(long pid, Long startTicks, String bootId, String pidNamespace) {
    /** The kernel gives this number to the namespace that sees every process. */
    private static final String OUTERMOST = "pid:[4026531836]";

    public static Identity of(Node jvm) {
        return new Identity(jvm.get("pid").orZero(), jvm.get("start_ticks").whole(), jvm.get("boot_id").text(),
                jvm.get("pid_namespace").text());
    }

    /** The living process, under the pid that it has here. */
    public Optional<JvmProcess> find() {
        if (!ofThisBoot()) {
            return Optional.empty();
        }
        if (is(new JvmProcess(pid))) {
            return Optional.of(new JvmProcess(pid));
        }
        return JvmProcess.everyProcess().stream().filter(this::is).findAny();
    }

    /** Whether {@link #find} cannot miss it while it lives. */
    public boolean inSight() {
        try {
            String own = Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString();
            // Where /proc hides other users' processes, it hides the first one too.
            return ofThisBoot() && (own.equals(pidNamespace) || OUTERMOST.equals(own)) && new JvmProcess(1).alive();
        } catch (IOException hidden) {
            return false;
        }
    }

    public boolean is(JvmProcess process) {
        return process.startTicks() == startTicks && process.alive()
                && process.status().innerPid().equals(Long.toString(pid));
    }

    private boolean ofThisBoot() {
        try {
            return startTicks != null
                    && Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip().equals(bootId);
        } catch (IOException hidden) {
            return false;
        }
    }
}
