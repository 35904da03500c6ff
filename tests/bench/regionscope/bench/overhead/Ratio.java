package regionscope.bench.overhead;

import java.util.List;
import java.util.Locale;

/** The geometric mean of paired ratios, with its 95% confidence interval by Student's t. */
record Ratio(double mean, double low, double high, int pairs) {
    /** Two-sided, for 1, 2, ... degrees of freedom. */
    private static final double[] T = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228};

    /** Needs at least two ratios. */
    static Ratio of(List<Double> ratios) {
        double[] logs = ratios.stream().mapToDouble(Math::log).toArray();
        int freedom = logs.length - 1;
        double mean = 0;
        for (double log : logs) {
            mean += log / logs.length;
        }
        double variance = 0;
        for (double log : logs) {
            variance += (log - mean) * (log - mean) / freedom;
        }
        double margin = studentT(freedom) * Math.sqrt(variance / logs.length);
        return new Ratio(Math.exp(mean), Math.exp(mean - margin), Math.exp(mean + margin), logs.length);
    }

    String atMost(double limit) {
        return high <= limit ? "met" : low > limit ? "MISSED" : "undecided";
    }

    String atLeast(double limit) {
        return low >= limit ? "met" : high < limit ? "MISSED" : "undecided";
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.3f (%.3f-%.3f), n=%d", mean, low, high, pairs);
    }

    /** Past the table, the first terms of the series in 1/freedom are right to three digits. */
    private static double studentT(int freedom) {
        return freedom <= T.length ? T[freedom - 1] : 1.960 + 2.372 / freedom + 2.823 / freedom / freedom;
    }
}
