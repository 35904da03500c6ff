package regionscope.viewer.web;

import com.google.gson.JsonObject;
import java.time.Duration;
import regionscope.viewer.Deadline;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.JvmState;
import regionscope.viewer.source.Source;

/** Fills a history from a source, and knows what state the source is in. */
final class Watcher {
    private static final Duration INTERVAL = Duration.ofMillis(100);
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final Source source;
    private final History history;
    private volatile Frame latest;
    private volatile String failure;
    /** Whether `latest` has yet to go into the history. */
    private boolean held;

    Watcher(Source source, History history) {
        this.source = source;
        this.history = history;
    }

    /** Reads a whole recording; or a live source for this long, and for one frame at least. */
    void read(Duration duration) {
        if (source.live()) {
            source.follow(INTERVAL, duration, this::hold);
        } else {
            source.follow(Duration.ZERO, this::hold);
        }
        flush();
    }

    /** Brings the history up to the last frame that was read, from any thread. */
    synchronized void flush() {
        if (held) {
            history.add(latest, true);
        }
        held = false;
    }

    /**
     * Goes on from {@link #read} for as long as frames can come: a stopped agent may be started again, a recording
     * may grow, and a counter file may be taken over by the next JVM.
     */
    void follow() {
        while (source.control().isEmpty() || latest.running() || latest.observedState() == JvmState.STOPPED) {
            try {
                if (source.live()) {
                    source.follow(INTERVAL, this::accept);
                } else {
                    source.followAppended(this::hold);
                    flush();
                    failure = null;
                }
            } catch (Failure e) {
                failure = e.getMessage();
            }
            Deadline.sleep(RETRY);
        }
    }

    /** The page's SourceState. */
    JsonObject state() {
        Frame frame = latest;
        String problem = failure;
        JvmState state = frame.observedState();
        JsonObject json;
        if (problem != null) {
            json = state("failed", problem);
        } else if (source.live()) {
            json = state(state.label(), null);
        } else {
            json = recorded();
        }
        json.addProperty("controllable", !state.over() && source.control().isPresent());
        json.addProperty("predicted_pause_ms", frame.table("scan_plan").get("predicted_pause_ms").real());
        return json;
    }

    /** The SourceState of frames that were kept. */
    JsonObject recorded() {
        return state("recording", source.warning().orElse(null));
    }

    private static JsonObject state(String name, String message) {
        var json = new JsonObject();
        json.addProperty("state", name);
        json.addProperty("message", message);
        json.addProperty("controllable", false);
        return json;
    }

    /** A frame is added once the next has come, because the last must be kept whatever its spacing. */
    private synchronized boolean hold(Frame frame) {
        if (held) {
            history.add(latest, false);
        }
        latest = frame;
        held = true;
        return true;
    }

    private boolean accept(Frame frame) {
        if (frame.sequence() != latest.sequence() || frame.timestampMs() != latest.timestampMs()
                || frame.observedState() != latest.observedState()) {
            history.add(frame, true);
        }
        latest = frame;
        failure = null;
        return true;
    }
}
