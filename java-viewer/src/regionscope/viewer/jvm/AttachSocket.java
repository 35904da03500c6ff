package regionscope.viewer.jvm;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import regionscope.viewer.Deadline;
import regionscope.viewer.Failure;

/**
 * HotSpot's attach socket. The JDK's own client is missing from a JRE, misses a JVM with a private /tmp, misreads
 * the answers of JDK 8, and on 17 sends its SIGQUIT to a process that would die of it.
 */
final class AttachSocket {
    /** HotSpot drops a request with a longer argument. */
    static final int LONGEST_ARGUMENT = 1024;

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    /** In a JVM that does little but collect, each step of the load waits for a collection. */
    private static final Duration LOAD_PATIENCE = Duration.ofMinutes(2);
    /** A JVM that has only just started sets up its signals within this time. */
    private static final Duration START_UP = Duration.ofSeconds(3);
    private static final int LONGEST_ANSWER = 1 << 14;

    private final JvmProcess process;
    private final String name;
    private final String innerPid;
    private final Path socket;

    AttachSocket(JvmProcess process) {
        this.process = process;
        name = "JVM " + process.pid();
        innerPid = process.status().innerPid();
        socket = process.inside("/tmp/.java_pid" + innerPid);
    }

    /** Has the JVM open its socket, unless it has. That takes a signal, which is sent only if it is harmless. */
    void open() throws IOException {
        if (process.status().suspended()) {
            throw new Failure(name + " is suspended; resume it first");
        }
        var startUp = new Deadline(START_UP);
        while (!listening()) {
            if (Launch.of(process).disablesAttach()) {
                throw refusal("runs with -XX:+DisableAttachMechanism");
            }
            if (process.status().catchesQuit() && !Launch.of(process).reducesSignals()) {
                summon();
            } else if (!startUp.nap()) {
                throw refusal("has no attach socket and does not catch SIGQUIT (is it run with -Xrs?), so asking"
                        + " for one would kill it");
            }
        }
    }

    /** Returns the lines of the answer. */
    List<String> load(String library, String options) throws IOException {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            channel.write(StandardCharsets.UTF_8.encode(String.join("\0", "1", "load", library, "true", options, "")));
            channel.configureBlocking(false);
            var answer = ByteBuffer.allocate(LONGEST_ANSWER);
            var deadline = new Deadline(LOAD_PATIENCE);
            var stillness = new Stillness(process);
            while (answer.hasRemaining() && channel.read(answer) >= 0) {
                if (stillness.lasts()) {
                    throw stillness.failure();
                }
                if (!deadline.nap()) {
                    throw new Failure(name + " did not answer within " + LOAD_PATIENCE.toSeconds() + " s; it may"
                            + " still load the agent, which 'regionscope list' will show");
                }
            }
            return StandardCharsets.UTF_8.decode(answer.flip()).toString().lines().toList();
        }
    }

    private boolean listening() throws IOException {
        if (!Files.exists(socket, LinkOption.NOFOLLOW_LINKS)) {
            return false;
        }
        if (Files.isSymbolicLink(socket)
                || (int) Files.getAttribute(socket, "unix:uid") != process.status().effectiveUid()) {
            throw new Failure(socket + " is not the attach socket of " + name + "; remove it");
        }
        return true;
    }

    private void summon() throws IOException {
        Path marker = process.inside("/tmp/.attach_pid" + innerPid);
        Files.deleteIfExists(marker);
        Handover.giveTo(process, Files.createFile(marker));
        try {
            // Java can send no signal but SIGTERM and SIGKILL, and only the shell is sure to have a kill.
            new ProcessBuilder("/bin/sh", "-c", "kill -s QUIT " + process.pid()).start().onExit().join();
            var deadline = new Deadline(PATIENCE);
            var stillness = new Stillness(process);
            while (!listening()) {
                if (!process.alive() || !deadline.nap() || stillness.lasts()) {
                    throw refusal("did not open its attach socket, /tmp/.java_pid" + innerPid + ": that was deleted,"
                            + " or its threads are suspended, as by a debugger");
                }
            }
        } finally {
            Files.deleteIfExists(marker);
        }
    }

    private Failure refusal(String why) {
        return new Failure(name + " " + why + "; start it with -agentpath instead");
    }
}
