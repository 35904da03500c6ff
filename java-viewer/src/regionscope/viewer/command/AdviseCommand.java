package regionscope.viewer.command;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import regionscope.viewer.frame.Document;

@Command(name = "advise")
final class AdviseCommand implements Runnable {
    @Spec
    private CommandSpec spec;
    @Mixin
    private Target target;
    @Option(names = "--json")
    private boolean json;
    @Option(names = "--references")
    private boolean references;


    @Override
    public void run() {

        Document.write(target.latest(), references, spec.commandLine().getOut());
        spec.commandLine().getOut().println();
    }
}
