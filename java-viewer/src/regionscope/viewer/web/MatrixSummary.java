package regionscope.viewer.web;

import java.util.Arrays;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import regionscope.viewer.frame.References;

/**
 * What the page gets of the reference matrix. A matrix can have 16 million cells; this stays under a megabyte.
 *
 * @param cells how many are not empty
 * @param edges triples of source, target and count: all cells, or the strongest into and out of each region
 * @param strongest the same for the strongest pairs of all; null if `edges` has every cell
 * @param sources for each region, how many other regions point into it
 * @param targets for each region, how many other regions it points to
 * @param axis the regions that have any reference
 * @param bin how many neighbours on the axis share a row and a column of the grid
 * @param grid the sums of all counts, a row for each source bin
 */
public record MatrixSummary(long cells, long[] edges, long[] strongest, int[] sources, int[] targets, int[] axis,
        int bin, long[] grid) {
    public static final int MOST_EDGES = 1 << 16;
    public static final int LONGEST_SIDE = 256;
    public static final int STRONGEST_PAIRS = 500;

    public static MatrixSummary of(References references) {
        int regions = references.rows().size();
        int[] sources = new int[regions];
        int[] targets = new int[regions];
        int[] own = new int[regions];
        references.forEach((from, to, count) -> {
            if (from == to) {
                own[to] = 1;
            } else {
                sources[to]++;
                targets[from]++;
            }
        });
        long cells = (long) Arrays.stream(sources).sum() + Arrays.stream(own).sum();
        int[] axis = IntStream.range(0, regions).filter(i -> sources[i] + targets[i] + own[i] > 0).toArray();
        int bin = Math.max(1, ceilDiv(axis.length, LONGEST_SIDE));
        long[] edges = cells <= MOST_EDGES ? all(references) : ofEachRegion(references, MOST_EDGES / 2 / axis.length);
        return new MatrixSummary(cells, edges, cells <= MOST_EDGES ? null : ofAll(references), sources, targets, axis,
                bin, grid(references, axis, bin));
    }

    private static long[] grid(References references, int[] axis, int bin) {
        int side = ceilDiv(axis.length, bin);
        int[] place = new int[references.rows().size()];
        for (int i = 0; i < axis.length; i++) {
            place[axis[i]] = i / bin;
        }
        long[] grid = new long[side * side];
        references.forEach((from, to, count) -> grid[place[from] * side + place[to]] += count);
        return grid;
    }

    private static long[] all(References references) {
        LongStream.Builder edges = LongStream.builder();
        references.forEach((from, to, count) -> edges.add(from).add(to).add(count));
        return edges.build().toArray();
    }

    private static long[] ofAll(References references) {
        var kept = new PriorityQueue<long[]>(Comparator.comparingLong(edge -> edge[2]));
        references.forEach((from, to, count) -> {
            if (from != to && (kept.size() < STRONGEST_PAIRS || count > kept.peek()[2])) {
                kept.add(new long[] {from, to, count});
                if (kept.size() > STRONGEST_PAIRS) {
                    kept.poll();
                }
            }
        });
        return kept.stream().flatMapToLong(Arrays::stream).toArray();
    }

    private static long[] ofEachRegion(References references, int each) {
        var into = new Strongest(references.rows().size(), each);
        var outOf = new Strongest(references.rows().size(), each);
        references.forEach((from, to, count) -> {
            if (from != to) {
                into.offer(to, from, count);
                outOf.offer(from, to, count);
            }
        });
        LongStream.Builder edges = LongStream.builder();
        references.forEach((from, to, count) -> {
            if (from != to && (into.holds(to, from, count) || outOf.holds(from, to, count))) {
                edges.add(from).add(to).add(count);
            }
        });
        return edges.build().toArray();
    }

    private static int ceilDiv(int amount, int divisor) {
        return (amount + divisor - 1) / divisor;
    }

    /** For each region, the ranks of its strongest few links, in rising order. */
    private static final class Strongest {
        private static final int REGION_BITS = 12;
        private static final long LARGEST_COUNT = Long.MAX_VALUE >> REGION_BITS;

        private final long[][] ranks;

        Strongest(int regions, int each) {
            ranks = new long[regions][each];
        }

        void offer(int region, int other, long count) {
            long[] kept = ranks[region];
            long rank = rank(other, count);
            if (rank > kept[0]) {
                int at = -Arrays.binarySearch(kept, rank) - 2;
                System.arraycopy(kept, 1, kept, 0, at);
                kept[at] = rank;
            }
        }

        boolean holds(int region, int other, long count) {
            return rank(other, count) >= ranks[region][0];
        }

        /** No two links of a region have the same, so ties cannot let in more than were asked for. */
        private static long rank(int other, long count) {
            return Math.min(count, LARGEST_COUNT) << REGION_BITS | other;
        }
    }
}
