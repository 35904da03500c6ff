package regionscope.viewer.frame;

import java.util.List;

/**
 * The reference matrix in the counters' own encoding, since a decoded one can have 16 million cells.
 *
 * @param rows for each region, the regions that point into it: each character is 32 plus six bits
 * @param weights a count for each set bit, in base 32, low digit first; 32 is added while digits follow
 */
public record References(List<String> rows, String weights) {
    private static final int BASE = 32;
    private static final int ROW_BITS = 6;
    private static final int DIGIT_BITS = 5;
    private static final int MOST_DIGITS = 12;

    /** Receives the number of references from one region into another. */
    public interface Visitor {
        void cell(int from, int to, long count);
    }

    public References {
        rows = List.copyOf(rows);
    }

    /** Visits the non-empty cells by rising target, then source. */
    public void forEach(Visitor visitor) {
        int next = 0;
        for (int to = 0; to < rows.size(); to++) {
            String row = rows.get(to);
            for (int k = 0; k < row.length(); k++) {
                for (int bits = row.charAt(k) - BASE; bits != 0; bits &= bits - 1) {
                    long count = 0;
                    int digit = BASE;
                    for (int shift = 0; digit >= BASE; shift += DIGIT_BITS) {
                        digit = weights.charAt(next++) - BASE;
                        count |= (long) (digit % BASE) << shift;
                    }
                    visitor.cell(k * ROW_BITS + Integer.numberOfTrailingZeros(bits), to, count);
                }
            }
        }
    }

    /**
     * Throws {@link Corrupt} unless every source is a region and has exactly one weight. Returns the matrix of the
     * previous frame, which may be null, if it is the same.
     */
    public References checked(Frame previous) {
        if (previous != null && weights.equals(previous.references().weights)
                && rows.equals(previous.references().rows)) {
            return previous.references();
        }
        long cells = 0;
        for (String row : rows) {
            cells += countSources(row);
        }
        int digits = 0;
        for (int i = 0; i < weights.length(); i++) {
            int digit = sixBits(weights.charAt(i));
            digits = digit < BASE ? 0 : digits + 1;
            cells -= digit < BASE ? 1 : 0;
            Corrupt.unless(digits < MOST_DIGITS, "a reference weight is too large");
        }
        Corrupt.unless(cells == 0 && digits == 0, "the reference weights do not match the matrix");
        return this;
    }

    private int countSources(String row) {
        Corrupt.unless(row.length() <= rows.size() / ROW_BITS + 1, "a matrix row is too long");
        if (row.isBlank()) {
            Corrupt.unless(row.equals(" ".repeat(row.length())), "the matrix has a character outside its alphabet");
            return 0;
        }
        int sources = 0;
        for (int k = 0; k < row.length(); k++) {
            int bits = sixBits(row.charAt(k));
            int end = k * ROW_BITS + Integer.SIZE - Integer.numberOfLeadingZeros(bits);
            Corrupt.unless(end <= rows.size(), "a matrix row names a region that is not there");
            sources += Integer.bitCount(bits);
        }
        return sources;
    }

    private static int sixBits(char c) {
        Corrupt.unless(c >= BASE && c < BASE + (1 << ROW_BITS), "the matrix has a character outside its alphabet");
        return c - BASE;
    }
}
