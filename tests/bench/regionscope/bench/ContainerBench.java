package regionscope.bench;

import static regionscope.bench.LabBench.atMost;
import static regionscope.bench.LabBench.heading;
import static regionscope.bench.LabBench.report;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Launch;
import regionscope.support.MadeGroup;
import regionscope.support.NumaGuest;
import regionscope.support.Vm;

/** ./dev bench container: the agent's memory, and what it does to a JVM at a real kernel's limits. */
public final class ContainerBench {
    private static final List<String> ROWS = List.of("memory", "pace", "kill", "quota", "h2");
    private static final List<String> KINDS = List.of("soft", "finalizable", "queues");
    private static final String GROUP = "/sys/fs/cgroup/jvm/";
    private static final double MIB = 1 << 20;
    private static final long QUIET_MILLIS = 15_000;

    private final LabBench bench;
    /** Of the guest's quota. Emulation stretches all work, and so the period is stretched too. */
    private final int periodMillis;
    private NumaGuest guest;

    private ContainerBench(String[] args) {
        bench = new LabBench(args, ROWS, Map.of("objects", "4000000", "work", "250,1250", "period", "1000"));
        periodMillis = bench.number("period");
    }

    public static void main(String[] args) throws IOException {
        new ContainerBench(args).run();
    }

    private void run() throws IOException {
        if (bench.wants("memory")) {
            for (String kind : KINDS) {
                memory("many " + kind + " " + bench.number("objects"));
            }
            memory("service 12000000");
        }
        if (bench.wants("pace")) {
            pace();
        }
        if (!bench.wants("kill", "quota", "h2")) {
            return;
        }
        try (NumaGuest booted = new NumaGuest(2)) {
            guest = booted;
            guest.run("mount -t cgroup2 none /sys/fs/cgroup; echo +memory +cpu >/sys/fs/cgroup/cgroup.subtree_control");
            if (bench.wants("kill")) {
                KINDS.forEach(this::kill);
            }
            if (bench.wants("quota")) {
                List.of(bench.setting("work").split(",")).forEach(this::quota);
            }
            if (bench.wants("h2")) {
                database();
            }
        }
    }

    private static void memory(String command) throws IOException {
        heading("A first survey with holders, of '%s'", command);
        try (Lab lab = Lab.start(Vm.DEFAULT, "scan=off", "-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch")) {
            lab.ask(command);
            lab.ask("gc");
            Await.sleep(2000);
            double held = lab.view().real("agent.memory_bytes") / MIB;
            double kernels = LabBench.memory(lab, lab::surveyWithHolders).peakMib();
            double live = lab.view().real("heap.live_bytes") / MIB;
            atMost(String.format("memory, by the kernel, for %.0f MiB live", live), "%.1f MiB", kernels, 0.06 * live
                    + 8);
            atMost("reported peak, from the kernel's", "%.1f MiB",
                    Math.abs(lab.view().real("agent.peak_memory_bytes") / MIB - held - kernels), 8);
        }
    }

    /** Emulation stretches each step that cannot be paced, so this row has the machine's own speed. */
    private static void pace() throws IOException {
        heading("Back-to-back surveys of a service's heap, under a made-up quota of 50 ms in 100");
        try (MadeGroup group = new MadeGroup();
                Lab lab = new Lab(group.around(Launch.of(Vm.DEFAULT, "HeapLab")).flags("-Xmx1g").agent("scan=off"))) {
            lab.connect();
            lab.ask("service 4000000");
            lab.ask("gc");
            group.quota(50);
            lab.configure("scan=1ms");
            Process watch = new ProcessBuilder("sh", "-c", watching(Long.toString(lab.target.pid()), 100)).start();
            atMost("the agent's most CPU time in 100 ms", "%.1f ms",
                    Long.parseLong(watch.inputReader().readLine()) / 1e3, 25);
            report("surveys meanwhile", "%.0f", lab.view().real("scan_plan.surveys"));
        }
    }

    private static String watching(String pid, int periodMillis) {
        return "sleep " + QUIET_MILLIS / 1000 + " | " + Build.tool("agent_cpu") + " " + pid + " " + periodMillis;
    }

    /** The JVM is in a new group, with the agent's surveys off. */
    private void start(String heap) {
        guest.run("mkdir " + GROUP);
        guest.start(Launch.of(Vm.DEFAULT, "HeapLab").flags("-Xms" + heap, "-Xmx" + heap, "-XX:+AlwaysPreTouch")
                .wrapper("sh", "-c", "echo $$ >" + GROUP + "cgroup.procs; exec \"$@\"", "sh").agent("scan=off"));
        guest.expect("ready");
    }

    private long ask(String command) {
        guest.send(command);
        return Long.parseLong(guest.expect("="));
    }

    private long figure(String file, String key) {
        return Long.parseLong(guest.run("sed -n 's/^" + key + " //p' " + GROUP + file).get(0));
    }

    /** The page cache is dropped first, so that the kernel has nothing to reclaim instead of killing. */
    private void leave(int mib) {
        guest.run("echo max >" + GROUP + "memory.max; echo 3 >/proc/sys/vm/drop_caches; echo $(($(<" + GROUP
                + "memory.current) + (" + mib + " << 20))) >" + GROUP + "memory.max");
    }

    private void limit(double cpus) {
        guest.run("echo " + Math.round(cpus * periodMillis * 1000) + " " + periodMillis * 1000 + " >" + GROUP
                + "cpu.max");
    }

    private void end() {
        guest.run("kill -9 $JVM_PID; wait $JVM_PID; rmdir " + GROUP + "; rm -f /dev/shm/regionscope-0/*");
    }

    private HeapView awaitSurvey(long holdersBefore) {
        return Await.until("a survey's end", NumaGuest.PATIENCE, () -> {
            Await.sleep(2000);
            return new HeapView(guest.status());
        }, view -> view.holdersNumber() > holdersBefore || figure("memory.events", "oom_kill") > 0
                || view.has("scan_plan.survey_reason") && view.text("scan_plan.surveying").equals("false"));
    }

    private void kill(String kind) {
        heading("%,d %s in the guest", bench.number("objects"), kind);
        start("640m");
        ask("many " + kind + " " + bench.number("objects"));
        ask("gc");
        long holders = 0;
        for (int mib : List.of(70, 30)) {
            leave(mib);
            guest.request("scan=1ms");
            guest.request("scan=1h");
            HeapView view = awaitSurvey(holders);
            atMost(String.format("%d MiB to spare: %.0f MiB live, %s; killed", mib, view.real("heap.live_bytes") / MIB,
                    view.holdersNumber() > holders ? "holders" : "no holders"), "%.0f",
                    figure("memory.events", "oom_kill"), 0);
            holders = view.holdersNumber();
        }
        end();
    }

    private void quota(String workMicros) {
        heading("Half a CPU in the guest, in periods of %d ms, and a request of %s us every 5 ms", periodMillis,
                workMicros);
        start("256m");
        ask("service 1000000");
        ask("gc");
        ask("requests " + workMicros);
        limit(0.5);
        Await.sleep(5000);
        double[] without = watch();
        guest.request("scan=1ms");
        double[] with = watch();
        report("99th percentile without surveys", "%.1f ms", without[0]);
        atMost("with back-to-back surveys", "%.1f ms", with[0], without[0] + 2);
        atMost("periods throttled, against those without", "%.0f", with[1], without[1]);
        report("the agent's most CPU time in a period, without surveys", "%.1f ms", without[2]);
        atMost("with them", "%.1f ms", with[2], periodMillis / 4.0);
        end();
    }

    /** The 99th percentile, the throttled periods, and the agent's most CPU time in a period. */
    private double[] watch() {
        ask("latency 99");
        long throttled = figure("cpu.stat", "nr_throttled");
        String micros = guest.run(watching("$JVM_PID", periodMillis)).get(0);
        return new double[] {ask("latency 99") / 1e6, figure("cpu.stat", "nr_throttled") - throttled,
            Long.parseLong(micros) / 1e3};
    }

    private void database() {
        heading("H2 in the guest, with 64 MiB and half a CPU to spare, and default options");
        start("256m");
        ask("database 100000");
        ask("gc");
        ask("queries 50");
        Await.sleep(QUIET_MILLIS);
        long before = figure("cpu.stat", "usage_usec");
        Await.sleep(5000);
        double cpus = (figure("cpu.stat", "usage_usec") - before) / 5e6 + 0.5;
        limit(cpus);
        leave(64);
        Await.sleep(QUIET_MILLIS);
        long periods = figure("cpu.stat", "nr_periods");
        long throttled = figure("cpu.stat", "nr_throttled");
        guest.request("scan=auto");
        HeapView view = awaitSurvey(0);
        report("quota, in periods of " + periodMillis + " ms", "%.2f CPUs", cpus);
        report("periods throttled before the survey, of " + periods, "%.0f", throttled);
        atMost("killed", "%.0f", figure("memory.events", "oom_kill"), 0);
        atMost("periods throttled, of " + (figure("cpu.stat", "nr_periods") - periods), "%.0f",
                figure("cpu.stat", "nr_throttled") - throttled, 0);
        report("largest holder, " + view.rows("holders").get(0).get("name").getAsString(), "%.0f MiB",
                view.rows("holders").get(0).get("retained_bytes").getAsLong() / MIB);
        end();
    }
}
