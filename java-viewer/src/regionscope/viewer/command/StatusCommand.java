package regionscope.viewer.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.view.Shading;
import regionscope.viewer.view.StatusView;

@Command(name = "status", description = "One screen: the verdict, holders, heap, collections, threads and advice.")
final class StatusCommand implements Runnable {
    @Mixin
    private Target target;

    @Option(names = "--map", paramLabel = "kind|live|heat", description = "What the map shows (default: kind).")
    private Shading shading = Shading.KIND;

    @Option(names = "--references", description = "Add the strongest references; with --json, all of them.")
    private boolean references;

    @Mixin
    private Output output;

    @Override
    public void run() {
        target.use(source -> {
            Frame frame = source.latest();
            output.print(frame, references, (page, rows) -> {
                StatusView.draw(page, frame, source.live(), shading, rows);
                if (references) {
                    StatusView.references(page, frame);
                }
            });
        });
    }
}
