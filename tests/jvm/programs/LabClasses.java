import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Many classes, or many loaders, made from one class file. */
public final class LabClasses {
    /** Its name is changed for each copy that is to be a class of its own. */
    public static final class Copy00000 {
        public static Object shared;
        public Object own;
    }

    private static final class Loader extends ClassLoader {
        Class<?> define(byte[] code) {
            return defineClass(null, code, 0, code.length);
        }
    }

    private LabClasses() {
    }

    private static byte[] code() throws IOException {
        try (InputStream in = LabClasses.class.getResourceAsStream("LabClasses$Copy00000.class")) {
            byte[] code = new byte[in.available()];
            new DataInputStream(in).readFully(code);
            return code;
        }
    }

    /** Classes of different names in one loader, each with an instance and a static field in use. */
    static Object distinct(int count) throws ReflectiveOperationException, IOException {
        String code = new String(code(), StandardCharsets.ISO_8859_1);
        Loader loader = new Loader();
        List<Object> instances = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String renamed = code.replace("Copy00000", String.format(Locale.ROOT, "Copy%05d", i));
            Class<?> type = loader.define(renamed.getBytes(StandardCharsets.ISO_8859_1));
            Object instance = type.getConstructor().newInstance();
            type.getField("shared").set(null, new int[4]);
            type.getField("own").set(instance, new int[4]);
            instances.add(instance);
        }
        return instances;
    }

    /** Loaders, each of which only a static field of the next one's class holds. */
    static Object chain(int count) throws ReflectiveOperationException, IOException {
        byte[] code = code();
        Object last = null;
        for (int i = 0; i < count; i++) {
            Class<?> type = new Loader().define(code);
            type.getField("shared").set(null, last);
            last = type.getConstructor().newInstance();
        }
        return last;
    }
}
