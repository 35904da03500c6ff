package regionscope.web;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import regionscope.viewer.frame.References;
import regionscope.viewer.web.MatrixSummary;

/** What the page gets of a matrix, against the matrix as a plain array. */
final class MatrixSummaryTest {
    @Test
    void aSmallMatrixIsSentWhole() {
        int[][] counts = new int[12][12];
        counts[0][5] = 7;
        counts[5][0] = 1;
        counts[7][7] = 3;
        MatrixSummary summary = MatrixSummary.of(encode(counts));
        assertArrayEquals(new long[] {5, 0, 1, 0, 5, 7, 7, 7, 3}, summary.edges());
        assertArrayEquals(new int[] {0, 5, 7}, summary.axis());
        assertArrayEquals(new long[] {0, 7, 0, 1, 0, 0, 0, 0, 3}, summary.grid());
    }

    @Test
    void aMatrixOfMillionsKeepsEachRegionsStrongestLinksAndExactTotals() {
        int regions = 2000;
        var random = new Random(3);
        int[][] counts = new int[regions][];
        Arrays.setAll(counts, from -> random.ints(regions, -8, 32).map(count -> Math.max(0, count)).toArray());
        MatrixSummary summary = MatrixSummary.of(encode(counts));

        assertEquals(Arrays.stream(counts).flatMapToInt(Arrays::stream).filter(count -> count > 0).count(),
                summary.cells());
        assertEquals(Arrays.stream(counts).flatMapToInt(Arrays::stream).asLongStream().sum(),
                Arrays.stream(summary.grid()).sum());
        assertTrue(summary.edges().length <= 3 * MatrixSummary.MOST_EDGES);
        assertTrue(summary.grid().length <= MatrixSummary.LONGEST_SIDE * MatrixSummary.LONGEST_SIDE);

        int[] pairs = IntStream.range(0, MatrixSummary.STRONGEST_PAIRS).map(i -> (int) summary.strongest()[3 * i + 2])
                .distinct().toArray();
        assertArrayEquals(new int[] {31}, pairs);

        int[][] sent = new int[regions][regions];
        for (int i = 0; i < summary.edges().length; i += 3) {
            int from = (int) summary.edges()[i];
            int to = (int) summary.edges()[i + 1];
            sent[from][to] = (int) summary.edges()[i + 2];
            assertEquals(counts[from][to], sent[from][to]);
        }
        IntStream.range(0, regions).filter(region -> region % 37 == 0).forEach(region -> {
            int[] out = links(regions, region, to -> counts[region][to]);
            int[] in = links(regions, region, from -> counts[from][region]);
            assertEquals(out.length, summary.targets()[region]);
            assertEquals(in.length, summary.sources()[region]);
            assertArrayEquals(lastEight(out), lastEight(links(regions, region, to -> sent[region][to])));
            assertArrayEquals(lastEight(in), lastEight(links(regions, region, from -> sent[from][region])));
        });
    }

    private static int[] links(int regions, int region, IntUnaryOperator count) {
        return IntStream.range(0, regions).filter(other -> other != region).map(count).filter(each -> each > 0)
                .sorted().toArray();
    }

    private static int[] lastEight(int[] values) {
        return Arrays.copyOfRange(values, values.length - 8, values.length);
    }

    /** Counts under 32 take one digit. */
    private static References encode(int[][] counts) {
        var rows = new ArrayList<String>();
        var weights = new StringBuilder();
        for (int to = 0; to < counts.length; to++) {
            char[] row = " ".repeat((counts.length + 5) / 6).toCharArray();
            for (int from = 0; from < counts.length; from++) {
                if (counts[from][to] > 0) {
                    row[from / 6] += 1 << from % 6;
                    weights.append((char) (' ' + counts[from][to]));
                }
            }
            rows.add(new String(row));
        }
        return new References(rows, weights.toString());
    }
}
