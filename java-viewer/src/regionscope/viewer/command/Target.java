package regionscope.viewer.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.jvm.JvmProcess;
import regionscope.viewer.source.Source;
import regionscope.viewer.text.Plain;

/** The TARGET parameter, as a mixin. */
public final class Target {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "TARGET", description = "A pid, a counter file or a recording.")
    private String target;

    public Source open() {
        return Source.open(target);
    }

    /** Empty if the target is a file. */
    Optional<JvmProcess> process() {
        return JvmProcess.isPid(target) ? Optional.of(JvmProcess.of(target)) : Optional.empty();
    }

    /** Opens the target for the time of one piece of work, then says on standard error what it could not read. */
    public void use(Consumer<Source> work) {
        try (Source source = open()) {
            work.accept(source);
            source.warning().ifPresent(this::warn);
        }
    }

    /** Of a second target. */
    Frame latestOf(String other) {
        try (Source source = Source.open(other)) {
            Frame frame = source.latest();
            source.warning().ifPresent(this::warn);
            return frame;
        }
    }

    void warn(String warning) {
        warn(spec, warning);
    }

    public static void warn(CommandSpec command, String warning) {
        command.commandLine().getErr().println("regionscope: warning: " + Plain.of(warning));
    }

    /** Overwriting the target would lose it before it is read. */
    public void requireOtherThan(Path output) {
        Path input = Source.path(target);
        try {
            if (Files.exists(input) && Files.exists(output) && Files.isSameFile(input, output)) {
                throw Failure.usage(output + " is the target itself; give another name");
            }
        } catch (IOException e) {
            throw Failure.cannot("look at " + output, e);
        }
    }
}
