package regionscope.viewer.text;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Standard output or error, and what is behind it. Any other writer is taken for a file. */
public final class Terminal extends PrintWriter {
    private static final String CONTROLLING = "/dev/tty";

    private final String device;

    /** In characters. */
    public record Size(int columns, int rows) {
        private static final Size CLASSIC = new Size(80, 24);
        private static final Size PAPER = new Size(100, 48);
    }

    private Terminal(FileDescriptor descriptor, int number, boolean flushLines) {
        super(new FileOutputStream(descriptor), flushLines, StandardCharsets.UTF_8);
        device = deviceOf(number);
    }

    public static PrintWriter standardOutput() {
        return new Terminal(FileDescriptor.out, 1, false);
    }

    public static PrintWriter standardError() {
        return new Terminal(FileDescriptor.err, 2, true);
    }

    private static String deviceOf(int descriptor) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
        } catch (IOException noProc) {
            return "";
        }
    }

    /** Whether the viewer is a process of its own, and no guest in another program. */
    public static boolean isStandardOutput(PrintWriter out) {
        return out instanceof Terminal;
    }

    public static boolean isPipe(PrintWriter out) {
        return out instanceof Terminal terminal && terminal.device.startsWith("pipe:");
    }

    public static boolean isTerminal(PrintWriter out) {
        return out instanceof Terminal terminal
                && (terminal.device.startsWith("/dev/pts/") || terminal.device.startsWith("/dev/tty"))
                && !"dumb".equals(System.getenv("TERM"));
    }

    public static boolean hasColour(PrintWriter out) {
        return isTerminal(out) && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
    }

    /** Asks the terminal anew at each call. */
    public static Size size(PrintWriter out) {
        if (!isTerminal(out)) {
            return Size.PAPER;
        }
        String[] figures = ((Terminal) out).stty("size").split(" ");
        // A serial line has no size, and says 0 0.
        return figures.length != 2 || "0".equals(figures[0]) || "0".equals(figures[1]) ? Size.CLASSIC
                : new Size(Integer.parseInt(figures[1]), Integer.parseInt(figures[0]));
    }

    /** What is typed at this terminal, whatever standard input is. */
    InputStream keyboard() throws IOException {
        return new FileInputStream(CONTROLLING);
    }

    /** Java has no call for terminal modes. Returns what stty printed: nothing if it failed. */
    String stty(String... arguments) {
        // Unlike the device itself, /dev/tty can still be opened after su.
        var command = new ArrayList<>(List.of("stty", "-F", CONTROLLING));
        command.addAll(List.of(arguments));
        try {
            Process stty = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
            return new String(stty.getInputStream().readAllBytes(), StandardCharsets.US_ASCII).strip();
        } catch (IOException noStty) {
            return "";
        }
    }
}
