package regionscope.viewer.web;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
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
import regionscope.viewer.text.Plain;
import regionscope.viewer.text.Terminal;

/** Writes the page with a history inside it. */
@Command(name = "report", description = "Write the web page as one offline HTML file.")
public final class ReportCommand implements Runnable {
    @Spec
    private CommandSpec spec;
    @Mixin
    private Target target;
    @Option(names = {"-o", "--output"}, required = true, paramLabel = "FILE",
            description = "The HTML file to write, or - for standard output.")
    private Path output;
    @Option(names = {"-f", "--force"}, description = "Overwrite the file if it exists.")
    private boolean force;
    @Option(names = {"-d", "--duration"}, paramLabel = "TIME",
            description = "Watch a running JVM for this long, as in 30s, or until Ctrl-C. Default: one frame.")
    private Duration duration = Duration.ZERO;

    private final History history = History.forReport();
    private boolean ended;

    @Override
    public void run() {
        if (toFile()) {
            target.requireOtherThan(output);
            // The file is made last, so that a failure leaves an old one whole. A refusal should not wait for that.
            OutputFile.requireCreatable(output, force);
        }
        var page = new Page();
        target.use(source -> watch(source, page));
    }

    private boolean toFile() {
        return !"-".equals(output.toString());
    }

    private void watch(Source source, Page page) {
        if (!source.live() && !duration.isZero()) {
            throw Failure.usage("a report takes a recording whole; shorten that first, with"
                    + " 'regionscope record --duration'");
        }
        var watcher = new Watcher(source, history);
        if (!duration.isZero() && Terminal.isStandardOutput(spec.commandLine().getOut())) {
            // So that there is a frame however soon the signal comes.
            watcher.read(Duration.ZERO);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> endOnSignal(watcher, page), "regionscope-report"));
            spec.commandLine().getErr().println("Watching; Ctrl-C writes the report at once.");
        }
        try {
            watcher.read(duration);
            write(watcher, page);
        } finally {
            synchronized (this) {
                ended = true;
            }
        }
    }

    /** Ctrl-C only cuts the watch short, so it is a success. */
    private synchronized void endOnSignal(Watcher watcher, Page page) {
        if (ended) {
            return;
        }
        watcher.flush();
        try {
            write(watcher, page);
            Runtime.getRuntime().halt(0);
        } catch (Failure e) {
            spec.commandLine().getErr().println("regionscope: " + Plain.of(e.getMessage()));
            Runtime.getRuntime().halt(e.status());
        }
    }

    private synchronized void write(Watcher watcher, Page page) {
        ended = true;
        JsonObject archive = history.archive();
        archive.add("source", watcher.recorded());
        String html = page.withArchive(archive);
        PrintWriter out = spec.commandLine().getOut();
        if (toFile()) {
            try (OutputStream file = OutputFile.create(output, force)) {
                file.write(html.getBytes(StandardCharsets.UTF_8));
            } catch (IOException e) {
                throw Failure.cannot("write " + output, e);
            }
            out.println(output.toAbsolutePath());
        } else {
            out.print(html);
        }
        out.flush();
    }
}
