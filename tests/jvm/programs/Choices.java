import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.TreeSet;
import regionscope.api.RegionScope;

/** Uses the Java API on its main thread, on command. "select 1" goes through a copy in another class loader. */
public final class Choices {
    private static final Deque<AutoCloseable> OPEN = new ArrayDeque<>();
    private static final Class<?>[] COPIES = {RegionScope.class, null};

    private Choices() {
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            System.out.println(run(line.split(" ")));
        }
    }

    private static Object run(String[] words) throws Exception {
        switch (words[0]) {
            case "select":
            case "deselect":
                OPEN.push((AutoCloseable) call(words));
                return "done";
            case "close":
                OPEN.pop().close();
                return "done";
            case "selectedThreads":
                TreeSet<String> names = new TreeSet<>();
                ((List<?>) call(words)).forEach(thread -> names.add(((Thread) thread).getName()));
                return names;
            case "unload":
                WeakReference<Class<?>> copy = new WeakReference<>(COPIES[1]);
                COPIES[1] = null;
                for (int attempt = 0; attempt < 100 && copy.get() != null; attempt++) {
                    System.gc();
                }
                return copy.get() == null;
            default:
                return call(words);
        }
    }

    private static Object call(String[] words) throws ReflectiveOperationException {
        int copy = words.length > 1 ? 1 : 0;
        if (COPIES[copy] == null) {
            URL jar = RegionScope.class.getProtectionDomain().getCodeSource().getLocation();
            COPIES[copy] = new URLClassLoader(new URL[] {jar}, null).loadClass(RegionScope.class.getName());
        }
        return COPIES[copy].getMethod(words[0]).invoke(null);
    }
}
