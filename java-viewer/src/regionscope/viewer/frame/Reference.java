package regionscope.viewer.frame;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The agent's description of its figures. It is the manual's reference.md, which is written from the agent's own
 * tables and packed with the viewer, so it also serves for files that an older agent wrote.
 */
public final class Reference {
    private static final List<String> TABLES = new ArrayList<>();
    /** By each figure's path, its unit or the words that it can be. */
    private static final Map<String, String> UNITS = new LinkedHashMap<>();
    private static final List<Metric> METRICS = new ArrayList<>();

    /** The labels are by name, each with the key in the figure's row that gives its value. */
    public record Metric(String name, Map<String, String> labels, String path, Unit unit, String meaning) {
    }

    static {
        String heading = "";
        for (String line : read().split("\n")) {
            if (line.startsWith("## ")) {
                heading = line;
            } else if (line.startsWith("### ")) {
                TABLES.add(line.substring("### ".length()));
            } else if (line.startsWith("| `")) {
                String[] cells = line.split("\\|");
                if ("## Metrics".equals(heading)) {
                    METRICS.add(metric(bare(cells[1]), bare(cells[2]), bare(cells[3])));
                } else {
                    UNITS.put(bare(cells[1]), cells[2].strip().replace(", or null", ""));
                }
            }
        }
    }

    private Reference() {
    }

    public static List<String> tables() {
        return List.copyOf(TABLES);
    }

    public static List<Metric> metrics() {
        return List.copyOf(METRICS);
    }

    /** The words that the figure at a path such as "advice[].kind" can be. */
    public static List<String> words(String path) {
        return List.of(bare(UNITS.get(path)).split(", "));
    }

    /** A figure that only a later agent has is shown as it was written, as an identifier is. */
    public static Unit unit(String path) {
        return UNITS.containsKey(path) ? Unit.named(UNITS.get(path)) : Unit.IDENTIFIER;
    }

    /** The series is "name", or "name{label,label=key}". */
    private static Metric metric(String series, String path, String meaning) {
        String[] names = series.replace('{', ',').replace("}", "").split(",");
        var labels = new LinkedHashMap<String, String>();
        for (int i = 1; i < names.length; i++) {
            String[] sides = names[i].split("=");
            labels.put(sides[0], sides[sides.length - 1]);
        }
        return new Metric(names[0], labels, path, unit(path), meaning);
    }

    private static String bare(String cell) {
        return cell.strip().replace("`", "");
    }

    private static String read() {
        try (InputStream in = Reference.class.getResourceAsStream("/reference.md")) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
