package regionscope.viewer.text;

import java.util.List;

/** Figures as people read them. Null is unknown. String.format is avoided because it is slow to start. */
public final class Units {
    public static final String UNKNOWN = "unknown";

    private static final List<String> BYTE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");
    private static final double KIB = 1024;
    private static final double SLOW = 10 * KIB;
    private static final double SECOND_MS = 1000;
    private static final double MINUTE_MS = 60 * SECOND_MS;
    private static final double HOUR_MS = 60 * MINUTE_MS;
    private static final double DAY_MS = 24 * HOUR_MS;

    private Units() {
    }

    public static String bytes(Long bytes) {
        if (bytes == null) {
            return UNKNOWN;
        }
        double value = bytes;
        int unit = 0;
        for (; value >= KIB && unit < BYTE_UNITS.size() - 1; unit++) {
            value /= KIB;
        }
        return rounded(value) + " " + BYTE_UNITS.get(unit);
    }

    public static String signedBytes(long bytes) {
        return (bytes < 0 ? "-" : "+") + bytes(Math.abs(bytes));
    }

    /** "8 MiB/s". A slow one is given by the hour, in which it can be compared with a heap. */
    public static String rate(double bytesPerSecond) {
        return bytesPerSecond >= SLOW ? bytes((long) bytesPerSecond) + "/s"
                : bytes((long) (bytesPerSecond * HOUR_MS / SECOND_MS)) + "/h";
    }

    public static String trend(double bytesPerSecond) {
        return bytesPerSecond == 0 ? "steady" : (bytesPerSecond < 0 ? "-" : "+") + rate(Math.abs(bytesPerSecond));
    }

    public static String duration(Number milliseconds) {
        if (milliseconds == null) {
            return UNKNOWN;
        }
        double ms = milliseconds.doubleValue();
        if (ms > 0 && ms < 1) {
            return rounded(ms * SECOND_MS) + " µs";
        }
        if (ms < 2 * MINUTE_MS) {
            return ms < SECOND_MS ? rounded(ms) + " ms" : rounded(ms / SECOND_MS) + " s";
        }
        if (ms < 2 * DAY_MS) {
            return ms < 2 * HOUR_MS ? rounded(ms / MINUTE_MS) + " min" : rounded(ms / HOUR_MS) + " h";
        }
        return rounded(ms / DAY_MS) + " days";
    }

    /** With commas between the thousands. */
    public static String count(Long count) {
        if (count == null) {
            return UNKNOWN;
        }
        var digits = new StringBuilder(count.toString());
        for (int at = digits.length() - 3; at > (count < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** "1 region", "2 regions". */
    public static String count(Long count, String noun) {
        return count(count) + " " + noun + (count != null && count == 1 ? "" : "s");
    }

    /** Whole numbers as counts, and others with at most three decimals. */
    public static String number(Double number) {
        if (number == null) {
            return UNKNOWN;
        }
        return Math.abs(number) >= 1000 || number == Math.rint(number) ? count(Math.round(number))
                : Double.toString(Math.round(number * 1000) / 1000.0);
    }

    public static String percent(Double share) {
        if (share == null) {
            return UNKNOWN;
        }
        if (share > 0 && share < 0.001) {
            return "<0.1%";
        }
        // Tenths matter only near none and near all.
        return (share >= 0.1 && share <= 0.99 ? Long.toString(Math.round(share * 100)) : rounded(share * 100)) + "%";
    }

    public static String percent(long part, long whole) {
        return whole <= 0 ? "-" : percent((double) part / whole);
    }

    /** One decimal below 100, unless that is a zero. */
    private static String rounded(double value) {
        long tenths = Math.round(value * 10);
        return tenths >= 1000 || tenths <= 0 || tenths % 10 == 0 ? Long.toString(Math.round(value))
                : tenths / 10 + "." + tenths % 10;
    }
}
