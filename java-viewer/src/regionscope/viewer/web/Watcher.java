package regionscope.viewer.web;

import com.google.gson.JsonObject;
import java.time.Duration;
import regionscope.viewer.Deadline;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.source.Source;

/** Fills a history from a source, and knows what state the source is in. */
final class Watcher {
    private static final Duration INTERVAL = Duration.ofMillis(100);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final long SILENT_AFTER_MS = 5000;

    private final Source source;
    private final History history;
    private volatile Frame latest;
    private volatile String failure;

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
        history.add(latest, true);
    }

    /** Goes on from {@link #read} until the JVM exits. It outlasts a stopped agent, which may be started again. */
    void follow() {
        while (source.live() && !"exited".equals(latest.state())) {
            try {
                source.follow(INTERVAL, this::accept);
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
        String state = frame.state();
        boolean running = "running".equals(state);
        if (!source.live()) {
            state = "recording";
        } else if (problem != null) {
            state = "failed";
        } else if (running) {
            state = System.currentTimeMillis() - frame.timestampMs() > SILENT_AFTER_MS ? "silent" : "live";
        } else if (!"exited".equals(state)) {
            state = "stopped";
        }
        var json = new JsonObject();
        json.addProperty("state", state);
        json.addProperty("message", problem);
        json.addProperty("controllable", running && source.control().isPresent());
        json.addProperty("predicted_pause_ms", frame.table("scan_plan").get("predicted_pause_ms").real());
        return json;
    }

    /** A frame is added once the next has come, because the last must be kept whatever its spacing. */
    private boolean hold(Frame frame) {
        if (latest != null) {
            history.add(latest, false);
        }
        latest = frame;
        return true;
    }

    private boolean accept(Frame frame) {
        if (frame.sequence() != latest.sequence() || !frame.state().equals(latest.state())) {
            history.add(frame, true);
        }
        latest = frame;
        failure = null;
        return true;
    }
}
