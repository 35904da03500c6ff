package regionscope.support;

import com.google.gson.JsonObject;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import regionscope.viewer.Main;

/** Runs the viewer. */
public final class Viewer {
    private Viewer() {
    }

    /** In this JVM, which saves a start-up. */
    public static Result run(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
        int status = Main.run(words, new PrintWriter(out), new PrintWriter(err));
        return new Result(status, out.toString(), err.toString());
    }

    /** Adds --json; it must succeed. */
    public static JsonObject json(Object... arguments) {
        List<Object> words = new ArrayList<>(List.of(arguments));
        words.add("--json");
        return run(words.toArray()).json();
    }

    /** Through bin/regionscope, to its end. */
    public static Result launch(Object... arguments) {
        try (Child child = start(arguments)) {
            return child.finish();
        }
    }

    /** Through bin/regionscope, for a command that keeps running. */
    public static Child start(Object... arguments) {
        List<String> command = new ArrayList<>(List.of(Build.LAUNCHER.toString()));
        Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
        return new Child(new ProcessBuilder(command));
    }
}
