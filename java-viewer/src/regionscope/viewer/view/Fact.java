package regionscope.viewer.view;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import regionscope.viewer.frame.Node;
import regionscope.viewer.frame.Reference;
import regionscope.viewer.frame.Unit;
import regionscope.viewer.text.Units;

/**
 * A figure as people read it, by the unit that the reference gives it: "waste" and "3 MiB" for "waste_bytes": 3145728.
 *
 * @param lines one, or for a list of objects one for each
 */
public record Fact(String label, List<String> lines, boolean rows) {
    /** The evidence of a finding. */
    public static List<Fact> behind(Node finding) {
        return of("advice[].evidence.", finding.get("evidence"));
    }

    /** The members of an object, whose paths in the reference start with `prefix`. */
    static List<Fact> of(String prefix, Node object) {
        var facts = new ArrayList<Fact>();
        for (Map.Entry<String, Node> member : object.members().entrySet()) {
            Unit unit = Reference.unit(prefix + member.getKey());
            List<Node> items = member.getValue().items();
            boolean rows = !items.isEmpty() && !items.get(0).members().isEmpty();
            var lines = new ArrayList<String>();
            for (Node value : rows ? items : List.of(member.getValue())) {
                lines.add(text(prefix, unit, value));
            }
            facts.add(new Fact(label(member.getKey(), unit), lines, rows));
        }
        return facts;
    }

    @Override
    public String toString() {
        return label + ": " + (rows ? "(" + String.join("), (", lines) + ")" : lines.get(0));
    }

    /** The unit goes with the value, so it leaves the key. */
    private static String label(String key, Unit unit) {
        String label = switch (unit) {
            case BYTES -> key.replace("_bytes", "");
            case BYTES_PER_SECOND -> key.replace("bytes_per_s", "rate");
            case MILLISECONDS -> key.replace("_ms", "");
            case SECONDS -> key.replace("seconds", "time");
            case TIMESTAMP -> key.replace("timestamp_ms", "time");
            default -> key;
        };
        return label.replace('_', ' ');
    }

    private static String text(String prefix, Unit unit, Node value) {
        if (value.real() != null) {
            return number(unit, value);
        }
        if (value.text() != null || !value.present()) {
            return unit == Unit.CLASS ? Words.className(value) : Words.name(value);
        }
        var parts = new StringJoiner(", ").setEmptyValue("none");
        for (Node item : value.items()) {
            parts.add(text(prefix, unit, item));
        }
        for (Fact fact : of(prefix, value)) {
            parts.add(fact.toString());
        }
        // Without brackets, the list of node 0 alone would read as a count.
        boolean numbers = !value.items().isEmpty() && value.items().get(0).real() != null;
        return numbers ? "[" + parts + "]" : parts.toString();
    }

    private static String number(Unit unit, Node value) {
        return switch (unit) {
            case BYTES -> Units.bytes(value.whole());
            case BYTES_PER_SECOND -> Units.rate(value.real());
            case PER_SECOND -> Units.number(value.real()) + "/s";
            case SHARE -> Units.percent(value.real());
            case MILLISECONDS -> Units.duration(value.real());
            case SECONDS -> Units.duration(value.real() * 1000);
            case TIMESTAMP -> Instant.ofEpochMilli(value.whole()).truncatedTo(ChronoUnit.SECONDS).toString();
            case NUMBER -> Units.number(value.real());
            default -> value.text();
        };
    }
}
