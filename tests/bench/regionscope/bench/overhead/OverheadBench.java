package regionscope.bench.overhead;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import regionscope.support.Build;
import regionscope.support.Collector;
import regionscope.support.Vm;

/** The command line of ./dev bench overhead. */
@Command(name = "./dev bench overhead", description = "Measures what the agent costs. It needs an idle machine.")
public final class OverheadBench implements Runnable {
    private static final int ENDLESS = 1_000_000;

    /** The parts that can be run on their own. */
    enum Part { H2, LUCENE, GROWING, JAVAC, CHURN, STARTUP, IDLE, MEMORY, VIRTUAL, SCALING }

    @Parameters(paramLabel = "PART", description = "Any of ${COMPLETION-CANDIDATES}; all by default.")
    private List<Part> parts = List.of(Part.values());

    @Option(names = "--agent", paramLabel = "PATH[=OPTIONS]", description = "Another agent to measure beside ours.")
    private List<String> others = List.of();

    @Option(names = "--options", description = "Options for regionscope; none by default.")
    private String options = "";

    @Option(names = "--length", description = "Multiplies the length of each part, and narrows its interval.")
    private int length = 1;

    @Option(names = "--quick", description = "Leaves JFR out.")
    private boolean quick;

    @Option(names = "--jdk", description = "${DEFAULT-VALUE} by default; virtual threads run on 21 or later.")
    private int jdk = Vm.DEFAULT.jdk();

    @Option(names = {"-h", "--help"}, usageHelp = true, description = "Show this help.")
    private boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new OverheadBench()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
    }

    @Override
    public void run() {
        Vm vm = new Vm(jdk, Collector.G1);
        Variant ours = Variant.agent(Build.AGENT, options);
        List<Variant> peers = new ArrayList<>(quick ? List.of() : List.of(Variant.JFR));
        for (String other : others) {
            String[] pathAndOptions = other.split("=", 2);
            peers.add(Variant.agent(Path.of(pathAndOptions[0]).toAbsolutePath(),
                    pathAndOptions.length > 1 ? pathAndOptions[1] : ""));
        }
        Runs runs = new Runs(vm, ours, peers, length);
        Residents residents = new Residents(vm, ours, peers, options);

        System.out.printf("%s, %d CPUs. Ratios are to no agent. Intervals are of 95%%.%n%n", vm,
                Runtime.getRuntime().availableProcessors());
        Table.header();
        for (Part part : parts) {
            switch (part) {
                case H2 -> runs.load("H2", "H2Work", 20_000, "forever");
                case LUCENE -> runs.load("Lucene", "LuceneWork", ENDLESS, 20);
                case GROWING -> runs.load("Lucene, growing", "LuceneWork", ENDLESS);
                case JAVAC -> runs.load("javac", "JavacWork", ENDLESS, Build.SOURCE.resolve("java-viewer/src"),
                        Build.DIR + "/share/java/picocli.jar:" + Build.DIR + "/share/java/gson.jar");
                case CHURN -> runs.threadPerTask();
                case STARTUP -> runs.startUp();
                case VIRTUAL -> runs.virtualThreads();
                case IDLE -> residents.idle(length);
                case MEMORY -> residents.memory(length);
                case SCALING -> residents.scaling(length);
                default -> throw new IllegalStateException(part.name());
            }
        }
    }
}
