package regionscope.bench.overhead;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RatioTest {
    @Test
    void intervalFollowsStudentsT() {
        Ratio few = Ratio.of(List.of(Math.exp(1), Math.exp(2), Math.exp(3)));
        assertEquals(2, Math.log(few.mean()), 1e-9);
        assertEquals(2 + 4.303 / Math.sqrt(3), Math.log(few.high()), 1e-3);

        Ratio many = Ratio.of(IntStream.range(0, 20).mapToObj(i -> Math.exp(i % 2 == 0 ? 1 : -1)).toList());
        assertEquals(-2.093 / Math.sqrt(19), Math.log(many.low()), 1e-3);
    }

    @Test
    void aTargetInsideTheIntervalIsNeitherMetNorMissed() {
        Ratio ratio = new Ratio(1.0, 0.98, 1.02, 8);
        assertEquals(List.of("met", "undecided", "MISSED"),
                List.of(ratio.atMost(1.03), ratio.atMost(1.01), ratio.atMost(0.97)));
        assertEquals(List.of("met", "undecided", "MISSED"),
                List.of(ratio.atLeast(0.97), ratio.atLeast(0.99), ratio.atLeast(1.03)));
    }
}
