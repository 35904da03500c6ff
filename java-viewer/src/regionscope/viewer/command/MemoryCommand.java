package regionscope.viewer.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.JvmState;
import regionscope.viewer.jvm.Control;
import regionscope.viewer.view.MemoryView;

@Command(name = "memory", description = "Resident memory by part, with each part's limit and trend.")
final class MemoryCommand implements Runnable {
    @Mixin
    private Target target;

    @Mixin
    private Output output;

    @Override
    public void run() {
        target.use(source -> {
            if (source.control().isPresent() && source.latest().observedState() == JvmState.RUNNING) {
                renew(source.control().get());
            }
            Frame frame = source.latest();
            output.print(frame, false, (page, rows) -> MemoryView.draw(page, frame, source.live()));
        });
    }

    /** The agent answers any request with a new split, if the memory has moved. */
    private static void renew(Control control) {
        try {
            control.send("");
        } catch (Failure unreachable) {
            // The last figures are shown, with their age.
        }
    }
}
