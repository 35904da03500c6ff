package regionscope.viewer.command;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import regionscope.viewer.Failure;
import regionscope.viewer.recording.RecordingWriter;
import regionscope.viewer.source.Source;
import regionscope.viewer.text.Plain;
import regionscope.viewer.text.Terminal;
import regionscope.viewer.text.Units;

@Command(name = "record", description = "Write a recording, until the JVM ends or Ctrl-C. Any command opens it.")
final class RecordCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Mixin
    private Target target;

    @Option(names = {"-o", "--output"}, required = true, paramLabel = "FILE",
            description = "The recording; - for standard output.")
    private Path file;

    @Option(names = {"-f", "--force"}, description = "Overwrite the file if it exists.")
    private boolean force;

    @Mixin
    private Span span;

    private volatile boolean ended;

    @Override
    public void run() {
        span.check();
        target.use(source -> {
            target.requireOtherThan(file);
            // A target that cannot be read must not cost the user the file that --force overwrites.
            source.latest();
            OutputStream stream = piped() ? standardOutput() : OutputFile.create(file, force);
            try (var writer = new RecordingWriter(stream, name())) {
                writeAll(source, writer);
            }
        });
    }

    private boolean piped() {
        return "-".equals(file.toString());
    }

    private String name() {
        return piped() ? "standard output" : file.toString();
    }

    private OutputStream standardOutput() {
        PrintWriter out = spec.commandLine().getOut();
        if (Terminal.isTerminal(out) || !Terminal.isStandardOutput(out)) {
            throw Failure.usage("a recording is not text; with -o -, send standard output to a file or a pipe");
        }
        return new FileOutputStream(FileDescriptor.out);
    }

    private void writeAll(Source source, RecordingWriter writer) {
        PrintWriter out = spec.commandLine().getOut();
        if (Terminal.isStandardOutput(out)) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> endOnSignal(writer), "regionscope-record"));
        }
        if (source.live() && !span.bounded()) {
            spec.commandLine().getErr().println("Recording to " + Plain.of(name()) + "; Ctrl-C ends it.");
        }
        try {
            span.follow(source, frame -> {
                synchronized (this) {
                    writer.write(frame);
                }
                return true;
            });
        } finally {
            ended = true;
        }
        report(writer);
    }

    /** A signal is the usual way to end a recording, so it is a success. */
    private synchronized void endOnSignal(RecordingWriter writer) {
        if (!ended) {
            report(writer);
            Runtime.getRuntime().halt(0);
        }
    }

    private void report(RecordingWriter writer) {
        PrintWriter out = piped() ? spec.commandLine().getErr() : spec.commandLine().getOut();
        out.println("Wrote " + Units.count(writer.frames(), "frame") + ", " + Units.bytes(writer.bytes()) + ", to "
                + Plain.of(name()) + ".");
        out.flush();
    }
}
