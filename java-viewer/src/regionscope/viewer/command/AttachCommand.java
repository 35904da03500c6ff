package regionscope.viewer.command;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import regionscope.viewer.jvm.AgentLoader;
import regionscope.viewer.jvm.Control;
import regionscope.viewer.jvm.JvmProcess;
import regionscope.viewer.source.Source;
import regionscope.viewer.text.Plain;
import regionscope.viewer.view.ThreadsView;

@Command(name = "attach", description = "Load the agent, or change the options of the one that runs.")
final class AttachCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "PID", description = "The JVM, by its pid as seen from here.")
    private String pid;

    @Parameters(index = "1..*", paramLabel = "OPTIONS",
            description = "Agent options, as in threads=worker-*,scan=off. Only the keys named change. 'help' lists"
                    + " them, and 'stop' stops the agent.")
    private List<String> words = List.of();

    @Override
    public void run() {
        JvmProcess process = JvmProcess.of(pid);
        String options = String.join(",", words);
        boolean stop = "stop".equalsIgnoreCase(options.strip());
        String message;
        String outcome;
        if (stop) {
            message = new Control(process).stop();
            outcome = "has stopped";
        } else if (process.agent().isPresent()) {
            message = new Control(process).send(options);
            outcome = options.isBlank() ? "runs already" : "took the options";
        } else {
            message = new AgentLoader(process).load(options);
            outcome = "runs; see 'regionscope status " + process.pid() + "'";
        }
        PrintWriter out = spec.commandLine().getOut();
        if (message.isEmpty()) {
            out.println("The agent in JVM " + process.pid() + " " + outcome + ".");
        }
        message.lines().forEach(line -> out.println(Plain.of(line)));
        if (!stop && options.toLowerCase(Locale.ROOT).contains("threads") && process.hasAgent()) {
            try (Source source = Source.open(pid)) {
                Optional.ofNullable(ThreadsView.mismatch(source.latest())).ifPresent(text -> Target.warn(spec, text));
            }
        }
    }
}
