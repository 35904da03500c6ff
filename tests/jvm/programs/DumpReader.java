import java.io.File;
import java.util.List;

/** Usage: {@code DumpReader FILE}. Has VisualVM's heap library find the largest retainers in a heap dump. */
public final class DumpReader {
    private static final String LIBRARY = "org.graalvm.visualvm.lib.jfluid.heap.";

    public static void main(String[] args) throws ReflectiveOperationException {
        Object heap = Class.forName(LIBRARY + "HeapFactory").getMethod("createHeap", File.class)
                .invoke(null, new File(args[0]));
        List<?> largest = (List<?>) Class.forName(LIBRARY + "Heap")
                .getMethod("getBiggestObjectsByRetainedSize", int.class).invoke(heap, 20);
        System.out.println(largest.size() + " retainers");
    }
}
