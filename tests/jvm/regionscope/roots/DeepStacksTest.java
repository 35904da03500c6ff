package regionscope.roots;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.ClassHistogram;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Vm;

/** From JDK 17 on, a requested scan takes the JVM's report of the stacks only while that needs little memory. */
class DeepStacksTest {
    private static final int POOL_THREADS = 150;
    private static final int DEEP_THREADS = 400;
    private static final int DEPTH = 150;
    private static final long MOST_KIB = 16 << 10;

    static Stream<Vm> vms() {
        return Vm.covering().filter(vm -> vm.jdk() >= 17);
    }

    @ParameterizedTest
    @MethodSource("vms")
    void aPoolOfIdleThreadsIsExactAndDeepStacksCostLittleMemory(Vm vm) throws IOException {
        try (Lab lab = Lab.start(vm, "scan=off,sample=off")) {
            // Each has about ten frames.
            lab.ask("threads " + POOL_THREADS + " 0");
            assertEquals("exact", lab.scan().text("heap.live_quality"));
            lab.ask("threads " + DEEP_THREADS + " " + DEPTH);
            Path process = Path.of("/proc", String.valueOf(lab.target.pid()));
            Files.writeString(process.resolve("clear_refs"), "5");
            long before = peakKib(process);
            HeapView view = lab.scan();
            long added = peakKib(process) - before;
            assertEquals("approximate", view.text("heap.live_quality"));
            assertTrue(added < MOST_KIB, "the scan added " + added + " KiB");
            ClassHistogram.afterCollection(lab.target).assertClasses(view, List.of("LabRoots$Item"));
        }
    }

    private static long peakKib(Path process) throws IOException {
        return Files.readAllLines(process.resolve("status")).stream().filter(line -> line.startsWith("VmHWM"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", ""))).sum();
    }
}
