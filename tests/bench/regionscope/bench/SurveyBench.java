package regionscope.bench;

import static regionscope.bench.LabBench.atLeast;
import static regionscope.bench.LabBench.atMost;
import static regionscope.bench.LabBench.heading;
import static regionscope.bench.LabBench.report;
import static regionscope.bench.LabBench.stall;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import regionscope.support.Await;
import regionscope.support.HeapView;
import regionscope.support.HeapView.Cell;
import regionscope.support.Lab;
import regionscope.support.Launch;
import regionscope.support.Vm;

/** ./dev bench survey: what a survey finds, against an exact scan taken straight afterwards. */
public final class SurveyBench {
    private static final int LOAD_MB_PER_SECOND = 500;
    private static final String ONE_SURVEY = "scan=1s,pause=0";

    private final LabBench bench;
    private final int objects;

    private SurveyBench(String[] args) {
        bench = new LabBench(args, List.of("idle", "load", "stall"), Map.of("objects", "20000000", "jdk", "21",
                "collectors", "serial,parallel,g1,shenandoah,zgc,zgc_generational", "patience", "60"));
        objects = bench.number("objects");
    }

    public static void main(String[] args) {
        new SurveyBench(args).run();
    }

    private void run() {
        List<Vm> vms = Arrays.stream(bench.setting("collectors").split(","))
                .map(name -> new Vm(bench.number("jdk"), LabBench.collector(name))).filter(Vm::wanted).toList();
        if (bench.wants("idle", "load")) {
            vms.forEach(this::accuracy);
        }
        if (bench.wants("stall")) {
            // Where the collector itself hardly pauses, a stall from the survey has nothing to hide behind.
            vms.stream().reduce((first, second) -> second).ifPresent(this::stalls);
        }
    }

    /** Of the objects, 15% are in an LRU cache, 20% in a queue, and the rest in a graph that does not change. */
    private Lab filled(Vm vm, boolean agent) {
        String heap = (512 + objects / 1_000_000 * 130) + "m";
        Launch launch = Launch.of(vm, "HeapLab").flags("-Xms" + heap, "-Xmx" + heap);
        Lab lab = new Lab(agent ? launch.agent("scan=off") : launch);
        lab.ask("shape clustered " + objects / 100 * 65);
        lab.ask("server " + objects / 20 + " " + objects / 10);
        lab.ask("gc");
        return lab;
    }

    private void accuracy(Vm vm) {
        try (Lab lab = filled(vm, true)) {
            heading("%s, %,d objects", vm, objects);
            if (bench.wants("idle")) {
                idle(lab);
            }
            if (bench.wants("load")) {
                underLoad(lab, vm);
            }
        }
    }

    /** Runs one survey and reports its time; null if it does not finish. */
    private HeapView survey(Lab lab, String label) {
        long before = lab.view().number("scan_plan.surveys");
        long start = System.nanoTime();
        lab.configure(ONE_SURVEY);
        long deadline = start + Duration.ofSeconds(bench.number("patience")).toNanos();
        boolean finished = false;
        while (!finished && System.nanoTime() < deadline) {
            Await.sleep(250);
            finished = new HeapView(lab.target.json("status")).number("scan_plan.surveys") > before;
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        lab.configure("scan=off");
        if (!finished) {
            atLeast(String.format("%s: surveys finished in %.0f s", label, seconds), "%.0f", 0, 1);
            return null;
        }
        report(label + ": it finished in", "%.1f s", seconds);
        return lab.view();
    }

    private void idle(Lab lab) {
        HeapView survey = survey(lab, "idle");
        if (survey == null) {
            return;
        }
        HeapView exact = lab.scan();
        double cells = exact.references.size();
        long found = survey.references.keySet().stream().filter(exact.references::containsKey).count();
        atLeast(String.format("idle: of %,.0f non-empty cells, found", cells), "%.2f %%", 100 * found / cells, 99);
        atMost("idle: cells found that are not there", "%.2f %%", 100 * (survey.references.size() - found) / cells,
                0.1);
    }

    private void underLoad(Lab lab, Vm vm) {
        lab.ask("load " + LOAD_MB_PER_SECOND);
        Await.sleep(2000);
        long collections = lab.ask("collections");
        HeapView survey = survey(lab, "load");
        report(String.format("load: allocation achieved (%d collections)", lab.ask("collections") - collections),
                "%.0f MB/s", lab.ask("end-load"));
        if (survey == null) {
            return;
        }
        HeapView exact = lab.scan();
        report("load: bytes reached, of those live", "%.1f %%",
                100 * survey.real("matrix.reached_bytes") / exact.real("heap.live_bytes"));
        if (vm.collector().concurrent()) {
            report("load: weight found, all regions", "%.1f %%", weightFound(survey, exact, region -> true));
        } else {
            atLeast("load: weight found between old regions", "%.1f %%", weightFound(survey, exact,
                    region -> List.of("old", "humongous").contains(exact.regions.get(region).kind())), 95);
        }
    }

    /** A cell counts for no more than the exact scan has in it. */
    private static double weightFound(HeapView survey, HeapView exact, IntPredicate counted) {
        double total = 0;
        double found = 0;
        for (Map.Entry<Cell, Long> cell : exact.references.entrySet()) {
            if (counted.test(cell.getKey().from()) && counted.test(cell.getKey().to())) {
                total += cell.getValue();
                found += Math.min(cell.getValue(), survey.references.getOrDefault(cell.getKey(), 0L));
            }
        }
        return 100 * found / total;
    }

    private void stalls(Vm vm) {
        heading("%s: longest stall of an application thread in 8 s under load", vm);
        double without = longestStall(vm, false);
        report("without the agent", "%.1f ms", without);
        // The scheduler alone moves this figure by a time slice or two.
        atMost("with back-to-back surveys (as without, give 10 ms)", "%.1f ms", longestStall(vm, true), without + 10);
    }

    private double longestStall(Vm vm, boolean agent) {
        try (Lab lab = filled(vm, agent)) {
            lab.ask("load " + LOAD_MB_PER_SECOND);
            Await.sleep(1000);
            if (agent) {
                lab.configure("scan=1ms,pause=0");
            }
            return stall(lab, () -> Await.sleep(8000));
        }
    }
}
