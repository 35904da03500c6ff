package regionscope.bench;

import static regionscope.bench.LabBench.atLeast;
import static regionscope.bench.LabBench.atMost;
import static regionscope.bench.LabBench.heading;
import static regionscope.bench.LabBench.median;
import static regionscope.bench.LabBench.report;
import static regionscope.bench.LabBench.seconds;
import static regionscope.support.WasteLab.ROW;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import regionscope.support.Build;
import regionscope.support.Child;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Viewer;
import regionscope.support.Vm;
import regionscope.support.WasteLab;

/** ./dev bench waste: its figures beside the cures and a heap dump, and its cost beside a survey and that dump. */
public final class WasteBench {
    private static final int OBJECTS_A_ROW = 56;
    private static final int SHOWN_ROWS = 3;
    /** Of the live heap: the rows that have to be right. */
    private static final double LARGE = 0.01;

    private final LabBench bench;
    private final int objects;

    private WasteBench(String[] args) {
        bench = new LabBench(args, List.of("cures", "service", "programs"),
                Map.of("objects", "12000000", "runs", "3", "peer", "yes", "library", ""));
        objects = bench.number("objects");
    }

    public static void main(String[] args) throws IOException {
        new WasteBench(args).run();
    }

    private void run() throws IOException {
        if (bench.wants("cures")) {
            try (Lab lab = WasteLab.start(Vm.DEFAULT, objects / OBJECTS_A_ROW, LabBench.serviceFlags(objects))) {
                lab.ask("gc");
                cost(lab, "A heap of nothing but strings and collections");
                cures(lab);
            }
        }
        if (bench.wants("service")) {
            try (Lab lab = LabBench.service(Vm.DEFAULT, objects)) {
                cost(lab, "A service-shaped heap");
                speed(lab);
            }
        }
        if (bench.wants("programs")) {
            program("H2", "addresses 200000", true);
            program("Tomcat", "tomcat crowd", true);
            // The peer does not look behind the JDK's own fields.
            program("javac", "compile " + Build.SOURCE.resolve("java-viewer/src") + " "
                    + Build.DIR.resolve("share/java/gson.jar") + ":" + Build.DIR.resolve("share/java/picocli.jar"),
                    false);
        }
    }

    private void cost(Lab lab, String title) throws IOException {
        heading("%s: %,d objects", title, lab.scan().number("scan.objects"));
        LabBench.Memory memory = LabBench.memory(lab, () -> WasteLab.measure(lab));
        double waste = median(bench.number("runs"), () -> WasteLab.measure(lab).real("waste_survey.cpu_ms"));
        double first = surveyCpu(lab);
        double later = median(bench.number("runs"), () -> surveyCpu(lab));
        report("CPU of a survey of waste", "%.0f ms", waste);
        report("CPU of a survey of holders, the first", "%.0f ms", first);
        report("  and later ones, which need one pass", "%.0f ms", later);
        atMost("waste, in first surveys", "%.2f x", waste / first, 1.5);
        atMost("waste, in later surveys", "%.2f x", waste / later, 1.5);
        report("memory while it runs", "%.1f MiB", memory.peakMib());
    }

    /** Of all the agent's threads, from one survey's start to its end. */
    private static double surveyCpu(Lab lab) {
        HeapView before = lab.view();
        lab.configure("scan=2s,pause=0");
        lab.await("a survey", seen -> seen.holdersNumber() > before.holdersNumber());
        lab.configure("scan=off");
        return lab.view().real("agent.cpu_ms") - before.real("agent.cpu_ms");
    }

    private static void cures(Lab lab) {
        HeapView view = WasteLab.measure(lab);
        long live = WasteLab.liveBytes(lab);
        long before = live;
        double worst = 0;
        int large = 0;
        for (String field : WasteLab.WASTEFUL) {
            lab.ask("cure " + field);
            long freed = before - WasteLab.liveBytes(lab);
            before -= freed;
            long said = WasteLab.bytes(view, ROW + field);
            if (Math.max(said, freed) > LARGE * live) {
                worst = Math.max(worst, Math.abs(said - freed) / (double) freed);
                large++;
            }
        }
        atMost("the worst of " + large + " rows over 1%, against its cure", "%.1f %%", 100 * worst, 10);
        atMost("fields without waste that are listed", "%.0f",
                WasteLab.THRIFTY.stream().filter(field -> WasteLab.bytes(view, ROW + field) > 0).count(), 0);
    }

    private void speed(Lab lab) {
        double answer = median(3, () -> seconds(() -> Viewer.launch("waste", lab.target.pid()).ok()));
        report("from the command to the answer", "%.2f s", answer);
        if (bench.setting("peer").equals("yes")) {
            double peer = compareWithDump(lab, WasteLab.measure(lab));
            report("a dump, then the same with VisualVM's library", "%.1f s", peer);
            atLeast("  over our time", "%.0f x", peer / answer, 20);
        }
    }

    private void program(String name, String command, boolean withDump) {
        try (Lab lab = Lab.start(Vm.DEFAULT, "scan=off", "-Xmx1g")) {
            lab.ask(command);
            lab.ask("gc");
            HeapView view = WasteLab.measure(lab);
            heading("%s: %,d of %,d live bytes are waste", name, view.number("waste_survey.bytes"),
                    view.number("waste_survey.live_bytes"));
            view.rows("waste").stream().limit(SHOWN_ROWS).forEach(row -> report(
                    key(row) + (row.get("via").isJsonNull() ? "" : " in " + row.get("via").getAsString()),
                    "%.0f KiB", row.get("bytes").getAsLong() / 1024.0));
            if (withDump && bench.setting("peer").equals("yes")) {
                compareWithDump(lab, view);
            }
        }
    }

    private static String key(JsonObject row) {
        return row.get("kind").getAsString() + " " + row.get("field").getAsString();
    }

    /** Ends the JVM. Returns the seconds that the dump and its analysis took. */
    private double compareWithDump(Lab lab, HeapView view) {
        Path dump = lab.target.folder().resolve("heap.hprof");
        double dumping = seconds(() -> lab.jcmd("GC.heap_dump " + dump));
        lab.target.kill();
        Map<String, Double> found = new HashMap<>();
        try (Child reader = new Child(new ProcessBuilder(Vm.DEFAULT.tool("java"), "-Xmx3g", "-cp",
                bench.setting("library"), Build.SOURCE.resolve("tests/peers/DumpWaste.java").toString(),
                dump.toString()))) {
            reader.patience(Duration.ofMinutes(10));
            reader.finish().ok().lines().forEach(line -> found.put(line.substring(0, line.lastIndexOf(' ')),
                    Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))));
        }
        Map<String, Double> ours = new HashMap<>();
        view.rows("waste").forEach(row -> ours.merge(key(row), row.get("bytes").getAsDouble(), Double::sum));
        double large = LARGE * view.real("waste_survey.live_bytes");
        Stream.of(ours, found).flatMap(rows -> rows.entrySet().stream()).filter(row -> row.getValue() > large)
                .map(Map.Entry::getKey).distinct().forEach(key -> atMost("against the dump: " + key, "%.1f %%",
                        100 * Math.abs(ours.getOrDefault(key, 0.0) / found.getOrDefault(key, 0.0) - 1), 10));
        return dumping + found.get("seconds");
    }
}
