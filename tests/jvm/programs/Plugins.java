import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Applications in class loaders of their own, which register a listener with their host. */
final class Plugins {
    private static final List<Runnable> LISTENERS = new ArrayList<>();
    private static final String APPLICATION = "Plugins$App000";

    /** Its name's digits are replaced to make another application. */
    public static final class App000 implements Runnable {
        private static final byte[] SETTINGS = new byte[100_000];
        private final Runnable task = () -> SETTINGS[0]++;

        @Override
        public void run() {
            task.run();
        }
    }

    /** Each application has its own copy. */
    public static final class Library {
    }

    static final class Loader extends ClassLoader {
        Class<?> define(String original, String name) throws IOException {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            try (InputStream input = Plugins.class.getResourceAsStream(original + ".class")) {
                for (int next = input.read(); next >= 0; next = input.read()) {
                    file.write(next);
                }
            }
            byte[] bytes = file.toString("ISO-8859-1").replace(original, name).getBytes(StandardCharsets.ISO_8859_1);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    private Plugins() {
    }

    /** Deploys the same application again. The old one's listener stays, unless it is to be removed. */
    static void deploy(boolean removeOld) {
        if (removeOld) {
            forget();
        }
        start(APPLICATION);
    }

    static void deployAnother() {
        start(String.format("Plugins$App%03d", LISTENERS.size() + 1));
    }

    static void forget() {
        LISTENERS.clear();
    }

    private static void start(String name) {
        try {
            Loader loader = new Loader();
            loader.define("Plugins$Library", "Plugins$Library").getConstructor().newInstance();
            LISTENERS.add((Runnable) loader.define(APPLICATION, name).getConstructor().newInstance());
        } catch (IOException | ReflectiveOperationException e) {
            if (e.getCause() instanceof OutOfMemoryError) {
                throw (OutOfMemoryError) e.getCause();
            }
            throw new IllegalStateException(e);
        }
    }
}
