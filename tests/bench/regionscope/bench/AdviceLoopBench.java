package regionscope.bench;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import regionscope.memory.OutsideCases;
import regionscope.support.Advice;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Target;
import regionscope.support.Vm;

/** Runs into each trouble with the agent's defaults, follows the finding's action, and counts what that gains. */
public final class AdviceLoopBench {
    private static final int FILL_SECONDS = 60;

    private AdviceLoopBench() {
    }

    public static void main(String[] kinds) {
        Map<String, Runnable> loops = new LinkedHashMap<>();
        loops.put("growth", AdviceLoopBench::growth);
        loops.put("heap-pressure", AdviceLoopBench::pressure);
        loops.put("humongous-churn", AdviceLoopBench::churn);
        loops.put("class-loader-leak", AdviceLoopBench::loaders);
        loops.put("finalizer-backlog", AdviceLoopBench::finalizers);
        loops.put("pinning", AdviceLoopBench::starvation);
        loops.put("container-limit", KillBench::followHeapSize);
        loops.put("direct-memory", () -> OutsideLoops.follow("direct-memory", OutsideCases.DIRECT));
        loops.put("netty", () -> OutsideLoops.follow("direct-memory", OutsideCases.UNRELEASED));
        loops.put("metaspace", () -> OutsideLoops.follow("metaspace", OutsideCases.CLASSES));
        loops.put("thread-leak", () -> OutsideLoops.follow("thread-leak", OutsideCases.POOLS));
        loops.put("native-growth", () -> OutsideLoops.follow("native-growth", OutsideCases.ZIPS));
        if (!loops.keySet().containsAll(List.of(kinds))) {
            throw new IllegalArgumentException("the kinds are " + loops.keySet());
        }
        System.out.println("| finding | program | as it was | with the action |\n| --- | --- | --- | --- |");
        (kinds.length == 0 ? loops.keySet() : List.of(kinds)).forEach(kind -> loops.get(kind).run());
    }

    private static Target start(Vm vm, String... flags) {
        return Launch.of(vm, "Troubles").flags("-Xlog:disable").flags(flags).agent().start();
    }

    /** Repeats a command until the finding is there, and shows it. */
    private static Advice provoke(Target target, String command, String kind) {
        Advice advice = Await.until(kind, () -> {
            target.ask(command);
            return new Advice(target.json("status"));
        }, seen -> seen.has(kind));
        System.err.println(kind + ": " + advice.text(kind, "summary") + "\nAction: " + advice.text(kind, "action"));
        return advice;
    }

    private static String[] flagsOf(Advice advice, String kind) {
        return advice.text(kind, "action").split(" +#")[0].split(" ");
    }

    static void row(String kind, String program, String before, String after) {
        System.out.println("| `" + kind + "` | " + program + " | " + before + " | " + after + " |");
    }

    private static long secondsSince(long start) {
        return Math.round((System.nanoTime() - start) / 1e9);
    }

    private static void growth() {
        try (Target ignored = start(Vm.DEFAULT, "-Xmx512m"); Target followed = start(Vm.DEFAULT, "-Xmx512m")) {
            ignored.ask("leak " + FILL_SECONDS);
            followed.ask("leak " + FILL_SECONDS);
            long start = System.nanoTime();
            Advice advice = provoke(followed, "failures", "growth");
            long found = secondsSince(start);
            followed.ask("bound");
            Await.until("the error", () -> !ignored.ask("failures").equals("0"));
            long failed = secondsSince(start);
            followed.awaitStatus("its withdrawal", status -> !new Advice(status).has("growth"));
            row("growth", "a queue fills 512 MiB; found at " + found + " s, with the heap full at "
                    + (found + Math.round(advice.evidence("growth", "seconds_until_full").getAsDouble())) + " s",
                    "out of memory at " + failed + " s",
                    followed.ask("failures") + " errors, and no finding by " + secondsSince(start) + " s");
        }
    }

    private static long count(Target target, String command) {
        return Long.parseLong(target.ask(command));
    }

    private static String collectionsOf(Target target, String command) {
        long all = count(target, "collections");
        long full = count(target, "full-collections");
        count(target, command);
        return count(target, "collections") - all + " collections, " + (count(target, "full-collections") - full)
                + " full";
    }

    private static void pressure() {
        for (Vm vm : List.of(Vm.DEFAULT, new Vm(17, Collector.PARALLEL))) {
            String fill = vm == Vm.DEFAULT ? "fill 220" : "fill 180";
            try (Target target = start(vm, "-Xmx256m")) {
                target.ask(fill);
                String flag = flagsOf(provoke(target, "work 100", "heap-pressure"), "heap-pressure")[0];
                String before = collectionsOf(target, "work 100000");
                try (Target followed = start(vm, flag)) {
                    followed.ask(fill);
                    row("heap-pressure", fill.split(" ")[1] + " MiB live in 256, " + vm, before,
                            collectionsOf(followed, "work 100000") + ", with `" + flag + "`");
                }
            }
        }
    }

    private static void churn() {
        try (Target target = start(Vm.DEFAULT, "-Xms512m", "-Xmx512m")) {
            target.ask("fill 200");
            String flag = flagsOf(provoke(target, "derive 200", "humongous-churn"), "humongous-churn")[0];
            String before = collectionsOf(target, "derive 10000");
            try (Target followed = start(Vm.DEFAULT, "-Xms512m", "-Xmx512m", flag)) {
                followed.ask("fill 200");
                row("humongous-churn", "10,000 arrays of 600 kB, beside 200 MiB live in 512", before,
                        collectionsOf(followed, "derive 10000") + ", with `" + flag + "`");
            }
        }
    }

    private static void loaders() {
        try (Target target = start(Vm.DEFAULT, "-Xmx64m"); Target followed = start(Vm.DEFAULT, "-Xmx64m")) {
            target.ask("redeploy 40");
            provoke(target, "work 100", "class-loader-leak");
            row("class-loader-leak", "2,000 more redeployments in 64 MiB", target.ask("redeploy 2000"),
                    followed.ask("clean-redeploy 2000") + " done");
        }
    }

    private static void finalizers() {
        try (Target target = start(Vm.DEFAULT, "-Xmx128m"); Target followed = start(Vm.DEFAULT, "-Xmx128m")) {
            target.ask("cursors 5000");
            target.ask("gc");
            provoke(target, "work 100", "finalizer-backlog");
            target.send("cursors 200000");
            row("finalizer-backlog", "200,000 more cursors in 128 MiB",
                    Await.until("its end", () -> target.process().isAlive() ? target.readLine() : "out of memory",
                            answer -> true), followed.ask("plain-cursors 200000") + " done");
            target.kill();
        }
    }

    private static void starvation() {
        String[] flags;
        String failed;
        try (Target target = start(Vm.DEFAULT, "-Xmx128m")) {
            target.ask("compress 32");
            failed = target.ask("cache-softly 400");
            flags = Await.until("the flag", () -> flagsOf(provoke(target, "cache-softly 100", "pinning"), "pinning"),
                    words -> words.length == 2);
        }
        try (Target followed = start(Vm.DEFAULT, "-Xmx128m", flags[0], flags[1])) {
            followed.ask("compress 32");
            row("pinning", "400 soft pages of 2 MB, beside three compressing threads", failed + " errors",
                    followed.ask("cache-softly 400") + " with `" + flags[1] + "`");
        }
    }
}
