import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.IntFunction;

/** Classes that can be unloaded: each call defines the plug-in's classes afresh, in a loader of their own. */
final class LabLoaders {
    /** Only a static field of its class holds the parts, and only an instance holds the class. */
    public static final class Plugin implements IntFunction<Object> {
        private static Part[] parts;

        @Override
        public Object apply(int count) {
            parts = new Part[count];
            for (int i = 0; i < count; i++) {
                parts[i] = new Part();
                parts[i].sibling = parts[i / 2];
            }
            return this;
        }
    }

    static final class Part {
        Part sibling;
    }

    private LabLoaders() {
    }

    /** Returns the only root of a new loader, its classes and that many parts. */
    static Object load(int parts) throws ReflectiveOperationException, IOException {
        URL[] path = {LabLoaders.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(path, null)) {
            Object plugin = loader.loadClass("LabLoaders$Plugin").getConstructor().newInstance();
            return ((IntFunction<?>) plugin).apply(parts);
        }
    }
}
