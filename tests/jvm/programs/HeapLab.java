import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A heap made to order, for the tests and benches of regions, scans and surveys. It reads one command a line,
 * answers each with "= NUMBER", and is idle in between. A failure on any thread ends it with status 3.
 */
public final class HeapLab {
    interface Task {
        void run() throws Exception;
    }

    private interface Command {
        long run(String[] words) throws Exception;
    }

    private interface Action {
        void run(String[] words) throws Exception;
    }

    private static final Map<String, Command> COMMANDS = new HashMap<>();
    private static final List<Object> KEPT = new ArrayList<>();
    private static LabGraph graph;
    private static LabLoad load;
    private static LabStalls stalls;
    private static LabStress stress;
    private static LabRequests requests;
    private static volatile Object scrap;

    private HeapLab() {
    }

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            Runtime.getRuntime().halt(3);
        });
        defineContents();
        defineActivity();
        defineReadings();
        System.out.println("ready");
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String[] words = line.split(" ");
            System.out.println("= " + COMMANDS.get(words[0]).run(words));
        }
        System.exit(0);
    }

    private static void defineContents() {
        action("roots", words -> LabRoots.hold());
        action("litter", words -> LabRoots.litter());
        action("virtual-threads", words -> LabRoots.parkVirtualThreads());
        action("threads", words -> LabRoots.parkPlatformThreads(number(words, 1), number(words, 2)));
        action("graph", words -> graph = new LabGraph(number(words, 1)));
        action("shape", words -> KEPT.add(LabShapes.build(words[1], number(words, 2))));
        action("many", words -> KEPT.add(LabMany.build(words[1], number(words, 2))));
        action("plugin", words -> KEPT.add(LabLoaders.load(number(words, 1))));
        action("server", words -> load = new LabLoad(number(words, 1), number(words, 2)));
        action("service", words -> LabService.fill(number(words, 1)));
        action("classes", words -> KEPT.add(LabClasses.distinct(number(words, 1))));
        action("loader-chain", words -> KEPT.add(LabClasses.chain(number(words, 1))));
        action("plant", words -> LabHolders.plant(words[1]));
        action("database", words -> LabPrograms.database(number(words, 1)));
        action("addresses", words -> LabPrograms.addresses(number(words, 1)));
        action("compile", words -> LabPrograms.compile(words[1], words[2]));
        action("tomcat", words -> Class.forName("LabTomcat").getMethod(words[1]).invoke(null));
        COMMANDS.put("null", words -> LabNative.setToNull(("L" + words[1] + ";").replace('.', '/'), words[2]));
        COMMANDS.put("lock-memory", words -> LabNative.lockMemory(number(words, 1)));
        action("drop", words -> KEPT.clear());
        COMMANDS.put("arrays", words -> {
            for (int i = 0; i < number(words, 1); i++) {
                KEPT.add(new double[number(words, 2) / Double.BYTES]);
            }
            return LabNative.addressOf(KEPT.get(KEPT.size() - 1));
        });
    }

    private static void defineActivity() {
        action("gc", words -> System.gc());
        action("young-gc", words -> {
            for (long before = collections(); collections() == before;) {
                scrap = new byte[16 * 1024];
            }
        });
        action("count", words -> daemon("counter", LabPrograms::countForEver));
        action("spin", words -> LabRoots.spin());
        action("load", words -> load.start(number(words, 1)));
        COMMANDS.put("end-load", words -> load.stop());
        action("serve", words -> LabService.start(number(words, 1)));
        COMMANDS.put("end-serve", words -> LabService.stop());
        action("stages", words -> LabMoving.startStages(number(words, 1)));
        action("copies", words -> LabMoving.startCopying(number(words, 1)));
        action("requests", words -> requests = new LabRequests(number(words, 1)));
        COMMANDS.put("latency", words -> requests.takePercentile(number(words, 1)));
        action("queries", words -> daemon("queries", () -> LabPrograms.queryForEver(number(words, 1))));
        action("stress", words -> stress = new LabStress(number(words, 1)));
        COMMANDS.put("end-stress", words -> stress.stop());
        COMMANDS.put("follow-references", words -> LabNative.followReferences());
        action("run", words -> daemon(words[1], () -> Class.forName(words[1]).getMethod("main", String[].class)
                .invoke(null, (Object) Arrays.copyOfRange(words, 2, words.length))));
    }

    private static void defineReadings() {
        action("layout", words -> graph.writeLayout(words[1]));
        COMMANDS.put("fingerprint", words -> graph.fingerprint());
        COMMANDS.put("size", words -> LabNative.sizeOf(KEPT.get(KEPT.size() - 1)));
        COMMANDS.put("used", words -> ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        COMMANDS.put("committed", words -> ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getCommitted());
        COMMANDS.put("collections", words -> collections());
        COMMANDS.put("unloaded", words -> ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount());
        COMMANDS.put("stall", words -> {
            if (stalls == null) {
                stalls = new LabStalls();
            }
            return stalls.take();
        });
    }

    private static void action(String name, Action action) {
        COMMANDS.put(name, words -> {
            action.run(words);
            return 0;
        });
    }

    private static int number(String[] words, int index) {
        return Integer.parseInt(words[index]);
    }

    private static long collections() {
        long count = 0;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            count += collector.getCollectionCount();
        }
        return count;
    }

    static Thread daemon(String name, Task task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (Exception failure) {
                throw new IllegalStateException(failure);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
