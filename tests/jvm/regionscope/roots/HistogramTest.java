package regionscope.roots;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Build;
import regionscope.support.ClassHistogram;
import regionscope.support.Collector;
import regionscope.support.Depth;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Launch;
import regionscope.support.Scratch;
import regionscope.support.Soak;
import regionscope.support.Vm;

/** Scans against the JVM's class histogram, on heaps that were not laid out by hand. */
class HistogramTest {
    private record Program(String name, String prefix, List<Object> arguments) {
        @Override
        public String toString() {
            return name;
        }
    }

    private static final String QUIET = "scan=off,sample=off";
    private static final int ENDLESS = 1_000_000;
    private static final int COMPARED_CLASSES = 5;
    private static final Program H2 = new Program("H2Work", "org.h2.", List.of(ENDLESS));
    private static final Program LUCENE = new Program("LuceneWork", "org.apache.lucene.", List.of(ENDLESS));
    private static final Program JAVAC = new Program("JavacWork", "com.sun.tools.javac.", List.of(ENDLESS));

    /** The short form takes the programs in turn. Debian builds H2 for Java 11. */
    static Stream<Arguments> programs() {
        List<Program> all = List.of(JAVAC, H2, LUCENE);
        List<Vm> vms = Stream.concat(Vm.eachJdk(), Soak.LONG ? Vm.all() : Stream.empty()).distinct().toList();
        return IntStream.range(0, vms.size()).boxed().flatMap(i -> all.stream()
                .filter(program -> Depth.FULL || program == all.get(i % all.size()))
                .filter(program -> program != H2 || vms.get(i).jdk() >= 11)
                .map(program -> Arguments.of(program, vms.get(i))));
    }

    @ParameterizedTest
    @MethodSource("programs")
    void aProgramThatIsStoppedInMidWork(Program program, Vm vm) throws IOException {
        List<Object> words = new ArrayList<>(List.of(Soak.pick(1200, 8000), program.name));
        words.addAll(program.arguments);
        if (program == JAVAC) {
            words.addAll(List.of(sourcesForJava8(), Build.programClassPath()));
        }
        try (Lab lab = new Lab(Launch.of(vm, "MidWork", words.toArray()).flags("-Xmx1g").agent(QUIET))) {
            lab.connect();
            // What waits for a finalizer or a cleaner goes first.
            ClassHistogram.afterCollection(lab.target);
            // The JVM's report comes last, since it makes the objects that the compiler had done without.
            assertAgrees(lab.automaticScan(), lab, program);
            HeapView exact = lab.scan();
            assertEquals("exact", exact.text("heap.live_quality"));
            assertAgrees(exact, lab, program);
            assertTrue(exact.number("heap.doubtful_bytes") < exact.number("heap.live_bytes") / 4, exact::toString);
            lab.target.kill();
        }
    }

    /** Two of these can start in one pair of marks. They are counted where they were allocated, among dead ones. */
    @Test
    void objectsOfEightBytesAndTheirNeighbours() {
        try (Lab lab = Lab.start(new Vm(25, Collector.G1), QUIET, "-XX:+UseCompactObjectHeaders", "-Xms256m",
                "-Xmn128m")) {
            lab.ask("shape locks 500000");
            List<HeapView> views = List.of(lab.scan(), lab.holders(), lab.surveyWithHolders());
            ClassHistogram histogram = ClassHistogram.afterCollection(lab.target);
            assertEquals(8 * histogram.objects().get("LabShapes$Lock"), histogram.bytes().get("LabShapes$Lock"));
            for (HeapView view : views) {
                histogram.assertClasses(view, List.of("LabShapes$Lock", "LabShapes$Guarded"));
            }
        }
    }

    private static void assertAgrees(HeapView view, Lab lab, Program program) {
        ClassHistogram histogram = ClassHistogram.afterCollection(lab.target);
        List<String> largest = histogram.bytes().entrySet().stream()
                .filter(row -> row.getKey().startsWith(program.prefix) && !row.getKey().contains("$$Lambda"))
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed()).limit(COMPARED_CLASSES)
                .map(Map.Entry::getKey).toList();
        assertEquals(COMPARED_CLASSES, largest.size(), largest::toString);
        histogram.assertClasses(view, largest);
        histogram.assertTotal(view, lab.target.vm().jdk());
    }

    private static Path sourcesForJava8() throws IOException {
        Path folder = Scratch.folder();
        for (String name : List.of("H2Work.java", "LuceneWork.java", "MixedHeap.java")) {
            Files.copy(Build.SOURCE.resolve("tests/jvm/programs").resolve(name), folder.resolve(name));
        }
        return folder;
    }

    static Stream<Arguments> seeds() {
        return Vm.covering().flatMap(vm -> IntStream.range(0, Soak.pick(1, 8))
                .mapToObj(round -> Arguments.of(vm, vm.jdk() * 100 + vm.collector().ordinal() * 10 + round)));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aGeneratedHeap(Vm vm, int seed) {
        List<String> items = List.of("MixedHeap$Red", "MixedHeap$Green", "MixedHeap$Blue");
        try (Lab lab = new Lab(Launch.of(vm, "MixedHeap", seed).agent(QUIET))) {
            lab.connect();
            List<HeapView> views = List.of(lab.scan(), lab.survey());
            lab.target.send("");
            lab.target.expect("hardened");
            ClassHistogram histogram = ClassHistogram.afterCollection(lab.target);
            assertTrue(items.stream().allMatch(histogram.objects()::containsKey), "each colour has a root");
            views.forEach(view -> histogram.assertClasses(view, items));
        }
    }
}
