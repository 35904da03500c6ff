package regionscope.counters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Counters as jcmd and jstat print them, decoded from docs/counters.md and with none of the viewer's code. */
record Counters(Map<String, String> values, String prefix) {
    static final String OWN = "regionscope.regions.";
    static final String SHENANDOAH = "sun.gc.shenandoah.regions.";

    private static final Pattern LINE = Pattern.compile("(?m)^([\\w.]+)=(?:\"(.*)\"|(-?\\d+))$");
    private static final long FIELD = (1L << 29) - 1;

    static Counters parse(String output, String prefix) {
        Map<String, String> values = new TreeMap<>();
        for (Matcher line = LINE.matcher(output); line.find();) {
            values.put(line.group(1), line.group(2) != null ? line.group(2) : line.group(3));
        }
        return new Counters(values, prefix);
    }

    String text(String name) {
        assertNotNull(values.get(name), name);
        return values.get(name);
    }

    long number(String name) {
        return Long.parseLong(text(name));
    }

    int regions() {
        return (int) number(prefix + "max_regions");
    }

    long usedKib(int region) {
        return word(region) & FIELD;
    }

    long liveKib(int region) {
        return word(region) >>> 29 & FIELD;
    }

    int flags(int region) {
        return (int) (word(region) >>> 58);
    }

    long usedBytes(int region) {
        return usedKib(region) * 1024 + remainder(4 * region);
    }

    /** Null if unknown. */
    Long liveBytes(int region) {
        return flags(region) < 32 ? null : liveKib(region) * 1024 + remainder(4 * region + 2);
    }

    /** The set cells as [from, to], in the order of the weights. */
    List<List<Long>> cells() {
        List<List<Long>> cells = new ArrayList<>();
        for (long to = 0; to < regions(); to++) {
            String row = text(prefix + "region." + to + ".matrix");
            for (int from = 0; from < 6 * row.length(); from++) {
                if ((row.charAt(from / 6) - 32 >> from % 6 & 1) != 0) {
                    cells.add(List.of((long) from, to));
                }
            }
        }
        return cells;
    }

    Map<List<Long>, Long> weightedCells() {
        List<Long> weights = new ArrayList<>();
        long weight = 0;
        long place = 1;
        for (char digit : text("regionscope.references.weights").toCharArray()) {
            weight += digit % 32 * place;
            place *= 32;
            if (digit < 64) {
                weights.add(weight);
                weight = 0;
                place = 1;
            }
        }
        List<List<Long>> cells = cells();
        assertEquals(cells.size(), weights.size(), "weights");
        return IntStream.range(0, cells.size()).boxed()
                .collect(Collectors.toMap(cells::get, weights::get));
    }

    private long word(int region) {
        return number(prefix + "region." + region + ".data");
    }

    private int remainder(int index) {
        String text = text(prefix + "remainders");
        return text.charAt(index) - 32 + 32 * (text.charAt(index + 1) - 32);
    }
}
