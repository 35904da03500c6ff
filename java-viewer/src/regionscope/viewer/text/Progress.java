package regionscope.viewer.text;

import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;

/** Tells what a slow command waits for: in one line that is redrawn. Only a terminal gets it. */
public final class Progress implements AutoCloseable {
    private static final String ERASE_LINE = "\r\u001b[K";

    private final PrintWriter out;
    private final boolean terminal;
    private final int columns;
    private String phase = "";
    private long phaseStartNs;

    public Progress(PrintWriter out) {
        this.out = out;
        terminal = Terminal.isTerminal(out);
        columns = Terminal.size(out).columns();
    }

    public void show(String newPhase, String detail) {
        if (!newPhase.equals(phase)) {
            phase = newPhase;
            phaseStartNs = System.nanoTime();
        }
        if (terminal) {
            long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - phaseStartNs);
            Line line = new Line().add(phase + " (" + seconds + " s). ").add(Style.DIM, detail);
            // Writing to the last column would wrap the line on some terminals.
            out.print(ERASE_LINE + line.render(columns - 1, Terminal.hasColour(out)));
            out.flush();
        }
    }

    @Override
    public void close() {
        if (terminal && !phase.isEmpty()) {
            out.print(ERASE_LINE);
            out.flush();
        }
    }
}
