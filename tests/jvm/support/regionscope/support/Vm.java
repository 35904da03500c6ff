package regionscope.support;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * A JDK with a collector. The static streams serve as {@code @MethodSource("regionscope.support.Vm#all")},
 * and are narrowed by REGIONSCOPE_JDKS and REGIONSCOPE_COLLECTORS, both lists with commas.
 */
public record Vm(int jdk, Collector collector) {
    public static final Vm DEFAULT = new Vm(17, Collector.G1);

    private static final String JDKS = System.getenv().getOrDefault("REGIONSCOPE_JDKS", "");
    private static final String COLLECTORS = System.getenv().getOrDefault("REGIONSCOPE_COLLECTORS", "");
    private static final Map<Vm, Boolean> SHIPPED = new ConcurrentHashMap<>();

    /** Every collector that each JDK ships. */
    public static Stream<Vm> all() {
        return Jdk.VERSIONS.stream()
                .flatMap(jdk -> Arrays.stream(Collector.values()).map(collector -> new Vm(jdk, collector)))
                .filter(Vm::wanted);
    }

    /** Each JDK and each collector, and under {@code ./dev test full} every pair of them. */
    public static Stream<Vm> covering() {
        return Depth.FULL ? all() : eachCollector();
    }

    /** G1 on each JDK. */
    public static Stream<Vm> eachJdk() {
        return Jdk.VERSIONS.stream().map(jdk -> new Vm(jdk, Collector.G1)).filter(Vm::wanted);
    }

    /** Each collector once and each JDK at least once. */
    public static Stream<Vm> eachCollector() {
        return Stream.of(new Vm(8, Collector.PARALLEL), new Vm(11, Collector.SERIAL), DEFAULT,
                new Vm(21, Collector.SHENANDOAH), new Vm(21, Collector.ZGC),
                new Vm(25, Collector.ZGC_GENERATIONAL)).filter(Vm::wanted);
    }

    /** Whether the environment narrows the matrix, so that a test may be left with nothing to run on. */
    public static boolean narrowed() {
        return !JDKS.isBlank() || !COLLECTORS.isBlank();
    }

    /** Whether the JDK's build ships the collector, and the environment asks for both. */
    public boolean wanted() {
        return listed(JDKS, String.valueOf(jdk)) && listed(COLLECTORS, collector.name())
                && collector.existsIn(jdk) && SHIPPED.computeIfAbsent(this, Vm::shipped);
    }

    /** Where it does not, every loader is live and no field retains one. */
    public boolean unloadsClasses() {
        return jdk != 11 || collector != Collector.ZGC;
    }

    public List<String> flags() {
        return collector.flags(jdk);
    }

    public String tool(String name) {
        return Jdk.tool(jdk, name);
    }

    @Override
    public String toString() {
        return "JDK " + jdk + " " + collector;
    }

    private static boolean listed(String list, String name) {
        return list.isBlank() || Arrays.stream(list.split("[, ]+")).anyMatch(name::equalsIgnoreCase);
    }

    /** A missing JDK stays in the matrix, so that its tests are seen to be skipped. */
    private boolean shipped() {
        if (!collector.concurrent() || !Jdk.installed(jdk)) {
            return true;
        }
        List<String> command = new ArrayList<>(List.of(tool("java"), "-Xmx64m"));
        command.addAll(flags());
        command.add("-version");
        return Command.run(command).status() == 0;
    }
}
