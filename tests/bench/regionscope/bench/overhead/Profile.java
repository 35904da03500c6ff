package regionscope.bench.overhead;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Pattern;
import regionscope.support.Command;
import regionscope.support.Scratch;
import regionscope.support.Target;

/**
 * A JVM's CPU time as perf sampled it, with the part that a tool caused. One rule serves every tool. It misses what
 * a tool costs the application's caches, the compiling of its Java code, and work in the kernel's interrupts.
 */
record Profile(Map<Place, Integer> samples) {
    /** A prime, so that it does not fall into step with the kernel's tick or a tool's timer. */
    private static final int HZ = 2999;
    /** Timers, signals and safe reads. A JVM with no tool makes next to none of these calls. */
    private static final Pattern KERNEL = Pattern.compile(
            "posix_cpu_timer|arch_do_signal|do_notify_resume|rt_sigreturn|__restore_rt|process_vm_|sys_getpid");

    /** Where a sample fell. */
    enum Place { APPLICATION, OWN_THREADS, INTERRUPTIONS }

    static Profile take(Target target, Variant tool, int seconds) {
        Path data = Scratch.folder().resolve("perf.data");
        Command.run("perf", "record", "--quiet", "--no-buildid", "--event", "cpu-clock", "--freq", HZ, "-g",
                "--pid", target.pid(), "--output", data, "--", "sleep", seconds).ok();
        return parse(Command.run("perf", "script", "--input", data, "--fields", "comm,ip,sym,dso", "--no-inline",
                "--max-stack", 24).ok(), tool);
    }

    /** Each sample is a paragraph: its thread's name, then a line for each frame. */
    static Profile parse(String script, Variant tool) {
        Map<Place, Integer> samples = new EnumMap<>(Place.class);
        for (String sample : script.strip().split("\n\n+")) {
            String[] threadAndStack = (sample + "\n").split("\n", 2);
            boolean interrupted = tool.code().matcher(threadAndStack[1]).find()
                    || KERNEL.matcher(threadAndStack[1]).find();
            samples.merge(tool.threads().matcher(threadAndStack[0].strip()).lookingAt() ? Place.OWN_THREADS
                    : interrupted ? Place.INTERRUPTIONS : Place.APPLICATION, 1, Integer::sum);
        }
        return new Profile(samples);
    }

    double percent(Place place) {
        return 100.0 * samples.getOrDefault(place, 0) / total();
    }

    double toolPercent() {
        return 100 - percent(Place.APPLICATION);
    }

    /** Half of the 95% interval that comes from counting samples. */
    double margin() {
        return 1.96 * Math.sqrt(toolPercent() * percent(Place.APPLICATION) / total());
    }

    @Override
    public String toString() {
        return Table.text("%.2f%% +-%.2f (threads %.2f)", toolPercent(), margin(), percent(Place.OWN_THREADS));
    }

    private int total() {
        return samples.values().stream().mapToInt(Integer::intValue).sum();
    }
}
