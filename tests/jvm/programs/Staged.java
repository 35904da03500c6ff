import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * Usage: {@code Staged CLASS [ARGUMENT...]}. Prints "ready", then runs that class's main once for each line
 * of input and prints "done NANOSECONDS". So a workload's JVM can be examined before and after the work.
 */
public final class Staged {
    public static void main(String[] args) throws Exception {
        Method main = Class.forName(args[0]).getMethod("main", String[].class);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        System.out.println("ready");
        while (input.readLine() != null) {
            long start = System.nanoTime();
            main.invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
            System.out.println("done " + (System.nanoTime() - start));
        }
    }
}
