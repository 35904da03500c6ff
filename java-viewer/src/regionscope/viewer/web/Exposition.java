package regionscope.viewer.web;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Gathers samples into Prometheus's text format, which wants those of one metric together. */
final class Exposition {
    private static final int LONGEST_LABEL = 200;

    /** The lines of samples, by the two comment lines that head them. */
    private final Map<String, StringBuilder> families = new LinkedHashMap<>();

    /**
     * A name that ends in _total is a counter, and any other a gauge.
     *
     * @param value null for unknown, which leaves the sample out
     * @param labels names and values in turn
     */
    void add(String name, String help, Number value, String... labels) {
        if (value == null || !Double.isFinite(value.doubleValue())) {
            return;
        }
        String metric = "regionscope_" + name;
        var pairs = new StringJoiner(",", "{", "}").setEmptyValue("");
        for (int i = 0; i < labels.length; i += 2) {
            pairs.add(labels[i] + "=\"" + escaped(labels[i + 1]) + "\"");
        }
        String type = name.endsWith("_total") ? "counter" : "gauge";
        family("# HELP " + metric + " " + help + "\n# TYPE " + metric + " " + type + "\n").append(metric).append(pairs)
                .append(' ').append(new BigDecimal(value.toString()).stripTrailingZeros().toPlainString()).append('\n');
    }

    void addAll(Exposition other) {
        other.families.forEach((heading, samples) -> family(heading).append(samples));
    }

    @Override
    public String toString() {
        var text = new StringBuilder();
        families.forEach((heading, samples) -> text.append(heading).append(samples));
        return text.toString();
    }

    private StringBuilder family(String heading) {
        return families.computeIfAbsent(heading, same -> new StringBuilder());
    }

    private static String escaped(String text) {
        return text.substring(0, Math.min(LONGEST_LABEL, text.length())).replace("\\", "\\\\").replace("\"", "\\\"")
                .replaceAll("\\p{Cc}", "\uFFFD");
    }
}
