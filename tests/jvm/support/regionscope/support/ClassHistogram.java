package regionscope.support;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JVM's own count of live objects and bytes by class name, from GC.class_histogram. */
public record ClassHistogram(Map<String, Long> objects, Map<String, Long> bytes) {
    private static final Pattern ROW = Pattern.compile("^ *\\d+: +(\\d+) +(\\d+) +(\\S+)", Pattern.MULTILINE);

    public static ClassHistogram parse(String text) {
        ClassHistogram histogram = new ClassHistogram(new HashMap<>(), new HashMap<>());
        for (Matcher row = ROW.matcher(text); row.find();) {
            histogram.objects.merge(row.group(3), Long.parseLong(row.group(1)), Long::sum);
            histogram.bytes.merge(row.group(3), Long.parseLong(row.group(2)), Long::sum);
        }
        if (histogram.objects.isEmpty()) {
            throw new AssertionError("not a histogram: " + text);
        }
        return histogram;
    }

    /** Collectors plug holes with classes of their own, and before JDK 19 with int[], so that goes too. */
    public long bytesWithoutFillers() {
        return bytes.entrySet().stream()
                .filter(row -> !row.getKey().equals("[I") && !row.getKey().contains("jdk.internal.vm.Filler"))
                .mapToLong(Map.Entry::getValue).sum();
    }
}
