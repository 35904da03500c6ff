package regionscope.viewer.text;

import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import regionscope.viewer.Failure;

/** The terminal's second screen, with keys read one by one. It is given back at close, and on a signal. */
public final class FullScreen implements AutoCloseable {
    /** The second screen, no cursor, and no wrapping at the edge. */
    private static final String ENTER = "\u001b[?1049h\u001b[?25l\u001b[?7l";
    private static final String LEAVE = "\u001b[?7h\u001b[?25h\u001b[?1049l";
    private static final String ERASE_LINE = "\u001b[2K";

    private final Terminal terminal;
    private final String modes;
    private final BlockingQueue<Integer> keys = new LinkedBlockingQueue<>();
    private boolean closed;

    public FullScreen(PrintWriter out) {
        if (!Terminal.isTerminal(out)) {
            throw new Failure("top needs a terminal; 'regionscope status' prints the same once");
        }
        terminal = (Terminal) out;
        modes = terminal.stty("-g");
        if (modes.isEmpty()) {
            throw new Failure("top cannot set up the terminal, because stty is missing or failed");
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "regionscope-restore"));
        // Without -isig, ^Z would leave the shell on this screen and ^\ would print the viewer's threads over it.
        terminal.stty("-icanon", "-echo", "-isig", "min", "1");
        terminal.print(ENTER);
        var reader = new Thread(this::readKeys, "regionscope-keys");
        reader.setDaemon(true);
        reader.start();
    }

    public Terminal.Size size() {
        return Terminal.size(terminal);
    }

    /** Shows as much of the page as fits above the footer. */
    public synchronized void draw(Page page, Line footer, Terminal.Size size) {
        if (closed) {
            return;
        }
        boolean colour = Terminal.hasColour(terminal);
        List<String> lines = page.render(size.columns(), colour);
        var screen = new StringBuilder();
        for (int row = 1; row <= size.rows(); row++) {
            screen.append("\u001b[").append(row).append(";1H").append(ERASE_LINE);
            if (row == size.rows()) {
                screen.append(footer.render(size.columns(), colour));
            } else if (row <= lines.size()) {
                screen.append(lines.get(row - 1));
            }
        }
        terminal.print(screen);
        terminal.flush();
    }

    public int awaitKey(Duration longest) {
        try {
            Integer key = keys.poll(longest.toMillis(), TimeUnit.MILLISECONDS);
            return key == null ? Keys.NONE : key;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Keys.INTERRUPT;
        }
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            terminal.print(LEAVE);
            terminal.flush();
            terminal.stty(modes);
        }
    }

    private void readKeys() {
        try (var keyboard = terminal.keyboard()) {
            for (int key = Keys.read(keyboard); key != Keys.INTERRUPT; key = Keys.read(keyboard)) {
                keys.add(key);
            }
            keys.add(Keys.INTERRUPT);
        } catch (IOException hungUp) {
            keys.add(Keys.INTERRUPT);
        }
    }
}
