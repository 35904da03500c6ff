package regionscope.viewer.source;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import regionscope.viewer.Deadline;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;

/** Plays a recording at its own pace, on a thread of its own, and stays at its last frame. */
public final class Playback implements Supplier<Frame> {
    /** A gap in the recording is no reason to show nothing new for as long. */
    private static final long LONGEST_GAP_MS = 2000;

    private final CompletableFuture<Void> started = new CompletableFuture<>();
    private volatile Frame present;
    private volatile Failure failure;

    public Playback(Source recording) {
        var player = new Thread(() -> play(recording), "regionscope-playback");
        player.setDaemon(true);
        player.start();
    }

    @Override
    public Frame get() {
        started.join();
        if (failure != null) {
            throw failure;
        }
        return present;
    }

    private void play(Source recording) {
        try {
            recording.follow(Duration.ZERO, frame -> {
                long gapMs = present == null ? 0 : frame.timestampMs() - present.timestampMs();
                Deadline.sleep(Duration.ofMillis(Math.max(0, Math.min(LONGEST_GAP_MS, gapMs))));
                present = frame;
                started.complete(null);
                return true;
            });
        } catch (Failure e) {
            failure = e;
        } finally {
            started.complete(null);
        }
    }
}
