package regionscope.support;

import java.util.Arrays;
import java.util.List;

/** Runs any program to its end. */
public final class Command {
    private Command() {
    }

    public static Result run(Object... words) {
        return run(Arrays.stream(words).map(String::valueOf).toList());
    }

    public static Result run(List<String> words) {
        return run(new ProcessBuilder(words));
    }

    public static Result run(ProcessBuilder builder) {
        try (Child child = new Child(builder)) {
            return child.finish();
        }
    }
}
