package regionscope.bench;

import static regionscope.bench.LabBench.atLeast;
import static regionscope.bench.LabBench.atMost;
import static regionscope.bench.LabBench.heading;
import static regionscope.bench.LabBench.median;
import static regionscope.bench.LabBench.pause;
import static regionscope.bench.LabBench.report;
import static regionscope.bench.LabBench.seconds;
import static regionscope.bench.LabBench.stall;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import regionscope.support.Build;
import regionscope.support.Child;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** ./dev bench holders: the pause, time and memory of holders --now, beside a heap dump and VisualVM. */
public final class HoldersBench {
    private final LabBench bench;
    private final int objects;

    private HoldersBench(String[] args) {
        bench = new LabBench(args, List.of("service", "h2", "scale"),
                Map.of("objects", "12000000", "runs", "5", "peer", "yes", "library", ""));
        objects = bench.number("objects");
    }

    public static void main(String[] args) throws IOException {
        new HoldersBench(args).run();
    }

    private void run() throws IOException {
        if (bench.wants("service")) {
            try (Lab lab = LabBench.service(Vm.DEFAULT, objects)) {
                measure(lab, "A service-shaped heap");
            }
        }
        if (bench.wants("h2")) {
            try (Lab lab = LabBench.running(Vm.DEFAULT, LabBench.H2)) {
                measure(lab, "H2 while it runs");
            }
        }
        if (bench.wants("scale")) {
            scale();
        }
    }

    private static double secondsToAnswer(Lab lab) {
        return seconds(() -> Viewer.launch("holders", lab.target.pid(), "--now", "--max-pause", Lab.ANY_PAUSE).ok());
    }

    private void measure(Lab lab, String title) throws IOException {
        double plain = median(bench.number("runs"), () -> pause(lab, "scan-now"));
        LabBench.Memory memory = LabBench.memory(lab, () -> pause(lab, "holders-now"));
        HeapView view = new HeapView(lab.target.json("status"));
        double used = view.real("heap.used_bytes") / (1 << 20);
        heading("%s: %,d objects, %.0f MiB used", title, view.number("scan.objects"), used);
        double pause = median(bench.number("runs"), () -> pause(lab, "holders-now"));
        report("pause of a plain scan", "%.0f ms", plain);
        report("pause of holders --now", "%.0f ms", pause);
        atMost("  in plain scans", "%.1f x", pause / plain, 4);
        atMost("memory while it runs, of the used heap", "%.1f %%", 100 * memory.peakMib() / used, 6);
        report("memory kept afterwards", "%.1f MiB", memory.keptMib());
        double answer = median(3, () -> secondsToAnswer(lab));
        report("from the command to the answer", "%.2f s", answer);
        if (bench.setting("peer").equals("yes")) {
            peer(lab, pause, answer);
        }
    }

    private void peer(Lab lab, double pause, double answer) throws IOException {
        Path dump = lab.target.folder().resolve("heap.hprof");
        double[] dumpPause = new double[1];
        double dumping = seconds(() -> dumpPause[0] = stall(lab, () -> lab.jcmd("GC.heap_dump " + dump)));
        lab.target.kill();
        report(String.format("pause of GC.heap_dump, for a file of %d MB", Files.size(dump) / 1_000_000), "%.0f ms",
                dumpPause[0]);
        atMost("  ours, as a part of that", "%.2f", pause / dumpPause[0], 0.5);
        double reading = seconds(() -> {
            try (Child reader = new Child(new ProcessBuilder(Vm.DEFAULT.tool("java"), "-Xmx8g", "-cp",
                    Build.programClassPath() + ":" + bench.setting("library"), "DumpReader", dump.toString()))) {
                reader.patience(Duration.ofMinutes(10));
                reader.finish().ok();
            }
        });
        report("the dump, then VisualVM's largest retainers", "%.1f s", dumping + reading);
        atLeast("  over our time", "%.0f x", (dumping + reading) / answer, 50);
    }

    private void scale() {
        heading("Ten times the objects, and 30,000 classes");
        double[] times = new double[2];
        for (int i = 0; i < times.length; i++) {
            int count = i == 0 ? objects / 10 : objects;
            try (Lab lab = LabBench.service(Vm.DEFAULT, count)) {
                lab.ask("classes " + i * 30_000);
                lab.ask("gc");
                times[i] = median(3, () -> {
                    pause(lab, "holders-now");
                    return new HeapView(lab.target.json("status")).real("scan.duration_ms");
                });
                report(String.format("the agent's whole time for %,d objects", count), "%.0f ms", times[i]);
            }
        }
        atMost("  the second over the first", "%.1f x", times[1] / times[0], 12);
    }
}
