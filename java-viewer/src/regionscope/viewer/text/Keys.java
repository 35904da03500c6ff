package regionscope.viewer.text;

import java.io.IOException;
import java.io.InputStream;

/** Reads one key from a terminal: a character, or one of the constants here. */
public final class Keys {
    public static final int NONE = -1;
    /** Also what a terminal that was closed is taken to have typed. */
    public static final int INTERRUPT = 3;
    public static final int UP = -2;
    public static final int DOWN = -3;
    public static final int PAGE_UP = -4;
    public static final int PAGE_DOWN = -5;
    private static final int ESCAPE = 0x1b;

    private Keys() {
    }

    /** Takes an escape sequence whole, since its tail would pass for other keys: F2 ends in Q. */
    static int read(InputStream keyboard) throws IOException {
        int key = keyboard.read();
        if (key != ESCAPE || keyboard.available() == 0) {
            return key < 0 ? INTERRUPT : key;
        }
        key = keyboard.read();
        if (key != '[' && key != 'O') {
            return NONE;
        }
        var sequence = new StringBuilder();
        do {
            key = keyboard.read();
            sequence.append((char) key);
        } while (key >= ' ' && key < '@');
        return switch (sequence.toString()) {
            case "A" -> UP;
            case "B" -> DOWN;
            case "5~" -> PAGE_UP;
            case "6~" -> PAGE_DOWN;
            default -> NONE;
        };
    }
}
