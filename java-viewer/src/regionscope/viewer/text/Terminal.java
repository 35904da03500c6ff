package regionscope.viewer.text;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Standard output, and what is behind it. Any other writer is taken for a file. */
public final class Terminal extends PrintWriter {
    private final String device;

    /** In characters. */
    public record Size(int columns, int rows) {
        public static final Size CLASSIC = new Size(80, 24);
    }

    private Terminal(String device) {
        super(new FileOutputStream(FileDescriptor.out), false, StandardCharsets.UTF_8);
        this.device = device;
    }

    public static PrintWriter standardOutput() {
        try {
            return new Terminal(Files.readSymbolicLink(Path.of("/proc/self/fd/1")).toString());
        } catch (IOException noProc) {
            return new Terminal("");
        }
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
        String[] figures = isTerminal(out) ? ((Terminal) out).stty("size").split(" ") : new String[0];
        // A serial line has no size, and says 0 0.
        return figures.length != 2 || "0".equals(figures[0]) || "0".equals(figures[1]) ? Size.CLASSIC
                : new Size(Integer.parseInt(figures[1]), Integer.parseInt(figures[0]));
    }

    /** Java has no call for terminal modes. Returns what stty printed: nothing if it failed. */
    String stty(String... arguments) {
        var command = new ArrayList<>(List.of("stty", "-F", device));
        command.addAll(List.of(arguments));
        try {
            Process stty = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
            return new String(stty.getInputStream().readAllBytes(), StandardCharsets.US_ASCII).strip();
        } catch (IOException noStty) {
            return "";
        }
    }
}
