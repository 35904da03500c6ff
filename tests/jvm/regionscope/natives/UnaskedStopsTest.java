package regionscope.natives;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.NativeTables.rows;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Target;
import regionscope.support.Vm;

/** By the JVM's own log, following threads, samples, pins and native calls stops no thread. */
class UnaskedStopsTest {
    private static final String LOG = "stops.log";
    private static final String HOOKING = "JNIFunctionTableCopier";
    /** An operation's name in the logs of JDK 8, of 11, and of later ones with their handshakes. */
    private static final Pattern OPERATION = Pattern.compile(
            "(?m)(?:^ *[\\d.]+: (?=.*\\[)|Entering safepoint region: |Safepoint \"|Handshake \")([A-Za-z_ ]*\\w)");
    /** What these JVMs do with no agent too: collecting, compiling, and their own housekeeping. */
    private static final Pattern THE_JVMS_OWN = Pattern.compile("(GenCollect|Serial|ParallelGC).*|Cleanup|ICBufferFull"
            + "|no vm operation|ForceSafepoint|Deoptimize.*|.*Bias.*|HandshakeForDeflation");

    /** Collectors that a critical section holds up, so that the agent looks for stalled threads. */
    static Stream<Vm> vms() {
        return Stream.of(8, 11, 17, 21, 25).map(jdk -> new Vm(jdk, Collector.SERIAL)).filter(Vm::wanted);
    }

    @ParameterizedTest
    @MethodSource("vms")
    void aStalledThreadIsFoundWithoutStoppingAny(Vm vm) throws IOException {
        List<String> logging = vm.jdk() > 8 ? List.of("-Xlog:safepoint,handshake:file=" + LOG)
                : List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+LogVMOutput", "-XX:-DisplayVMOutput",
                        "-XX:LogFile=" + LOG, "-XX:+PrintSafepointStatistics", "-XX:PrintSafepointStatisticsCount=1");
        try (Target target = Launch.of(vm, "Sections").flags("-Xmx64m").flags(logging)
                .agent("scan=off,natives=Sections.*").start()) {
            target.expect("ready");
            target.ask(vm.jdk() >= 21 ? "carriers" : "burst 1");
            target.ask("churn 50");
            target.ask("hold small");
            target.send("allocator");
            String summary = rows(target.awaitStatus("the finding",
                    status -> !rows(status, "advice", "kind", "pinning").isEmpty()), "advice", "kind", "pinning")
                    .get(0).toString();
            assertTrue(summary.contains("\\\"allocator\\\"") && summary.contains("\"stalled_threads\":1,"), summary);
            String log = Files.readString(target.folder().resolve(LOG));
            target.kill();
            assertEquals(List.of(HOOKING), OPERATION.matcher(log).results().map(found -> found.group(1))
                    .filter(name -> !THE_JVMS_OWN.matcher(name).matches()).toList(), log);
        }
    }
}
