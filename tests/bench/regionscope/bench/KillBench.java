package regionscope.bench;

import static regionscope.support.Memory.MIB;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Collectors;
import regionscope.memory.OutsideCases;
import regionscope.support.Advice;
import regionscope.support.Build;
import regionscope.support.Child;
import regionscope.support.Launch;
import regionscope.support.Memory;
import regionscope.support.Scratch;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** What needs a kernel of its own, in the emulated guest: a kill at a control group's limit, and hugetlb pages. */
final class KillBench {
    private static final String LIMIT = "256M";
    private static final String VERSION_1 = "mount -t tmpfs none $G; mkdir $G/memory; mount -t cgroup -o memory none"
            + " $G/memory; J=$G/memory/jvm; mkdir $J; echo " + LIMIT + " >$J/memory.limit_in_bytes";
    private static final String VERSION_2 = "mount -t cgroup2 none $G; echo +memory >$G/cgroup.subtree_control;"
            + " J=$G/jvm; mkdir $J; echo " + LIMIT + " >$J/memory.max";

    private KillBench() {
    }

    static void run() {
        Path shared = Scratch.folder();
        System.out.println("\n| guest | the JVM's status | in its black box |\n| --- | --- | --- |");
        row("control groups 1", inGuest(shared, killed(VERSION_1, shared.resolve("1"))), shared.resolve("1"));
        String statuses =
                inGuest(shared, killed(VERSION_2, shared.resolve("2")) + "; " + inHugePages(shared.resolve("3")));
        row("control groups 2", statuses.split(" ")[0], shared.resolve("2"));
        row("a heap of 64 MiB in hugetlb pages", statuses.split(" ")[1], shared.resolve("3"));
    }

    /** A program whose garbage in time touches all of its heap, with 90% of the limit and then with what is advised. */
    static void followHeapSize() {
        Path shared = Scratch.folder();
        String ignored =
                inGuest(shared, contained(VERSION_2, churning("230m"), shared.resolve("1"), "<<<'garbage 1000'"));
        String heap = new Advice(Viewer.json("status", shared.resolve("1")))
                .evidence("container-limit", "advised_heap_bytes").getAsLong() / MIB + "m";
        String followed =
                inGuest(shared, contained(VERSION_2, churning(heap), shared.resolve("2"), "<<<'garbage 1000'"));
        AdviceLoopBench.row("container-limit", "`-Xmx230m` in 256 MiB, in the emulated guest", "exit status " + ignored,
                "exit status " + followed + ", with `-Xmx" + heap + "`");
    }

    private static Launch churning(String heap) {
        return Launch.of(Vm.DEFAULT, "Planting").flags("-Xms" + heap, "-Xmx" + heap);
    }

    private static String words(Launch launch, Path file) {
        return launch.flags("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData").agent("file=" + file).command()
                .stream().map(word -> "'" + word + "'").collect(Collectors.joining(" "));
    }

    private static String killed(String setUp, Path file) {
        return contained(setUp, OutsideCases.MALLOC.launch(Vm.DEFAULT, false).flags("-Xmx64m"), file, "< <(sleep 600)");
    }

    private static String contained(String setUp, Launch launch, Path file, String input) {
        // A first run reads the JDK's files outside the group. At the limit the JVM would thrash on them for minutes.
        return words(Launch.of(Vm.DEFAULT, "Planting"), Path.of("/tmp/first")) + " </dev/null >&2; G=/sys/fs/cgroup; "
                + setUp + "; (echo $BASHPID >$J/cgroup.procs; exec "
                + words(launch, file) + ") " + input + " >&2; printf '%s ' $?";
    }

    private static String inHugePages(Path file) {
        return "echo 100 >/proc/sys/vm/nr_hugepages; sleep 20 | "
                + words(Launch.of(Vm.DEFAULT, "Planting").flags("-Xms64m", "-Xmx64m", "-XX:+UseLargePages",
                        "-XX:+AlwaysPreTouch",
                        "-XX:ReservedCodeCacheSize=16m"), file) + " >&2; printf '%s ' $?";
    }

    private static String inGuest(Path shared, String script) {
        try (Child guest = new Child(new ProcessBuilder(Build.SOURCE.resolve("tests/numa-guest").toString(), "--memory",
                "1024", "--timeout", "900", "--share", shared.toString(), "--", "bash", "-c", script))) {
            guest.patience(Duration.ofSeconds(900));
            String statuses = guest.waitFor().ok().strip();
            System.err.print(guest.stderr());
            return statuses;
        }
    }

    private static void row(String guest, String status, Path file) {
        JsonObject kept = Viewer.json("memory", file);
        Memory memory = Memory.in(kept);
        String container = memory.table().get("limit_bytes").isJsonNull() ? ""
                : ", the container at " +
                        100 * memory.number("container_used_bytes") / memory.number("limit_bytes") + "%";
        System.out.printf("| %s | %s | heap %d MiB, malloc %d MiB, other %d MiB%s; %s |%n", guest, status,
                memory.part("heap") / MIB, memory.part("malloc") / MIB, memory.part("other") / MIB, container,
                new Advice(kept).kinds());
        System.err.println(kept.get("verdict"));
    }
}
