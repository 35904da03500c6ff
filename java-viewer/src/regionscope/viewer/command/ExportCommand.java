package regionscope.viewer.command;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import regionscope.viewer.Failure;
import regionscope.viewer.export.Csv;
import regionscope.viewer.export.Format;
import regionscope.viewer.export.ShenandoahLog;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.source.Source;

@Command(name = "export", description = "Write the regions in another tool's format.",
        footer = "%nA recording gives all its frames. A live target gives one, unless --duration is given.")
final class ExportCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Mixin
    private Target target;

    @Option(names = "--format", required = true, paramLabel = "csv|shenandoah-log",
            description = "The region table, or a log for the Shenandoah visualizer's -logFile.")
    private String formatName;

    @Option(names = {"-o", "--output"}, paramLabel = "FILE", description = "Write here, not to standard output.")
    private Path file;

    @Option(names = {"-f", "--force"}, description = "Overwrite the file if it exists.")
    private boolean force;

    @Mixin
    private Span span;

    @Override
    public void run() {
        Format format = switch (formatName.strip().toLowerCase(Locale.ROOT)) {
            case "csv" -> new Csv();
            case "shenandoah-log" -> new ShenandoahLog();
            default -> throw Failure.usage("there is no format '" + formatName + "'; give csv or shenandoah-log");
        };
        span.check();
        target.use(source -> {
            Frame latest = source.latest();
            if (latest.regions().isEmpty()) {
                throw new Failure("the target has no regions to export; 'regionscope status' says why");
            }
            if (file == null || "-".equals(file.toString())) {
                write(source, latest, format, spec.commandLine().getOut());
                return;
            }
            target.requireOtherThan(file);
            try (var out = new PrintWriter(OutputFile.create(file, force), false, StandardCharsets.US_ASCII)) {
                write(source, latest, format, out);
                if (out.checkError()) {
                    throw new Failure("cannot write all of " + file + "; see whether its disk is full");
                }
            }
        });
    }

    private void write(Source source, Frame latest, Format format, PrintWriter out) {
        out.print(format.header());
        if (source.live() && !span.bounded()) {
            out.print(format.lines(latest));
            return;
        }
        span.follow(source, frame -> {
            out.print(format.lines(frame));
            return !out.checkError();
        });
    }
}
