import java.io.File;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import org.graalvm.visualvm.lib.jfluid.heap.FieldValue;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;
import org.graalvm.visualvm.lib.jfluid.heap.Instance;
import org.graalvm.visualvm.lib.jfluid.heap.JavaClass;
import org.graalvm.visualvm.lib.jfluid.heap.ObjectArrayInstance;
import org.graalvm.visualvm.lib.jfluid.heap.ObjectFieldValue;
import org.graalvm.visualvm.lib.jfluid.heap.PrimitiveArrayInstance;

/**
 * Usage: {@code DumpWaste FILE}. Finds waste in a heap dump with VisualVM's library, and prints "KIND FIELD BYTES" for
 * each field outside the JDK, then "seconds TIME". Of the collections it knows the usual lists and hash maps, and
 * concurrent maps that were never used. It takes references for compressed, and an object that several fields lead to
 * counts for the first in the dump.
 */
public final class DumpWaste {
    private static final int ARRAY_HEADER = 16;
    private static final int REFERENCE = 4;

    private final Map<String, Long> waste = new HashMap<>();
    private final Map<String, Set<String>> contents = new HashMap<>();
    private final Map<Long, BitSet> seen = new HashMap<>();
    private final ArrayDeque<Instance> queue = new ArrayDeque<>();

    public static void main(String[] args) throws IOException {
        long start = System.nanoTime();
        Heap heap = HeapFactory.createHeap(new File(args[0]));
        var finder = new DumpWaste();
        for (JavaClass type : heap.getAllClasses()) {
            finder.follow(type.getStaticFieldValues());
        }
        for (Iterator<Instance> all = heap.getAllInstancesIterator(); all.hasNext();) {
            Instance instance = all.next();
            if (!isJdk(instance.getJavaClass())) {
                finder.follow(instance.getFieldValues());
            }
        }
        finder.waste.forEach((row, bytes) -> System.out.println(row + " " + bytes));
        System.out.println("seconds " + (System.nanoTime() - start) / 1e9);
    }

    private static boolean isJdk(JavaClass type) {
        String name = type.getName();
        return name.startsWith("java.") || name.startsWith("javax.") || name.startsWith("jdk.")
                || name.startsWith("sun.") || name.startsWith("com.sun.") || type.isArray();
    }

    private void follow(Iterable<FieldValue> values) {
        for (FieldValue value : values) {
            JavaClass owner = value.getField().getDeclaringClass();
            if (value instanceof ObjectFieldValue reference && !isJdk(owner) && offer(reference.getInstance())) {
                String field = owner.getName() + "." + value.getField().getName();
                while (!queue.isEmpty()) {
                    visit(field, queue.pop());
                }
            }
        }
    }

    private boolean offer(Instance target) {
        String name = target == null ? "" : target.getJavaClass().getName();
        boolean plumbing = target instanceof ObjectArrayInstance || name.equals("java.lang.String")
                || name.startsWith("java.util.") && (name.contains("Map") || name.contains("Set")
                || name.contains("List") || name.contains("Collection"));
        return plumbing && isNew(target) && queue.add(target);
    }

    private boolean isNew(Instance instance) {
        BitSet bits = seen.computeIfAbsent(instance.getInstanceId() >>> 24, part -> new BitSet());
        int bit = (int) (instance.getInstanceId() & 0xffffff) >> 3;
        boolean fresh = !bits.get(bit);
        bits.set(bit);
        return fresh;
    }

    private void visit(String field, Instance instance) {
        if (instance instanceof ObjectArrayInstance array) {
            array.getValues().forEach(this::offer);
            return;
        }
        switch (instance.getJavaClass().getName()) {
            case "java.lang.String" -> string(field, instance);
            case "java.util.ArrayList" -> collection(field, instance, "elementData");
            case "java.util.HashMap", "java.util.LinkedHashMap" -> collection(field, instance, "table");
            case "java.util.concurrent.ConcurrentHashMap" -> {
                if (instance.getValueOfField("table") == null) {
                    waste.merge("empty-collections " + field, instance.getSize(), Long::sum);
                }
            }
            default -> { }
        }
        for (FieldValue value : instance.getFieldValues()) {
            if (value instanceof ObjectFieldValue reference) {
                offer(reference.getInstance());
            }
        }
    }

    private void string(String field, Instance string) {
        var array = (PrimitiveArrayInstance) string.getValueOfField("value");
        long bytes = string.getSize() + (isNew(array) ? array.getSize() : 0);
        if (!contents.computeIfAbsent(field, first -> new HashSet<>()).add(String.join(",", array.getValues()))) {
            waste.merge("duplicate-strings " + field, bytes, Long::sum);
        }
    }

    private void collection(String field, Instance collection, String arrayName) {
        int size = (Integer) collection.getValueOfField("size");
        var array = (ObjectArrayInstance) collection.getValueOfField(arrayName);
        long arrayBytes = array == null || array.getLength() == 0 ? 0 : array.getSize();
        long slots = arrayName.equals("table") ? Long.highestOneBit((long) Math.ceil(size / 0.75) * 2 - 1) : size;
        long spare = arrayBytes - (ARRAY_HEADER + slots * REFERENCE + 7) / 8 * 8;
        if (size == 0) {
            waste.merge("empty-collections " + field, collection.getSize() + arrayBytes, Long::sum);
        } else if (spare > 0) {
            waste.merge("spare-capacity " + field, spare, Long::sum);
        }
    }
}
