package regionscope.viewer.command;

import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import regionscope.viewer.Failure;
import regionscope.viewer.view.ScanView;
import regionscope.viewer.view.WorkersView;

@Command(name = "scan", description = "Scan the heap now: live bytes, classes and references. It pauses the JVM.")
final class ScanCommand implements Runnable {
    @Mixin
    private Target target;

    @Option(names = "--max-pause", paramLabel = "TIME",
            description = "Do not scan if the pause would be longer (default: 1s).")
    private Duration maxPause = Duration.ofSeconds(1);

    @Option(names = "--last", description = "Show the last scan or survey instead. A file or recording needs this.")
    private boolean last;

    @Option(names = "--workers", description = "Also show the statistics of each of the scan's workers.")
    private boolean workers;

    @Mixin
    private RowLimit limit;

    @Mixin
    private Output output;

    @Override
    public void run() {
        int most = limit.rows();
        target.use(source -> {
            if (!last) {
                source.control().orElseThrow(() -> Failure.usage("only a running JVM can be scanned; give its pid,"
                        + " or --last for the scan in this file")).scan(maxPause);
            }
            output.show(source, source.latest(), true, (page, frame) -> {
                ScanView.draw(page, frame, most);
                if (workers) {
                    WorkersView.draw(page, frame);
                }
            });
        });
    }
}
