package regionscope.viewer.jvm;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.util.List;
import regionscope.viewer.Deadline;
import regionscope.viewer.Failure;

/** The first load of the agent into a running JVM. Later options go through {@link Control}. */
public final class AgentLoader {
    private static final Duration START_UP = Duration.ofSeconds(20);
    private static final String RETURN_CODE = "return code: ";

    private final JvmProcess process;

    public AgentLoader(JvmProcess process) {
        this.process = process;
    }

    /** Returns once the counters can be read, or with the agent's text if the options only asked for help. */
    public String load(String options) {
        Control.requireOneLine(options);
        process.requireJvm();
        if (process.maps("/libj9vm")) {
            throw new Failure("JVM " + process.pid() + " is OpenJ9, and regionscope works on HotSpot only");
        }
        process.requireSpareDescriptors("the agent cannot be loaded");
        String reply;
        try (var handover = new Handover(process)) {
            Path library = AgentLibrary.of(process);
            String argument = "reply=" + handover.replyFile() + (options.isEmpty() ? "" : "," + options);
            if (argument.getBytes(StandardCharsets.UTF_8).length > AttachSocket.LONGEST_ARGUMENT) {
                throw new Failure("the options are too long for a first load (950 bytes); attach with fewer, then"
                        + " again with the rest");
            }
            var socket = new AttachSocket(process);
            socket.open();
            String path = reachable(library) ? library.toString() : handover.copy(library);
            List<String> answer = socket.load(path, argument);
            reply = handover.reply();
            requireLoaded(answer, reply);
        } catch (IOException e) {
            throw Failure.cannot("attach to JVM " + process.pid() + " through its /tmp", e);
        }
        if (reply.isEmpty()) {
            awaitCounters();
        }
        return reply;
    }

    /** Not from inside a container, nor for another user if it is in a private folder. */
    private boolean reachable(Path library) throws IOException {
        Path inside = process.inside(library.toString());
        if (!Files.exists(inside) || !Files.isSameFile(inside, library)) {
            return false;
        }
        if (process.status().effectiveUid() == new JvmProcess(ProcessHandle.current().pid()).status().effectiveUid()) {
            return true;
        }
        for (Path step = library.toRealPath(); step != null; step = step.getParent()) {
            var needed = Files.isDirectory(step) ? PosixFilePermission.OTHERS_EXECUTE : PosixFilePermission.OTHERS_READ;
            if (!Files.getPosixFilePermissions(step).contains(needed)) {
                return false;
            }
        }
        return true;
    }

    /** The JVM's own status comes first, then the agent's: bare on JDK 8, and behind a label later. */
    private void requireLoaded(List<String> answer, String reply) {
        String detail = answer.size() < 2 ? "" : String.join("; ", answer.subList(1, answer.size())).strip();
        if (!answer.isEmpty() && "0".equals(answer.get(0)) && "0".equals(detail.replace(RETURN_CODE, ""))) {
            return;
        }
        if (!reply.isEmpty()) {
            throw new Failure(reply);
        }
        String jvm = "JVM " + process.pid();
        if (answer.isEmpty()) {
            throw new Failure(jvm + " hung up; run as its user, since JDK 8 does not let root attach");
        }
        if (detail.contains("EnableDynamicAgentLoading")) {
            throw new Failure(jvm + " runs with -XX:-EnableDynamicAgentLoading; start it with -agentpath instead");
        }
        throw new Failure(jvm + " could not load the agent: " + (detail.isEmpty() ? "error " + answer.get(0) : detail));
    }

    private void awaitCounters() {
        var deadline = new Deadline(START_UP);
        var stillness = new Stillness(process);
        while (!process.hasAgent()) {
            if (stillness.lasts()) {
                process.requireSpareDescriptors("its agent cannot publish");
                throw stillness.failure();
            }
            if (!process.alive() || !deadline.nap()) {
                throw new Failure("JVM " + process.pid() + " loaded the agent, but no counters came; its standard"
                        + " error says why");
            }
        }
        new Control(process).send("");
    }
}
