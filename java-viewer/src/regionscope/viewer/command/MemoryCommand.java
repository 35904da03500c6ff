package regionscope.viewer.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import regionscope.viewer.frame.Frame;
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
            Frame frame = source.latest();
            output.print(frame, false, (page, rows) -> MemoryView.draw(page, frame, source.live()));
        });
    }
}
