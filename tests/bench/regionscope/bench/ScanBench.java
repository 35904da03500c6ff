package regionscope.bench;

import static regionscope.bench.LabBench.atLeast;
import static regionscope.bench.LabBench.atMost;
import static regionscope.bench.LabBench.heading;
import static regionscope.bench.LabBench.median;
import static regionscope.bench.LabBench.report;
import static regionscope.bench.LabBench.stall;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.ClassHistogram;
import regionscope.support.Collector;
import regionscope.support.Command;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.LabSetup;
import regionscope.support.Vm;

/** ./dev bench scan: the scan's pause and memory, beside the JVM's own ways to walk its heap. */
public final class ScanBench {
    private static final List<String> ROWS = List.of("scan", "memory", "workers", "limit", "histogram", "follow",
            "mark", "scale", "list", "threads", "service", "h2", "lucene", "loaders", "compact");
    private static final Pattern MARK_PHASE = Pattern.compile("Phase 1: Mark live objects ([\\d.]+)ms");
    private static final double MIB = 1 << 20;
    /** A sparse matrix: two 16-bit region numbers and a 32-bit count for each cell that is not empty. */
    private static final int BYTES_PER_CELL = 8;

    private final LabBench bench;
    private final Vm vm;

    private ScanBench(String[] args) {
        bench = new LabBench(args, ROWS,
                Map.of("objects", "20000000", "jdk", "17", "collector", "g1", "runs", "5", "shape", "random"));
        vm = new Vm(bench.number("jdk"), LabBench.collector(bench.setting("collector")));
    }

    public static void main(String[] args) throws IOException {
        new ScanBench(args).run();
    }

    private void run() throws IOException {
        if (bench.wants("scan", "memory", "workers", "limit", "histogram", "follow", "mark")) {
            mainHeap();
        }
        if (bench.wants("scale")) {
            scale();
        }
        if (bench.wants("list")) {
            heading("One list in random order, %,d objects", bench.number("objects") * 2 / 5);
            report("pause per object", "%.1f ns", nanosPerObject("list", bench.number("objects") * 2 / 5));
        }
        if (bench.wants("threads")) {
            threads();
        }
        if (bench.wants("service")) {
            try (Lab lab = LabBench.service(vm, bench.number("objects") * 3 / 5)) {
                workload(lab, "A service-shaped heap");
            }
        }
        for (String command : List.of(LabBench.H2, LabBench.LUCENE)) {
            if (bench.wants(command.equals(LabBench.H2) ? "h2" : "lucene")) {
                try (Lab lab = LabBench.running(vm, command)) {
                    workload(lab, command + " while it runs");
                }
            }
        }
        if (bench.wants("loaders")) {
            loaders();
        }
        if (bench.wants("compact")) {
            int objects = bench.number("objects") * 3 / 5;
            compact("A service-shaped heap", headers -> LabBench.service(new Vm(25, vm.collector()), objects, headers));
            compact(LabBench.H2, headers -> LabBench.running(new Vm(25, vm.collector()), LabBench.H2, headers));
        }
    }

    private void compact(String name, Function<String, Lab> start) {
        heading("%s on JDK 25, with compact headers over without", name);
        for (String request : List.of("scan-now", "holders-now")) {
            double[] shares = new double[2];
            double[] pauses = new double[2];
            for (int i = 0; i < 2; i++) {
                try (Lab lab = start.apply("-XX:" + "-+".charAt(i) + "UseCompactObjectHeaders")) {
                    pauses[i] = median(bench.number("runs"), () -> LabBench.pause(lab, request));
                    HeapView view = new HeapView(lab.target.json("status"));
                    shares[i] = view.real("scan.memory_bytes") / view.real("matrix.used_bytes");
                }
            }
            report(request + ": memory, of the used heap, with them", "%.1f %%", 100 * shares[1]);
            report("  over that without", "%.2f x", shares[1] / shares[0]);
            report("  pause", "%.2f x", pauses[1] / pauses[0]);
        }
    }

    private static double scanPause(Lab lab) {
        return LabBench.pause(lab, "scan-now");
    }

    private double medianPause(Lab lab) {
        return median(bench.number("runs"), () -> scanPause(lab));
    }

    private Lab filled(String shape, int objects) {
        LabSetup setup = vm.jdk() >= 11 ? LabSetup.of(vm, "-Xlog:gc+phases:file=phases") : LabSetup.of(vm);
        Lab lab = Lab.launch(setup, "scan=off", LabBench.heapFlags(objects));
        lab.connect();
        lab.ask("shape " + shape + " " + objects);
        return lab;
    }

    private void mainHeap() throws IOException {
        try (Lab lab = filled(bench.setting("shape"), bench.number("objects"))) {
            lab.ask("gc");
            heading("%s, %,d objects in a %s graph", vm, bench.number("objects"), bench.setting("shape"));
            if (bench.wants("memory")) {
                memory(lab);
            }
            double pause = medianPause(lab);
            HeapView view = new HeapView(lab.target.json("status"));
            int workers = view.rows("scan.workers").size();
            report("pause of a requested scan, " + workers + " workers", "%.0f ms", pause);
            report("the last one as the agent reports it", "%.0f ms", view.real("scan.pause_ms"));
            report("objects a second", "%.1f M", view.real("scan.objects") / pause / 1e3);
            if (bench.wants("limit")) {
                report("the machine's limit: prefetched random misses a second", "%.1f M", Double.parseDouble(
                        Command.run(Build.DIR.resolve("tests/bench/random_misses"),
                                view.number("heap.used_bytes") >> 20, workers).ok()) / 1e6);
            }
            if (bench.wants("workers")) {
                lab.configure("workers=1");
                double one = medianPause(lab);
                lab.configure("workers=2");
                report("pause with 1 worker", "%.0f ms", one);
                atLeast("  over that with 2", "%.2f x", one / (workers == 2 ? pause : medianPause(lab)), 1.7);
            }
            peers(lab, pause, view);
        }
    }

    private void peers(Lab lab, double pause, HeapView view) throws IOException {
        if (bench.wants("histogram")) {
            String[] text = new String[1];
            peer("pause of GC.class_histogram", pause, 10,
                    median(2, () -> stall(lab, () -> text[0] = lab.jcmd("GC.class_histogram"))));
            double expected = ClassHistogram.parse(text[0]).bytesWithoutFillers();
            double found = view.number("heap.live_bytes") - view.classTotal("[I", "bytes");
            atMost("  difference in live bytes", "%.3f %%", 100 * Math.abs(found - expected) / expected, 0.2);
        }
        if (bench.wants("follow")) {
            peer("pause of a full FollowReferences", pause, 20, stall(lab, () -> {
                if (lab.ask("follow-references") < bench.number("objects")) {
                    throw new IllegalStateException("FollowReferences did not walk the whole heap");
                }
            }));
        }
        if (bench.wants("mark") && vm.jdk() >= 11 && vm.collector() == Collector.G1) {
            peer("mark phase of G1's full collection", pause, 5,
                    median(MARK_PHASE.matcher(Files.readString(lab.target.folder().resolve("phases"))).results()
                            .mapToDouble(phase -> Double.parseDouble(phase.group(1)))));
        }
    }

    private static void peer(String what, double ours, double target, double theirs) {
        report(what, "%.0f ms", theirs);
        atLeast("  over the scan's", "%.1f x", theirs / ours, target);
    }

    /** The first scan, as the kernel counts the whole process. */
    private static void memory(Lab lab) throws IOException {
        LabBench.Memory memory = LabBench.memory(lab, () -> scanPause(lab));
        HeapView view = lab.view();
        double matrix = view.references.size() * BYTES_PER_CELL / MIB;
        double used = view.real("heap.used_bytes") / MIB;
        report("used heap", "%.0f MiB", used);
        atMost("memory during the first scan (2.5% and the matrix)", "%.1f MiB", memory.peakMib(),
                0.025 * used + matrix);
        atMost("memory kept after it (the matrix)", "%.1f MiB", memory.keptMib(), matrix);
    }

    private void scale() {
        int small = bench.number("objects") * 2 / 5;
        heading("Ten times the heap");
        double base = nanosPerObject(bench.setting("shape"), small);
        report(String.format("pause per object at %,d", small), "%.1f ns", base);
        double large = nanosPerObject(bench.setting("shape"), 10 * small);
        report(String.format("pause per object at %,d", 10 * small), "%.1f ns", large);
        atMost("  the second over the first", "%.2f x", large / base, 1.5);
    }

    /** The objects stay where they were allocated: collecting the largest heap would take a minute. */
    private double nanosPerObject(String shape, int objects) {
        try (Lab lab = filled(shape, objects)) {
            return median(Math.min(3, bench.number("runs")), () -> scanPause(lab)) * 1e6 / objects;
        }
    }

    /** Once with a heap whose scan fits the default limit, and once with one that only seems to. */
    private void threads() {
        heading("Automatic scans with 1,000 threads of 50 frames, limit 50 ms");
        for (String shape : List.of("random", "list")) {
            try (Lab lab = filled(shape, 1_000_000)) {
                lab.ask("threads 1000 50");
                lab.ask("gc");
                double longest = stall(lab, () -> {
                    lab.configure("scan=500ms,pause=50ms");
                    Await.sleep(4000);
                });
                HeapView view = lab.view();
                atMost(String.format("longest stall, %s heap (%d scans, %d given up)", shape,
                        view.number("scan_plan.scans"), view.number("scan_plan.abandoned")), "%.0f ms", longest, 60);
            }
        }
    }

    /** The stall includes the workload's own collections and its threads' hold on the CPUs. */
    private void workload(Lab lab, String title) {
        double pause = medianPause(lab);
        HeapView view = new HeapView(lab.target.json("status"));
        heading("%s: %,d objects, %.0f MiB live", title, view.number("scan.objects"),
                view.real("heap.live_bytes") / MIB);
        report("pause of a requested scan", "%.0f ms", pause);
        report("the last one as the agent reports it", "%.0f ms", view.real("scan.pause_ms"));
        report("the limit: reading the live bytes once, in order", "%.0f ms", Double.parseDouble(Command.run(
                Build.DIR.resolve("tests/bench/read_in_order"), view.number("heap.live_bytes") >> 20,
                view.rows("scan.workers").size()).ok()));
        peer("pause of GC.class_histogram", pause, 6,
                median(3, () -> stall(lab, () -> lab.jcmd("GC.class_histogram"))));
    }

    private void loaders() {
        heading("A chain of class loaders, each held by a class of the next");
        double[] pauses = new double[2];
        for (int i = 0; i < pauses.length; i++) {
            try (Lab lab = Lab.start(vm, "scan=off")) {
                lab.ask("loader-chain " + (i == 0 ? 1000 : 10_000));
                pauses[i] = medianPause(lab);
                report("pause with " + (i == 0 ? "1,000" : "10,000"), "%.0f ms", pauses[i]);
            }
        }
        atMost("  the second over the first", "%.1f x", pauses[1] / pauses[0], 12);
    }
}
