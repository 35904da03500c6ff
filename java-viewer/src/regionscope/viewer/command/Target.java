package regionscope.viewer.command;

import picocli.CommandLine.Parameters;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.source.Source;

/** The TARGET parameter, as a mixin. */
public final class Target {
    @Parameters(index = "0", paramLabel = "TARGET", description = "A pid, a counter file or a recording.")
    private String target;

    public Source open() {
        return Source.open(target);
    }

    public Frame latest() {
        try (Source source = open()) {
            return source.latest();
        }
    }
}
