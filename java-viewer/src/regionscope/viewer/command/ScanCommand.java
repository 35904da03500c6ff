package regionscope.viewer.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import regionscope.viewer.frame.Document;

@Command(name = "scan")
final class ScanCommand implements Runnable {
    @Spec
    private CommandSpec spec;
    @Mixin
    private Target target;
    @Option(names = "--json")
    private boolean json;
    @Option(names = "--references")
    private boolean references;
    @Option(names = "--max-pause")
    private java.time.Duration maxPause = java.time.Duration.ofSeconds(1);

    @Override
    public void run() {
        references = true;
        try (var source = target.open()) {
            source.control().orElseThrow().scan(maxPause);
        }
        Document.write(target.latest(), references, spec.commandLine().getOut());
        spec.commandLine().getOut().println();
    }
}
