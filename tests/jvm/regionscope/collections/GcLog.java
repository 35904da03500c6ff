package regionscope.collections;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import regionscope.support.Vm;

/** The pauses in a JVM's own log of its collections. */
final class GcLog {
    static final String NAME = "gc.log";

    /** The last word in brackets, which may be "System.gc()". */
    private static final String CAUSE = "\\(((?:[^()]|\\(\\))+)\\)";
    private static final Pattern PAUSE = Pattern.compile(
            "GC\\((\\d+)\\) (?:[yYO]: )?Pause (.*?)(?: \\d+M->(\\d+)M\\(\\d+M\\))? ([\\d.]+)ms");
    private static final Pattern LAST_CAUSE = Pattern.compile(".*?" + CAUSE + "(?: \\(Evacuation Failure.*)?$");
    private static final Pattern Z_START = Pattern.compile("GC\\((\\d+)\\) \\w+ Collection " + CAUSE + "$");
    private static final Pattern OLD_PAUSE = Pattern.compile(
            "\\[(Full GC|GC remark|GC pause|GC)(?: " + CAUSE + ")?.*?(?:->(\\d+)([KM])\\(\\w+\\))?, ([\\d.]+) secs]");

    /** The cause and the bytes are null where the log does not give them. */
    record Pause(String kind, String cause, double millis, Long usedAfter) {
    }

    private GcLog() {
    }

    static String flag(Vm vm) {
        if (vm.jdk() == 8) {
            return "-Xloggc:" + NAME;
        }
        return "-Xlog:gc" + (vm.collector().isZ() ? ",gc+start,gc+phases" : "") + ":file=" + NAME + ":none";
    }

    static List<Pause> read(Vm vm, Path folder) throws IOException {
        List<String> lines = Files.readAllLines(folder.resolve(NAME));
        return vm.jdk() == 8 ? parseOld(lines) : parse(lines);
    }

    private static List<Pause> parse(List<String> lines) {
        List<Pause> pauses = new ArrayList<>();
        Map<String, String> cycleCauses = new HashMap<>();
        for (String line : lines) {
            Matcher start = Z_START.matcher(line);
            Matcher pause = PAUSE.matcher(line);
            if (start.find()) {
                cycleCauses.put(start.group(1), start.group(2));
            } else if (pause.find()) {
                String title = pause.group(2);
                String kind = title.startsWith("Young") ? "young"
                        : title.startsWith("Full") || title.startsWith("Degenerated") ? "full" : "concurrent";
                Matcher cause = LAST_CAUSE.matcher(title);
                boolean named = (title.startsWith("Young") || title.startsWith("Full")) && cause.matches();
                pauses.add(new Pause(kind, named ? cause.group(1) : cycleCauses.get(pause.group(1)),
                        Double.parseDouble(pause.group(4)),
                        pause.group(3) == null ? null : Long.parseLong(pause.group(3)) << 20));
            }
        }
        return pauses;
    }

    /** G1's cleanup is left out, since JDK 8 tells no agent of it. Lines of concurrent phases may cut into others. */
    private static List<Pause> parseOld(List<String> lines) {
        List<Pause> pauses = new ArrayList<>();
        String text = String.join("\n", lines).replaceAll("[\\d.]+: \\[GC (concurrent|cleanup)[^]]*]\n?", "");
        for (Matcher pause = OLD_PAUSE.matcher(text); pause.find();) {
            String kind = Map.of("Full GC", "full", "GC remark", "concurrent").getOrDefault(pause.group(1), "young");
            Long used = pause.group(3) == null ? null
                    : Long.parseLong(pause.group(3)) << ("K".equals(pause.group(4)) ? 10 : 20);
            pauses.add(new Pause(kind, pause.group(2),
                    Double.parseDouble(pause.group(5)) * 1000, used));
        }
        return pauses;
    }
}
