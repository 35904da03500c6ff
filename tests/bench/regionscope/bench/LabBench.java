package regionscope.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Lab;
import regionscope.support.Vm;

/** What the benches of scans and surveys share: their arguments, and a table that grows as they measure. */
final class LabBench {
    /** It fills its table, and then queries it for ever. */
    static final String H2 = "H2Work 60000 forever";
    static final String LUCENE = "LuceneWork 1000";

    /** What the whole process had more, as the kernel counts it: at most, and afterwards. */
    record Memory(double peakMib, double keptMib) { }

    private static final String ROW = "%-58s %12s  %-14s %s%n";

    private final List<String> rows = new ArrayList<>();
    private final Map<String, String> settings;

    /** Each argument is a row's name, or KEY=VALUE for one of the settings. */
    LabBench(String[] args, List<String> knownRows, Map<String, String> defaults) {
        settings = new HashMap<>(defaults);
        for (String arg : args) {
            String[] pair = arg.split("=", 2);
            if (pair.length == 2 && defaults.containsKey(pair[0])) {
                settings.put(pair[0], pair[1]);
            } else if (knownRows.contains(arg)) {
                rows.add(arg);
            } else {
                System.err.println("'" + arg + "' is none of the rows " + knownRows + " or the settings " + defaults);
                System.exit(2);
            }
        }
        System.out.printf(ROW, "", "measured", "target", "");
    }

    boolean wants(String... names) {
        return rows.isEmpty() || Arrays.stream(names).anyMatch(rows::contains);
    }

    String setting(String key) {
        return settings.get(key);
    }

    int number(String key) {
        return Integer.parseInt(settings.get(key));
    }

    static Collector collector(String name) {
        return Collector.valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** Room for the objects and the array that they are built in, with all of it in eden if there is one. */
    static String[] heapFlags(long objects) {
        long youngMegabytes = 128 + objects * 50 / 1_000_000;
        return new String[] {"-Xms" + 2 * youngMegabytes + "m", "-Xmx" + 2 * youngMegabytes + "m",
            "-Xmn" + youngMegabytes + "m"};
    }

    /** About three times the live bytes. */
    static String[] serviceFlags(int objects) {
        String heap = 128 + objects / 10_000 + "m";
        return new String[] {"-Xms" + heap, "-Xmx" + heap};
    }

    private static Lab start(Vm vm, String[] flags, String... sizes) {
        return Lab.start(vm, "scan=off", Stream.concat(Stream.of(sizes), Stream.of(flags)).toArray(String[]::new));
    }

    /** The objects lie as the collector has left them while the heap was built. */
    static Lab service(Vm vm, int objects, String... flags) {
        Lab lab = start(vm, flags, serviceFlags(objects));
        lab.ask("service " + objects);
        lab.ask("gc");
        return lab;
    }

    static Lab running(Vm vm, String command, String... flags) {
        Lab lab = start(vm, flags, "-Xmx1g");
        lab.ask("run " + command);
        Await.sleep(12_000);
        return lab;
    }

    /** Asks as the viewer does, with scan-now or holders-now, but does not fetch the result. */
    static double pause(Lab lab, String request) {
        return stall(lab, () -> lab.configure(request + "=" + Lab.ANY_PAUSE));
    }

    static double seconds(Runnable action) {
        long start = System.nanoTime();
        action.run();
        return (System.nanoTime() - start) / 1e9;
    }

    static Memory memory(Lab lab, Runnable action) throws IOException {
        Path process = Path.of("/proc/" + lab.target.pid());
        Files.writeString(process.resolve("clear_refs"), "5");
        double before = resident(process, "VmRSS");
        action.run();
        return new Memory(resident(process, "VmHWM") - before, resident(process, "VmRSS") - before);
    }

    private static double resident(Path process, String field) throws IOException {
        return Files.readAllLines(process.resolve("status")).stream().filter(line -> line.startsWith(field + ":"))
                .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")) / 1024).sum();
    }

    static double median(int runs, DoubleSupplier measure) {
        return median(DoubleStream.generate(measure).limit(runs));
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
    }

    /** The longest stall of an application thread while something is done, in milliseconds. */
    static double stall(Lab lab, Runnable action) {
        lab.ask("stall");
        action.run();
        return lab.ask("stall") / 1e6;
    }

    static void heading(String format, Object... values) {
        System.out.println("\n" + String.format(format, values));
    }

    static void report(String what, String format, double value) {
        System.out.printf(ROW, "  " + what, String.format(format, value), "", "");
    }

    static void atLeast(String what, String format, double value, double target) {
        System.out.printf(ROW, "  " + what, String.format(format, value), ">= " + String.format(format, target),
                value >= target ? "met" : "MISSED");
    }

    static void atMost(String what, String format, double value, double target) {
        System.out.printf(ROW, "  " + what, String.format(format, value), "<= " + String.format(format, target),
                value <= target ? "met" : "MISSED");
    }
}
