package regionscope.viewer.frame;

import java.util.Locale;

/** What a figure measures, by the reference's name for it. */
public enum Unit {
    OBJECT, TEXT, CLASS, QUALITY, BOOLEAN, IDENTIFIER, NUMBER, BYTES, BYTES_PER_SECOND, PER_SECOND, SHARE,
    MILLISECONDS, SECONDS, TIMESTAMP;

    /** "bytes per second". */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    /** A figure whose values are listed in place of its unit is text. */
    static Unit named(String label) {
        return label.startsWith("`") ? TEXT : valueOf(label.toUpperCase(Locale.ROOT).replace(' ', '_'));
    }
}
