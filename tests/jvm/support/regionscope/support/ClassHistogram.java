package regionscope.support;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JVM's own count of live objects and bytes by class name, from GC.class_histogram. */
public record ClassHistogram(Map<String, Long> objects, Map<String, Long> bytes) {
    /** The two commands change a little, and only the JVM's report has some of its tables on JDK 8 and 11. */
    private static final long DRIFT_BYTES = 4096;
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

    /** A concurrent collector does not always collect for the histogram, which then counts weak referents. */
    public static ClassHistogram afterCollection(Target target) {
        target.diagnose("GC.run");
        return parse(target.diagnose("GC.class_histogram"));
    }

    /**
     * What a view has too many must be declared doubtful. An estimate may not have more than 0.5% of the heap,
     * whatever it declares; on ZGC, where a stale word can lead to an old copy, no more than twice what is there.
     */
    private long mostExcess(HeapView view, long bytesThere) {
        long own = view.text("jvm.collector").contains("ZGC") ? bytesThere : bytesWithoutFillers() / 200;
        return Math.min(view.number("heap.doubtful_bytes"),
                view.text("scan.quality").equals("estimated") ? own : Long.MAX_VALUE);
    }

    /** No class has fewer objects in the view, and all that they have more is declared doubtful. */
    public void assertClasses(HeapView view, List<String> names) {
        long excess = 0;
        for (String name : names) {
            assertTrue(view.objects(name) >= objects.get(name),
                    () -> view.objects(name) + " of the " + objects.get(name) + " objects of " + name + ": " + view);
            excess += view.classTotal(name, "bytes") - bytes.get(name);
        }
        assertTrue(excess <= mostExcess(view, names.stream().mapToLong(bytes::get).sum()),
                excess + " bytes too many: " + view);
    }

    /** The same for the whole heap. */
    public void assertTotal(HeapView view, int jdk) {
        long doubtful = mostExcess(view, bytesWithoutFillers());
        long ints = view.classTotal("[I", "bytes");
        long excess = view.number("heap.live_bytes") - ints - bytesWithoutFillers();
        assertTrue(excess >= -DRIFT_BYTES && excess <= DRIFT_BYTES + doubtful,
                excess + " bytes more than the histogram's: " + view);
        long excessInts = ints - bytes.get("[I");
        assertTrue((excessInts >= 0 || jdk < 19) && excessInts <= doubtful,
                excessInts + " bytes of int[] more than the histogram's: " + view);
    }

    /** Collectors plug holes with classes of their own, and before JDK 19 with int[], so that goes too. */
    public long bytesWithoutFillers() {
        return bytes.entrySet().stream()
                .filter(row -> !row.getKey().equals("[I") && !row.getKey().contains("jdk.internal.vm.Filler"))
                .mapToLong(Map.Entry::getValue).sum();
    }
}
