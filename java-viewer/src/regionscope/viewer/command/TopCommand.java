package regionscope.viewer.command;

import java.time.Duration;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.source.Playback;
import regionscope.viewer.text.FullScreen;
import regionscope.viewer.text.Keys;
import regionscope.viewer.text.Terminal;
import regionscope.viewer.view.TopView;

@Command(name = "top", description = "The same as status, live. A recording plays at its own pace.",
        footer = "%nKeys: 1 to 6 choose the view, m the map, s samples, the arrows scroll, p pauses, q quits.")
final class TopCommand implements Runnable {
    /** A resize is followed within this time, whatever the interval. */
    private static final Duration LONGEST_WAIT = Duration.ofMillis(500);

    @Spec
    private CommandSpec spec;

    @Mixin
    private Target target;

    @Option(names = "--interval", paramLabel = "TIME", description = "Time between frames (default: 500ms).")
    private Duration interval = LONGEST_WAIT;

    @Override
    public void run() {
        if (interval.isZero()) {
            throw Failure.usage("--interval must be 1ms or more");
        }
        target.use(source -> {
            Supplier<Frame> frames = source.live() ? source::latest : new Playback(source);
            Frame first = frames.get();
            try (var screen = new FullScreen(spec.commandLine().getOut())) {
                show(screen, new TopView(source.live(), source.control()), first, frames);
            }
        });
    }

    private void show(FullScreen screen, TopView view, Frame first, Supplier<Frame> frames) {
        Frame frame = first;
        long readNs = System.nanoTime();
        while (true) {
            Terminal.Size size = screen.size();
            screen.draw(view.page(frame, size), view.footer(), size);
            int key = screen.awaitKey(interval.compareTo(LONGEST_WAIT) < 0 ? interval : LONGEST_WAIT);
            if (key == Keys.INTERRUPT || Character.toLowerCase(key) == 'q') {
                return;
            }
            view.press(key);
            if (!view.paused() && System.nanoTime() - readNs >= interval.toNanos()) {
                readNs = System.nanoTime();
                frame = frames.get();
            }
        }
    }
}
