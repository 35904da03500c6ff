package regionscope.collections;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.Depth;
import regionscope.support.Launch;
import regionscope.support.Residents;
import regionscope.support.Target;
import regionscope.support.Vm;

/** The phases of a concurrent cycle, against the times in the JVM's own log. */
class PhasesTest {
    private static final int MARKING = 1;
    private static final int EVACUATING = 2;
    private static final int UPDATING = 4;
    private static final int PAUSE = 8;
    private static final int ENOUGH = 8;
    private static final long IN_COLLECTION_SET = 2L << 58;
    private static final long USED_KIB = (1L << 29) - 1;
    private static final Pattern DATA_WORD = Pattern.compile("regions\\.region\\.\\d+\\.data\0");
    private static final Pattern EDGE = Pattern.compile("\\[(\\d+)ms] GC\\(\\d+\\) (O: )?(?:[yY]: )?Pause "
            + "(?:(Young \\(Concurrent Start|Init Mark|Mark Start( \\(Major)?)|Remark|Final Mark|Mark End).*ms");

    static Stream<Vm> marking() {
        Stream<Vm> vms = Depth.FULL ? Vm.all() : Stream.of(new Vm(11, Collector.G1), new Vm(17, Collector.SHENANDOAH),
                new Vm(21, Collector.ZGC_GENERATIONAL), new Vm(25, Collector.G1)).filter(Vm::wanted);
        return vms.filter(vm -> vm.jdk() > 8 && (vm.collector() == Collector.G1 || vm.collector().concurrent()));
    }

    @ParameterizedTest
    @MethodSource("marking")
    void markingShowsWhenTheLogHasIt(Vm vm) throws IOException {
        Launch launch = Launch.of(vm, "Collecting").agent("interval=2ms,scan=off,sample=off,mirror=off")
                .flags("-XX:+ExplicitGCInvokesConcurrent", "-Xlog:gc,gc+phases:file=gc.log:timemillis");
        if (vm.collector() == Collector.G1) {
            launch.flags("-XX:MaxTenuringThreshold=0"); // G1 marks only what is old.
        } else if (vm.collector() == Collector.SHENANDOAH) {
            launch.flags("-XX:+UnlockDiagnosticVMOptions", "-XX:ShenandoahGCHeuristics=aggressive");
        }
        try (Target target = Residents.publishing(launch)) {
            target.ask("keep 1000000");
            target.ask("cycles");
            Path counters = Residents.liveFile(target.pid(), ".counters");
            int wanted = vm.collector() == Collector.SHENANDOAH ? MARKING | EVACUATING | UPDATING : MARKING;
            Map<Long, Long> seen = new TreeMap<>();
            Await.until("each phase, and times with no marking", () -> {
                look(counters, seen);
                return (seen.values().stream().reduce(0L, (a, b) -> a | b) & wanted) == wanted
                        && seen.values().stream().filter(bits -> (bits & MARKING) != 0).count() >= ENOUGH
                        && seen.values().stream().filter(bits -> (bits & MARKING) == 0).count() >= ENOUGH;
            });
            target.finish().ok();

            TreeMap<Long, Boolean> logged = markingByTime(Files.readString(target.folder().resolve("gc.log")));
            // A refresh reads the clock a moment before the phase, so a few may fall on the other side of a pause.
            long wrong = seen.entrySet().stream()
                    .filter(look -> logged.subMap(look.getKey() - 2, look.getKey() + 3).isEmpty())
                    .filter(look -> logged.floorEntry(look.getKey()).getValue() != ((look.getValue() & MARKING) != 0))
                    .count();
            assertTrue(wrong < ENOUGH / 2 + seen.size() / 20, () -> seen + " against " + logged);
        }
    }

    static Stream<Vm> concurrent() {
        return Vm.covering().filter(vm -> vm.collector().concurrent());
    }

    /** Both collectors are made to move all that they can, so the set is most of what is kept. */
    @ParameterizedTest
    @MethodSource("concurrent")
    void theCollectionSetIsWhatMovesAndIsGoneAfterwards(Vm vm) throws IOException {
        Launch launch = Launch.of(vm, "Collecting").agent("interval=2ms,scan=off,sample=off,mirror=off")
                .flags("-Xmx256m", "-XX:+UnlockDiagnosticVMOptions", "-XX:+ExplicitGCInvokesConcurrent",
                        vm.collector().isZ() ? "-XX:ZFragmentationLimit=1" : "-XX:ShenandoahGCHeuristics=aggressive");
        try (Target target = Residents.publishing(launch)) {
            Path counters = Residents.liveFile(target.pid(), ".counters");
            Await.until("a collection set of half the list", () -> {
                target.ask("scatter 1000000");
                target.ask("cycle");
                long largest = 0;
                for (int i = 0; i < 100; i++) {
                    largest = Math.max(largest, collectionSetBytes(counters));
                    Await.sleep(2);
                }
                return largest > 12 << 20;
            });
            Await.until("no collection set", () -> collectionSetBytes(counters) == 0);
        }
    }

    /** -1 during a write. */
    private static long collectionSetBytes(Path counters) throws IOException {
        byte[] file = Files.readAllBytes(counters);
        String text = new String(file, StandardCharsets.ISO_8859_1);
        ByteBuffer words = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        long bytes = 0;
        for (Matcher name = DATA_WORD.matcher(text); name.find();) {
            long word = words.getLong(name.end() + 7 & ~7);
            bytes += (word & IN_COLLECTION_SET) == 0 ? 0 : (word & USED_KIB) << 10;
        }
        return counter(file, "regionscope.sequence") % 2 == 0 ? bytes : -1;
    }

    /** A major collection of ZGC starts to mark both generations, and ends each in a pause of its own. */
    private static TreeMap<Long, Boolean> markingByTime(String log) {
        TreeMap<Long, Boolean> marking = new TreeMap<>(Map.of(0L, false));
        boolean young = false;
        boolean old = false;
        for (Matcher edge = EDGE.matcher(log); edge.find();) {
            if (edge.group(2) == null) {
                young = edge.group(3) != null;
            }
            old = edge.group(4) != null || old && edge.group(2) == null;
            marking.put(Long.parseLong(edge.group(1)), young || old);
        }
        return marking;
    }

    /** Adds the status of some refreshes outside pauses, by their time. */
    private static void look(Path counters, Map<Long, Long> seen) throws IOException {
        for (int i = 0; i < 20; i++) {
            byte[] page;
            try (var input = Files.newInputStream(counters)) {
                page = input.readNBytes(4096);
            }
            long status = counter(page, "regionscope.regions.status");
            if (counter(page, "regionscope.sequence") % 2 == 0 && (status & PAUSE) == 0) {
                seen.put(counter(page, "regionscope.regions.timestamp"), status);
            }
            Await.sleep(3);
        }
    }

    private static long counter(byte[] page, String name) {
        int end = new String(page, StandardCharsets.ISO_8859_1).indexOf(name + '\0') + name.length() + 1;
        return ByteBuffer.wrap(page).order(ByteOrder.LITTLE_ENDIAN).getLong(end + 7 & ~7);
    }
}
