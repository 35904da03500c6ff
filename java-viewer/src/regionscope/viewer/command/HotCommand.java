package regionscope.viewer.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import regionscope.viewer.view.HotView;

@Command(name = "hot", description = "The hottest fields, classes and regions; pins; native calls.")
final class HotCommand implements Runnable {
    @Mixin
    private Target target;

    @Option(names = "--by", paramLabel = "thread|pool",
            description = "Name threads, or pools of threads with like names (default: thread).")
    private HotView.By by = HotView.By.THREAD;

    @Mixin
    private RowLimit limit;

    @Mixin
    private Output output;

    @Override
    public void run() {
        int most = limit.rows();
        target.use(source -> {
            output.show(source, false, (page, frame, rows) -> new HotView(page, frame, by, most).draw());
        });
    }
}
