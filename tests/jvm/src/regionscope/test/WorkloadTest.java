package regionscope.test;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class WorkloadTest {
    @ParameterizedTest
    @MethodSource("regionscope.test.Vm#eachCollector")
    void lucenePrintsItsChecksum(Vm vm) {
        assertTrue(Launch.of(vm, "LuceneWork", 0).run().ok().startsWith("checksum "));
    }
}
