package regionscope.bench;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Child;
import regionscope.support.Command;
import regionscope.support.Launch;
import regionscope.support.Result;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;
import regionscope.viewer.source.Source;

/** The CPU that status takes beside jstat's, and the size of a recording. */
final class ViewerBench {
    private static final int RUNS = 11;
    private static final int ROWS = 30_000;

    private ViewerBench() {
    }

    public static void main(String[] args) throws IOException {
        LabBench bench = new LabBench(args, List.of("status", "recording"), Map.of("minutes", "10"));
        if (bench.wants("status")) {
            status("-Xmx512m");
            status("-Xmx4g");
        }
        if (bench.wants("recording")) {
            recording(Duration.ofMinutes(bench.number("minutes")));
        }
    }

    private static Launch workload(int rows, String heap) {
        return Launch.of(Vm.DEFAULT, "H2Work", rows, "forever").flags(heap, "-XX:G1HeapRegionSize=1m").agent();
    }

    /** The JVM is suspended while it is looked at, so that it disturbs neither tool. */
    private static void status(String heap) {
        try (Target target = workload(ROWS / 3, heap).start()) {
            JsonObject first = target.awaitStatus("samples", document -> document.has("sampling"));
            // The tables of samples are at their largest after a whole window.
            Await.sleep(first.getAsJsonObject("sampling").get("window_ms").getAsLong());
            int regions = target.json("scan", "--max-pause", "10s").getAsJsonArray("regions").size();
            do {
                target.thaw();
                Await.sleep(20);
                target.freeze();
            } while (target.viewer("status").status() != 0);
            try {
                LabBench.heading("status of H2, %,d regions: median CPU of %d interleaved runs", regions, RUNS);
                compare(target);
            } finally {
                target.thaw();
            }
        }
    }

    private static void compare(Target target) {
        double[] jstat = new double[RUNS];
        double[] text = new double[RUNS];
        double[] json = new double[RUNS];
        for (int run = 0; run < RUNS; run++) {
            jstat[run] = cpuMillis(target.vm().tool("jstat"), "-gc", "local://" + target.pid());
            text[run] = cpuMillis(Build.LAUNCHER, "status", target.pid());
            json[run] = cpuMillis(Build.LAUNCHER, "status", target.pid(), "--json");
        }
        LabBench.report("jstat -gc", "%.0f ms", median(jstat));
        LabBench.report("status", "%.0f ms", median(text));
        LabBench.atMost("status / jstat -gc", "%.2f", median(text) / median(jstat), 1.5);
        LabBench.atMost("status --json / jstat -gc", "%.2f", median(json) / median(jstat), 1.5);
    }

    private static void recording(Duration length) throws IOException {
        Path file = Scratch.folder().resolve("h2.rec");
        try (Target target = workload(ROWS, "-Xmx1g").start()) {
            target.awaitStatus("the agent", document -> true);
            try (Child recorder = Viewer.start("record", target.pid(), "-o", file, "--duration",
                    length.toSeconds() + "s")) {
                recorder.patience(length.multipliedBy(2));
                recorder.waitFor().ok();
            }
        }
        AtomicLong frames = new AtomicLong();
        Source.open(file.toString()).follow(Duration.ZERO, frame -> frames.incrementAndGet() > 0);
        LabBench.heading("%d minutes of H2 in 1,024 regions, with default options", length.toMinutes());
        LabBench.report("frames", "%,.0f", frames.get());
        LabBench.atMost("size for ten minutes", "%.2f MB", Files.size(file) / 1e6 * 10 / length.toMinutes(), 10);
    }

    /** User and system time, children included, as the shell reports it. */
    private static double cpuMillis(Object... command) {
        List<Object> words = new ArrayList<>(List.of("bash", "-c", "LC_ALL=C TIMEFORMAT='%3U %3S'; time \"$@\"", "-"));
        words.addAll(List.of(command));
        Result result = Command.run(words.toArray());
        result.ok();
        return 1000 * Arrays.stream(result.err().strip().split(" ")).mapToDouble(Double::parseDouble).sum();
    }

    private static double median(double[] values) {
        return LabBench.median(Arrays.stream(values));
    }
}
