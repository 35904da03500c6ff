package regionscope.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;

/** Wrappers that put a JVM in namespaces of its own. They need root, and skip the test without it. */
public final class Containers {
    private static final boolean POSSIBLE = Command.run("unshare", "--mount", "--pid", "--fork", "true").status() == 0;

    private Containers() {
    }

    /** Runs shell commands in a new mount namespace, then the JVM under the same pid. */
    public static Object[] mounting(String commands) {
        assumeTrue(POSSIBLE, "namespaces need root");
        return new Object[] {"unshare", "--mount", "sh", "-ec", commands + "; exec \"$@\"", "sh"};
    }

    public static Object[] withSharedMemoryIn(Path folder) {
        return mounting("mount --bind " + folder + " /dev/shm");
    }

    public static Object[] asPidOne() {
        assumeTrue(POSSIBLE, "namespaces need root");
        return new Object[] {"unshare", "--pid", "--fork", "--mount-proc"};
    }

    public static Object[] asUser(int uid) {
        assumeTrue(POSSIBLE, "changing user needs root");
        return new Object[] {"setpriv", "--reuid", uid, "--regid", uid, "--clear-groups"};
    }

    /** The pid, as the test sees it, of a JVM that was started as pid 1. */
    public static long outerPid(Target target) {
        return target.process().children().findFirst().orElseThrow().pid();
    }
}
