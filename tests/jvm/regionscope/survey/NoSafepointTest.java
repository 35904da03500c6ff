package regionscope.survey;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Await;
import regionscope.support.Collector;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Vm;

/** With default options the agent stops nobody, by the JVM's own log of safepoints and handshakes. */
class NoSafepointTest {
    private static final Pattern OPERATION = Pattern.compile(
            "(?:Safepoint \"|Entering safepoint region: |Handshake \")(\\w+)|^ *[\\d.]+: ([A-Za-z][\\w ]*?) +\\[",
            Pattern.MULTILINE);
    /** What the JVM does by itself: collections, and the upkeep of compiled code and locks. */
    private static final Pattern THE_JVMS_OWN = Pattern.compile("(?i)Cleanup|no vm operation|ICBufferFull|.*Bias.*"
            + "|CleanClassLoaderDataMetaspaces|.*Deoptimiz.*|.*NMethod.*|.*Sweep.*|.*Deflation"
            + "|G1.*|CGC_.*|.*Collect.*|Parallel.*|Serial.*|Shenandoah.*|[XZ].*");

    @ParameterizedTest
    @MethodSource("regionscope.support.Vm#covering")
    void fromStartUpThroughSurveysAndAdvice(Vm vm) throws IOException {
        // JDK 8 writes its table of safepoints to a log of the whole VM, which it flushes line by line.
        String[] flags = vm.jdk() >= 11 ? new String[] {"-Xlog:safepoint,handshake:file=safepoints"}
                : new String[] {"-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintSafepointStatistics",
                    "-XX:PrintSafepointStatisticsCount=1", "-XX:-DisplayVMOutput", "-XX:+LogVMOutput",
                    "-XX:LogFile=safepoints"};
        try (Lab lab = Lab.start(vm, "", flags)) {
            List<String> whileLoading = others(lab);
            lab.ask("roots");
            lab.ask("threads 40 150");
            lab.ask("server 1000 1000");
            lab.ask("load 20");
            lab.ask("gc");
            HeapView view = lab.await("the first survey's holders", seen -> seen.has("holders"));
            assertEquals("estimated", view.text("heap.live_quality"));
            assertFalse(view.rows("classes").isEmpty());
            lab.ask("end-load");
            lab.configure("scan=1ms");
            view = lab.await("more surveys", seen -> seen.holdersNumber() > 2 && !seen.references.isEmpty());
            assertTrue(view.number("heap.live_bytes") > 5 * 5000 * 24, view.toString());
            assertEquals(whileLoading, others(lab));
            assertTrue(whileLoading.size() <= 2, "loading takes one for the JNI hooks, at most: " + whileLoading);

            lab.scan();
            Await.until("the log to show a scan's safepoint", () -> {
                lab.ask("gc");
                return others(lab).contains("HeapWalkOperation");
            });
        }
    }

    private static List<String> others(Lab lab) throws IOException {
        // JDK 11's Shenandoah ends each cycle with a handshake, which is logged under no name of its own.
        boolean shakesHands = lab.target.vm().equals(new Vm(11, Collector.SHENANDOAH));
        return OPERATION.matcher(Files.readString(lab.target.folder().resolve("safepoints"))).results()
                .map(match -> match.group(match.group(1) != null ? 1 : 2))
                .filter(name -> !THE_JVMS_OWN.matcher(name).matches())
                .filter(name -> !(shakesHands && name.equals("HandshakeFallback"))).toList();
    }
}
