package regionscope.support;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The command line of a JVM that runs one of tests/jvm/programs. It has no agent unless asked. */
public final class Launch {
    private final Vm vm;
    private final List<String> program = new ArrayList<>();
    private final List<String> flags = new ArrayList<>();
    private final List<String> wrapper = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private List<String> collectorFlags;

    private Launch(Vm vm) {
        this.vm = vm;
        collectorFlags = vm.flags();
    }

    public static Launch of(Vm vm, String mainClass, Object... arguments) {
        Launch launch = new Launch(vm);
        launch.program.add(mainClass);
        Arrays.stream(arguments).map(String::valueOf).forEach(launch.program::add);
        return launch;
    }

    public Launch agent() {
        return agent("");
    }

    public Launch agent(String options) {
        return flags("-agentpath:" + Build.AGENT + (options.isEmpty() ? "" : "=" + options));
    }

    /** JVM flags. They come after the harness's own, such as -Xmx256m, and so override them. */
    public Launch flags(String... more) {
        return flags(List.of(more));
    }

    public Launch flags(List<String> more) {
        flags.addAll(more);
        return this;
    }

    /** Replaces the flags that choose the collector, for one that is not in the matrix. */
    public Launch collector(String... replacement) {
        collectorFlags = List.of(replacement);
        return this;
    }

    public Launch env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    /** Words to put before java, as in {@code wrapper("taskset", "-c", "0")}. */
    public Launch wrapper(Object... words) {
        Arrays.stream(words).map(String::valueOf).forEach(wrapper::add);
        return this;
    }

    public List<String> command() {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(vm.tool("java"), "-Xmx256m", "-cp", Build.programClassPath(),
                "-Djava.library.path=" + Build.NATIVE + ":/usr/lib/x86_64-linux-gnu/jni"
                        + ":/usr/lib/aarch64-linux-gnu/jni"));
        if (vm.jdk() >= 25) {
            command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"));
        }
        command.addAll(collectorFlags);
        command.addAll(flags);
        command.addAll(program);
        return command;
    }

    public Target start() {
        Path folder = Scratch.folder();
        ProcessBuilder builder = new ProcessBuilder(command()).directory(folder.toFile());
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        builder.environment().putAll(environment);
        return new Target(vm, builder, folder);
    }

    /** Runs it to its end, with nothing on its standard input. */
    public Result run() {
        try (Target target = start()) {
            return target.finish();
        }
    }
}
