package regionscope.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.fail;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A process that a test started and talks to in lines. Closing it ends it and its descendants. */
public class Child implements AutoCloseable {
    private static final Set<Child> RUNNING = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(child -> child.signal(true))));
    }

    private final List<String> command;
    private final Process process;
    private final Output out;
    private final Output err;
    private Duration patience = Await.DEADLINE;

    public Child(ProcessBuilder builder) {
        command = List.copyOf(builder.command());
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        RUNNING.add(this);
        out = new Output(process.getInputStream());
        err = new Output(process.getErrorStream());
    }

    public long pid() {
        return process.pid();
    }

    public Process process() {
        return process;
    }

    /** Sets how long each later wait may take. */
    public void patience(Duration limit) {
        patience = limit;
    }

    /** All that it has printed so far, read or not. */
    public String stdout() {
        return out.text();
    }

    public String stderr() {
        return err.text();
    }

    public void send(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            fail("cannot send '" + line + "' to " + this, e);
        }
    }

    public String readLine() {
        String line = out.nextLine(patience);
        return line != null ? line : fail("no further line came from " + this);
    }

    /** Skips to the next line that starts with the prefix, and returns the rest of that line, trimmed. */
    public String expect(String prefix) {
        String line = readLine();
        while (!line.startsWith(prefix)) {
            line = readLine();
        }
        return line.substring(prefix.length()).strip();
    }

    /** Sends a line and returns the next one. */
    public String ask(String line) {
        send(line);
        return readLine();
    }

    /** Closes its standard input and waits for it to end by itself. */
    public Result finish() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            // It has already gone; its status tells the rest.
        }
        return waitFor();
    }

    /** Sends SIGTERM and waits. */
    public Result terminate() {
        signal(false);
        return waitFor();
    }

    /** Sends SIGKILL and waits. */
    public Result kill() {
        signal(true);
        return waitFor();
    }

    /** Stops it with SIGSTOP, as a debugger or a container's freezer would, until it is thawed. */
    public void freeze() {
        Command.run("sh", "-c", "kill -STOP " + pid()).ok();
    }

    public void thaw() {
        Command.run("sh", "-c", "kill -CONT " + pid()).ok();
    }

    /** Waits for its end, and fails if it hangs. */
    public Result waitFor() {
        if (!Await.uninterrupted(() -> process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS))) {
            String description = toString();
            signal(true);
            fail("no exit within " + patience.toSeconds() + " s: " + description);
        }
        out.awaitEnd();
        err.awaitEnd();
        return new Result(process.exitValue(), stdout(), stderr());
    }

    @Override
    public void close() {
        try {
            terminate();
        } finally {
            RUNNING.remove(this);
            process.destroyForcibly();
        }
    }

    @Override
    public String toString() {
        return String.join(" ", command) + (process.isAlive() ? "\nrunning" : "\nexit status " + process.exitValue())
                + "\nstdout:\n" + out.tail() + "\nstderr:\n" + err.tail();
    }

    /** Through the handles, since Process.destroy would also close the pipes that are still being read. */
    private void signal(boolean kill) {
        if (!process.isAlive()) {
            return;
        }
        List<ProcessHandle> descendants = process.descendants().toList();
        descendants.forEach(handle -> signal(handle, kill));
        signal(process.toHandle(), kill);
    }

    private static boolean signal(ProcessHandle handle, boolean kill) {
        return kill ? handle.destroyForcibly() : handle.destroy();
    }
}
