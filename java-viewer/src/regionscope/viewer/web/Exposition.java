package regionscope.viewer.web;

import java.math.BigDecimal;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Gathers samples into Prometheus's text format, which wants those of one metric together. */
final class Exposition {
    private static final int LONGEST_LABEL = 200;

    /** The lines of samples, by the two comment lines that head them. */
    private final Map<String, StringBuilder> families = new LinkedHashMap<>();
    /** Two long names can be cut to the same label, and Prometheus refuses a series that comes twice. */
    private final Set<String> series = new HashSet<>();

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
        if (!series.add(metric + pairs)) {
            return;
        }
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

    /** A long name loses its middle: a field's own name is at the end. */
    private static String escaped(String text) {
        String cut = text.length() <= LONGEST_LABEL ? text
                : text.substring(0, LONGEST_LABEL / 2) + "..." + text.substring(text.length() - LONGEST_LABEL / 2);
        return cut.replace("\\", "\\\\").replace("\"", "\\\"").replaceAll("[\\p{Cc}\\p{Cs}]", "\uFFFD");
    }
}
