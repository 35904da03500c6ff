package regionscope.viewer.jvm;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import regionscope.viewer.Deadline;
import regionscope.viewer.Failure;

/** Leaves an option string in the agent's control file, and waits for the answer that replaces it. */
public final class Control {
    /** For how long allocations are sampled, unless the user says. */
    public static final Duration ALLOCATION_TIME = Duration.ofSeconds(10);

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int LONGEST_ANSWER = 1 << 16;
    /** An fcntl lock belongs to the process and ends with any close of the file, so our threads take turns. */
    private static final Set<String> IN_USE = ConcurrentHashMap.newKeySet();

    private final JvmProcess process;

    public Control(JvmProcess process) {
        this.process = process;
    }

    /** Returns the agent's message, often empty, once the counters show the effect. Its refusal is a failure. */
    public String send(String options) {
        return exchange(options, PATIENCE);
    }

    /** Returns once the agent has closed its files, which it does just after it has answered. */
    public String stop() {
        AgentFiles agent = process.requireAgent();
        String message = send("stop");
        var deadline = new Deadline(PATIENCE);
        while (agent.stillOpen()) {
            if (!deadline.nap()) {
                throw new Failure("the agent in JVM " + process.pid() + " has stopped, but not closed its files");
            }
        }
        return message;
    }

    /** Returns once the counters hold the scan and the advice that follows from it. */
    public void scan(Duration maxPause) {
        exchange("scan-now=" + maxPause.toMillis() + "ms", PATIENCE.plus(maxPause));
    }

    /** The same, with the holders. */
    public void holders(Duration maxPause) {
        exchange("holders-now=" + maxPause.toMillis() + "ms", PATIENCE.plus(maxPause));
    }

    /** Returns at once. The agent ends the sampling by itself. */
    public void sampleAllocations(Duration time) {
        send("allocations-now=" + time.toMillis() + "ms");
    }

    /** Returns at once. For this long the agent surveys more often. */
    public void watch(Duration time) {
        send("watch-now=" + time.toMillis() + "ms");
    }

    /** Returns at once, with the counters saying that waste is being measured. */
    public void measureWaste() {
        send("waste-now");
    }

    /** Under sample=auto, raises the rate of access samples for one window. */
    public void sampleNow() {
        send("sample-now");
    }

    /** A holder's largest instances, with their strings. They come through a pipe in the JVM, and are in no file. */
    public JsonElement reveal(String holder) {
        String[] answer = send("reveal-now=" + holder.replace(",", "\\,")).split(" ");
        Path pipe = process.requireAgent().control().resolveSibling(answer[0]);
        try {
            // The descriptor's number may have gone to one of the application's files.
            if (!Files.readSymbolicLink(pipe).toString().equals("pipe:[" + answer[answer.length - 1] + "]")) {
                throw new IOException("it is gone; try again");
            }
            try (InputStream in = Files.newInputStream(pipe)) {
                return JsonParser.parseReader(new InputStreamReader(in, StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw Failure.cannot("read the answer of JVM " + process.pid(), e);
        }
    }

    static void requireOneLine(String options) {
        if (options.indexOf('\n') >= 0 || options.indexOf('\0') >= 0) {
            throw Failure.usage("options cannot hold a line break; in a thread name, match it with ?");
        }
    }

    private String exchange(String options, Duration patience) {
        requireOneLine(options);
        AgentFiles agent = process.requireAgent();
        if (process.status().suspended()) {
            throw new Failure("JVM " + process.pid() + " is suspended, so its agent cannot answer; resume it first");
        }
        var deadline = new Deadline(patience);
        while (!IN_USE.add(agent.stem())) {
            awaitTurn(deadline);
        }
        try (var file = FileChannel.open(agent.control(), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            while (file.tryLock() == null) {
                awaitTurn(deadline);
            }
            // The descriptor's number may have gone to one of the application's files, which we must not write.
            if (!agent.stillOpen()) {
                throw ended();
            }
            String id = Long.toHexString(ThreadLocalRandom.current().nextLong());
            ByteBuffer request = StandardCharsets.UTF_8.encode("request " + id + " " + options + "\n");
            file.truncate(0);
            while (request.hasRemaining()) {
                file.write(request, request.position());
            }
            return awaitAnswer(agent, file, id, patience);
        } catch (IOException e) {
            throw agent.stillOpen() ? Failure.cannot("use the control file of JVM " + process.pid(), e) : ended();
        } finally {
            IN_USE.remove(agent.stem());
        }
    }

    private String awaitAnswer(AgentFiles agent, FileChannel file, String id, Duration patience) throws IOException {
        var deadline = new Deadline(patience);
        var buffer = ByteBuffer.allocate(LONGEST_ANSWER);
        var stillness = new Stillness(process);
        while (deadline.nap()) {
            boolean still = stillness.lasts();
            // Looked at before the read, since the answer to `stop` comes just before the agent closes its files.
            boolean running = agent.stillOpen();
            file.read(buffer.clear(), 0);
            String text = StandardCharsets.UTF_8.decode(buffer.flip()).toString();
            if (text.endsWith("\n") && text.startsWith("ok " + id)) {
                return after(id, text);
            }
            if (text.endsWith("\n") && text.startsWith("error " + id)) {
                throw new Failure(after(id, text));
            }
            if (!running) {
                throw ended();
            }
            if (still) {
                file.truncate(0);
                throw stillness.failure();
            }
        }
        file.truncate(0);
        throw new Failure("the agent in JVM " + process.pid() + " did not answer within " + patience.toSeconds()
                + " s; see whether the JVM hangs");
    }

    private static String after(String id, String answer) {
        return answer.substring(answer.indexOf(id) + id.length()).strip();
    }

    private void awaitTurn(Deadline deadline) {
        if (!deadline.nap()) {
            throw new Failure("another viewer keeps the agent in JVM " + process.pid() + " busy; try again later");
        }
    }

    private Failure ended() {
        return new Failure("JVM " + process.pid() + " exited, or its agent stopped, before it answered");
    }
}
