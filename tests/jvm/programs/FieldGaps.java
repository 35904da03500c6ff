import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** For each class named, prints how far its field "hot" is from the header, the end, and all but padding fields. */
public final class FieldGaps {
    private static final int LONGEST_HEADER = 16;

    private FieldGaps() {
    }

    public static void main(String[] names) throws ReflectiveOperationException {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        for (String name : names) {
            Class<?> last = Class.forName(name);
            long hot = unsafe.objectFieldOffset(last.getSuperclass().getDeclaredField("hot"));
            long nearest = hot - LONGEST_HEADER;
            long end = 0;
            for (Class<?> type = last; type != null; type = type.getSuperclass()) {
                for (Field field : type.getDeclaredFields()) {
                    long offset = unsafe.objectFieldOffset(field);
                    end = Math.max(end, offset);
                    if (!field.getName().startsWith("pad") && offset != hot) {
                        nearest = Math.min(nearest, Math.abs(offset - hot));
                    }
                }
            }
            System.out.println(Math.min(nearest, end - hot));
        }
    }
}
