package regionscope.bench.overhead;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What a JVM is run with, and how a profile shows it: the start of its threads' names, and its frames. */
record Variant(String name, List<String> flags, Pattern threads, Pattern code) {
    private static final Pattern NOTHING = Pattern.compile("(?!)");

    static final Variant NONE = new Variant("no agent", List.of(), NOTHING, NOTHING);
    static final Variant JFR = new Variant("JFR", List.of("-XX:StartFlightRecording", "-Xlog:jfr+startup=off"),
            Pattern.compile("JFR "), Pattern.compile("Jfr|jfr_|SR_handler|SuspendedThreadTask"));

    /** An agent's threads are known by its frames, and ours by their name too. */
    static Variant agent(Path library, String options) {
        String file = library.getFileName().toString();
        String name = file.replaceAll("^lib|\\.so$", "");
        return new Variant(name, List.of("-agentpath:" + library + (options.isEmpty() ? "" : "=" + options)),
                Pattern.compile(Pattern.quote(name)),
                Pattern.compile(Pattern.quote(file) + "|Jvmti|AsyncGetCallTrace"));
    }
}
