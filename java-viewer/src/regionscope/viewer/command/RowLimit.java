package regionscope.viewer.command;

import picocli.CommandLine.Option;
import regionscope.viewer.Failure;

/** The length of a view's lists, as a mixin. */
final class RowLimit {
    @Option(names = {"-n", "--top"}, paramLabel = "N", description = "Rows in each list (default: 10).")
    private int rows = 10;

    int rows() {
        if (rows < 1) {
            throw Failure.usage("--top must be 1 or more, not " + rows);
        }
        return rows;
    }
}
