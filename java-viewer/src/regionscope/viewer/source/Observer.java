package regionscope.viewer.source;

import java.util.Optional;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.JvmState;
import regionscope.viewer.jvm.Identity;
import regionscope.viewer.jvm.JvmProcess;

/** Tells a JVM's true state. One that was killed leaves counters that say "running", as an idle one does. */
final class Observer {
    /** A running agent publishes each second. */
    private static final long FRESH_MS = 5000;
    /** The longest gap between two writes of a kept file by an agent that does not publish its own. */
    private static final long KEEP_PERIOD_MS = 30_000;

    private Identity sought;
    private Optional<JvmProcess> found = Optional.empty();

    /** For counters that were read from the process itself. */
    static Frame ofProcess(Frame frame, JvmProcess process) {
        JvmState state = JvmState.named(frame.state());
        boolean silent = frame.ageMs() > FRESH_MS || process.suspended();
        return frame.observed(state == JvmState.RUNNING && silent ? JvmState.SUSPENDED : state);
    }

    Frame ofFile(Frame frame) {
        JvmState state = JvmState.named(frame.state());
        return frame.observed(state == JvmState.RUNNING ? ofOpenFile(frame) : state);
    }

    /** For the last frame of a live file. Its agent removes it on the way out, and the next agent does after a kill. */
    Frame ofRemovedFile(Frame frame) {
        Identity identity = Identity.of(frame.table("jvm"));
        boolean gone = process(identity).isEmpty() && identity.inSight();
        return gone ? frame.withState("exited").observed(JvmState.EXITED)
                : frame.withState("stopped").observed(JvmState.STOPPED);
    }

    private JvmState ofOpenFile(Frame frame) {
        Identity identity = Identity.of(frame.table("jvm"));
        Optional<JvmProcess> process = process(identity);
        if (process.isEmpty()) {
            if (identity.inSight()) {
                return JvmState.ENDED;
            }
            return frame.ageMs() <= FRESH_MS ? JvmState.RUNNING : JvmState.UNKNOWN;
        }
        Long periodMs = frame.table("agent").get("keep_period_ms").whole();
        if (process.get().suspended() || frame.ageMs() - FRESH_MS > (periodMs == null ? KEEP_PERIOD_MS : periodMs)) {
            return JvmState.SUSPENDED;
        }
        return frame.ageMs() <= FRESH_MS ? JvmState.RUNNING : JvmState.IDLE;
    }

    /** Looking through all processes is slow, and one that was not there will not come. */
    private Optional<JvmProcess> process(Identity identity) {
        if (!identity.equals(sought) || found.isPresent() && !identity.is(found.get())) {
            sought = identity;
            found = identity.find();
        }
        return found;
    }
}
