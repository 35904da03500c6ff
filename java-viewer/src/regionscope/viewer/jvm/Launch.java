package regionscope.viewer.jvm;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * How a JVM was started, as far as its command line and environment show.
 *
 * @param flags the JVM's own, in the order in which they take effect
 * @param main the class, module or jar, without the application's arguments; null if there is none to be seen
 */
public record Launch(List<String> flags, String main) {
    private static final Set<String> TAKE_A_VALUE = Set.of("-cp", "-classpath", "--class-path", "-p", "--module-path",
            "--upgrade-module-path", "--add-modules", "--add-opens", "--add-exports", "--add-reads", "--patch-module",
            "--limit-modules", "--enable-native-access", "--source");

    public static Launch of(JvmProcess process) {
        List<String> environment = process.strings("environ");
        var flags = new ArrayList<>(words(environment, "JAVA_TOOL_OPTIONS="));
        flags.addAll(words(environment, "JDK_JAVA_OPTIONS="));
        List<String> line = process.strings("cmdline");
        boolean java = !line.isEmpty() && ("/" + line.get(0)).endsWith("/java");
        String main = java || line.isEmpty() ? null : line.get(0);
        for (int i = 1; i < line.size() && (main == null || !java); i++) {
            String word = line.get(i);
            if (TAKE_A_VALUE.contains(word)) {
                i++;
            } else if (word.startsWith("-") || word.startsWith("@")) {
                // The JDK's tools take the JVM's flags behind -J.
                flags.add(word.startsWith("-J") ? word.substring(2) : word);
            } else if (java) {
                main = word;
            }
        }
        flags.addAll(words(environment, "_JAVA_OPTIONS="));
        return new Launch(flags, main);
    }

    boolean disablesAttach() {
        return enabled("DisableAttachMechanism");
    }

    /** Then any handler of SIGQUIT is the application's, and means something else. */
    boolean reducesSignals() {
        return flags.contains("-Xrs") || enabled("ReduceSignalUsage");
    }

    private boolean enabled(String flag) {
        return flags.lastIndexOf("-XX:+" + flag) > flags.lastIndexOf("-XX:-" + flag);
    }

    private static List<String> words(List<String> environment, String prefix) {
        for (String variable : environment) {
            if (variable.startsWith(prefix)) {
                return List.of(variable.substring(prefix.length()).split("\\s+"));
            }
        }
        return List.of();
    }
}
