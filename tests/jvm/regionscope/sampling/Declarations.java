package regionscope.sampling;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import regionscope.support.Build;

/** What the test programs and their libraries declare. Reflection hides some of the JDK's own, so it is let be. */
final class Declarations implements AutoCloseable {
    private final URLClassLoader loader;

    Declarations() throws IOException {
        String[] entries = Build.programClassPath().split(":");
        URL[] urls = new URL[entries.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = Path.of(entries[i]).toUri().toURL();
        }
        loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
    }

    void assertField(String className, String field) throws ClassNotFoundException {
        if (!field.equals("(header)")) {
            assertEquals(className.startsWith("["), field.equals("[]"), className + " " + field);
        }
        if (isOwn(className) && isNamed(field)) {
            assertTrue(find(className, field).isPresent(), className + " has no field " + field);
        }
    }

    void assertMethod(String fullName) throws ClassNotFoundException {
        String className = fullName.substring(0, fullName.lastIndexOf('.'));
        String name = fullName.substring(className.length() + 1);
        assertTrue(!isOwn(className) || name.startsWith("<") || Arrays.stream(load(className).getDeclaredMethods())
                .anyMatch(method -> method.getName().equals(name)), "there is no " + fullName);
    }

    /** Whether threads can go on writing it once its object is made. */
    boolean canChange(String className, String field) throws ClassNotFoundException {
        return !isOwn(className) || !isNamed(field)
                || !Modifier.isFinal(find(className, field).orElseThrow().getModifiers());
    }

    @Override
    public void close() throws IOException {
        loader.close();
    }

    private static boolean isOwn(String className) {
        return !className.matches("(\\[|java\\.|jdk\\.|sun\\.).*|.*\\$\\$Lambda.*");
    }

    private static boolean isNamed(String field) {
        return !field.equals("[]") && !field.equals("(header)");
    }

    private Class<?> load(String className) throws ClassNotFoundException {
        return Class.forName(className, false, loader);
    }

    private Optional<Field> find(String className, String name) throws ClassNotFoundException {
        return Stream.<Class<?>>iterate(load(className), type -> type != null, Class::getSuperclass)
                .flatMap(type -> Arrays.stream(type.getDeclaredFields()))
                .filter(field -> field.getName().equals(name)).findFirst();
    }
}
