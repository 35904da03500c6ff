package regionscope.viewer.frame;

import java.util.Locale;

/** What a region is used for. */
public enum Kind {
    EDEN('E'), SURVIVOR('S'), YOUNG('Y'), OLD('O'), REGULAR('R'), HUMONGOUS('H'), ARCHIVE('A'),
    FREE('.'), UNCOMMITTED('_'), UNKNOWN('?');

    private static final Kind[] ALL = values();

    private final char letter;
    private final String label = name().toLowerCase(Locale.ROOT);

    Kind(char letter) {
        this.letter = letter;
    }

    /** A letter that a later agent may add is unknown. */
    public static Kind of(int letter) {
        for (Kind kind : ALL) {
            if (kind.letter == letter) {
                return kind;
            }
        }
        return UNKNOWN;
    }

    /** Its character in the counter regionscope.regions.kinds. */
    public char letter() {
        return letter;
    }

    /** Its name in the JSON document. */
    public String label() {
        return label;
    }
}
