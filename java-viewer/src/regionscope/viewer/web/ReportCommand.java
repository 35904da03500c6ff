package regionscope.viewer.web;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import regionscope.viewer.Failure;
import regionscope.viewer.command.OutputFile;
import regionscope.viewer.command.Target;
import regionscope.viewer.source.Source;

/** Writes the page with a history inside it. */
@Command(name = "report", description = "Write the web page as one offline HTML file.")
public final class ReportCommand implements Runnable {
    @Spec
    private CommandSpec spec;
    @Mixin
    private Target target;
    @Option(names = {"-o", "--output"}, required = true, paramLabel = "FILE", description = "The HTML file to write.")
    private Path output;
    @Option(names = {"-f", "--force"}, description = "Overwrite the file if it exists.")
    private boolean force;
    @Option(names = {"-d", "--duration"}, paramLabel = "TIME",
            description = "Watch a running JVM for this long, as in 30s. Default: one frame.")
    private Duration duration = Duration.ZERO;

    @Override
    public void run() {
        target.requireOtherThan(output);
        // The file is made last, so that a failure leaves an old one whole. A refusal should not wait for that.
        OutputFile.requireCreatable(output, force);
        String html = new Page().withArchive(archive());
        try (OutputStream out = OutputFile.create(output, force)) {
            out.write(html.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw Failure.cannot("write " + output, e);
        }
        spec.commandLine().getOut().println(output.toAbsolutePath());
    }

    private JsonObject archive() {
        History history = History.forReport();
        try (Source source = target.open()) {
            if (!source.live() && !duration.isZero()) {
                throw Failure.usage("a report takes a recording whole; shorten that first, with"
                        + " 'regionscope record --duration'");
            }
            new Watcher(source, history).read(duration);
        }
        var state = new JsonObject();
        state.addProperty("state", "recording");
        state.addProperty("controllable", false);
        JsonObject archive = history.archive();
        archive.add("source", state);
        return archive;
    }
}
