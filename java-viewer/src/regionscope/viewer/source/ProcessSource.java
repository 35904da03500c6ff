package regionscope.viewer.source;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import regionscope.viewer.Failure;
import regionscope.viewer.counters.CounterFile;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.JvmState;
import regionscope.viewer.jvm.AgentFiles;
import regionscope.viewer.jvm.Control;
import regionscope.viewer.jvm.JvmProcess;

/** The agent in a running JVM. Its file is held open, so the last state can be read after the JVM has gone. */
final class ProcessSource implements Source {
    /** A busy machine can keep the agent's thread off the CPU in mid write. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final JvmProcess process;
    private AgentFiles agent;
    private CounterFile file;
    private Frame last;

    ProcessSource(JvmProcess process) {
        this.process = process;
        open(process.requireAgent());
    }

    @Override
    public synchronized Frame latest() {
        if (!agent.stillOpen()) {
            Optional<AgentFiles> restarted = process.alive() ? process.agent() : Optional.empty();
            if (restarted.isEmpty()) {
                return ended();
            }
            open(restarted.get());
        }
        last = Observer.ofProcess(file.read(last, PATIENCE).withPid(process.pid()), process);
        return last;
    }

    @Override
    public Optional<Control> control() {
        return Optional.of(new Control(process));
    }

    @Override
    public synchronized void close() {
        file.close();
    }

    private void open(AgentFiles files) {
        CounterFile opened;
        try {
            opened = new CounterFile(files.counters(), "the counter file of JVM " + process.pid());
        } catch (IOException e) {
            throw Failure.cannot("open the counter file of JVM " + process.pid(), e);
        }
        if (file != null) {
            file.close();
        }
        file = opened;
        agent = files;
    }

    private Frame ended() {
        try {
            last = file.read(last, Duration.ZERO).withPid(process.pid());
        } catch (Failure killedInMidWrite) {
            if (last == null) {
                throw killedInMidWrite;
            }
        }
        // An agent that stops says so before it closes its files. One that was killed could not.
        if ("running".equals(last.state())) {
            return last.withState("exited").observed(JvmState.ENDED);
        }
        Frame closed = process.alive() ? last : last.withState("exited");
        return closed.observed(JvmState.named(closed.state()));
    }
}
