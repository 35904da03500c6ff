package regionscope.viewer.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;
import regionscope.viewer.Failure;
import regionscope.viewer.source.Source;

/** The TARGET parameter, as a mixin. */
public final class Target {
    @Parameters(index = "0", paramLabel = "TARGET", description = "A pid, a counter file or a recording.")
    private String target;

    public Source open() {
        return Source.open(target);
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
