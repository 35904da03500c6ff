package regionscope.viewer.text;

import java.util.HexFormat;

/** Keeps names as text on a terminal, and knows how many columns they take there. */
public final class Plain {
    private static final String CUT = "…";
    /** First and last code point of each block that terminals draw two columns wide. */
    private static final int[] WIDE = {0x1100, 0x115f, 0x2e80, 0xa4cf, 0xac00, 0xd7a3, 0xf900, 0xfaff, 0xfe30, 0xfe6f,
        0xff00, 0xff60, 0xffe0, 0xffe6, 0x1f300, 0x1faff, 0x20000, 0x3fffd};

    private Plain() {
    }

    /** Spells out each character that a terminal would obey rather than draw. */
    public static String of(String text) {
        var plain = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
            int c = text.codePointAt(i);
            if (drawable(c)) {
                plain.appendCodePoint(c);
            } else if (c <= 0xff) {
                plain.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
            } else {
                plain.append("\\u{").append(Integer.toHexString(c)).append('}');
            }
        }
        return plain.toString();
    }

    static int columns(String plain) {
        int columns = 0;
        for (int i = 0; i < plain.length(); i += Character.charCount(plain.codePointAt(i))) {
            columns += columns(plain.codePointAt(i));
        }
        return columns;
    }

    /** Cuts the end off text that is too wide, and shows that it did. */
    static String cut(String plain, int room) {
        return columns(plain) <= room ? plain : head(plain, room - 1) + CUT;
    }

    /** As much of its start as fits. */
    static String head(String plain, int room) {
        int end = 0;
        int taken = 0;
        while (end < plain.length() && taken + columns(plain.codePointAt(end)) <= room) {
            taken += columns(plain.codePointAt(end));
            end += Character.charCount(plain.codePointAt(end));
        }
        return plain.substring(0, end);
    }

    /** As much of its end as fits. */
    static String tail(String plain, int room) {
        int start = plain.length();
        int taken = 0;
        while (start > 0 && taken + columns(plain.codePointBefore(start)) <= room) {
            taken += columns(plain.codePointBefore(start));
            start -= Character.charCount(plain.codePointBefore(start));
        }
        return plain.substring(start);
    }

    private static boolean drawable(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL, Character.FORMAT, Character.SURROGATE, Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            default -> true;
        };
    }

    private static int columns(int c) {
        for (int i = 0; i < WIDE.length && c >= WIDE[i]; i += 2) {
            if (c <= WIDE[i + 1]) {
                return 2;
            }
        }
        return Character.getType(c) == Character.NON_SPACING_MARK ? 0 : 1;
    }
}
