import java.util.Arrays;
import java.util.SplittableRandom;

/** Big heaps of small objects, linked in an order that has nothing to do with their addresses. */
final class LabShapes {
    static final class Node {
        Node left;
        Node right;
        Node other;
        long value;
    }

    static final class Lock {
    }

    static final class Guarded {
        final Lock lock = new Lock();
        Lock other;
    }

    private static final int CLUSTER = 1 << 18;
    private static final int FAR_EVERY = 1000;

    private LabShapes() {
    }

    /**
     * Returns the only root. "random" is a binary tree in which each node also points to any other, so every
     * region points to every region. "clustered" keeps all but a few edges among neighbours, which leaves the
     * matrix sparse. "list" is one chain, which no marker can share out or prefetch. "locks" has objects
     * without fields between the others.
     */
    static Object build(String shape, int count) {
        SplittableRandom random = new SplittableRandom(count);
        if (shape.equals("locks")) {
            return locks(count, random);
        }
        Node[] nodes = new Node[count];
        for (int i = 0; i < count; i++) {
            nodes[i] = new Node();
        }
        int span = shape.equals("clustered") ? CLUSTER : count;
        Node[] roots = new Node[(count + span - 1) / span];
        for (int start = 0; start < count; start += span) {
            int size = Math.min(span, count - start);
            shuffle(nodes, start, size, random);
            if (shape.equals("list")) {
                for (int i = 1; i < size; i++) {
                    nodes[i - 1].left = nodes[i];
                }
            } else {
                linkTree(nodes, start, size, random);
            }
            roots[start / span] = nodes[start];
        }
        Arrays.fill(nodes, null);
        return roots;
    }

    /** Some locks die, some outlive their owners, and some have several. */
    private static Guarded[] locks(int count, SplittableRandom random) {
        Guarded[] all = new Guarded[count];
        for (int i = 0; i < count; i++) {
            all[i] = new Guarded();
            all[i].other = random.nextBoolean() ? new Lock() : all[random.nextInt(i + 1)].lock;
        }
        for (int i = 0; i < count / 2; i++) {
            all[random.nextInt(count)] = all[random.nextInt(count)];
        }
        return all;
    }

    /** Stores in address order: scattered stores into an old array would keep G1 refining cards for minutes. */
    private static void shuffle(Node[] nodes, int start, int size, SplittableRandom random) {
        int[] order = new int[size];
        for (int i = 0; i < size; i++) {
            int other = random.nextInt(i + 1);
            order[i] = order[other];
            order[other] = i;
        }
        Node[] before = Arrays.copyOfRange(nodes, start, start + size);
        for (int i = 0; i < size; i++) {
            nodes[start + i] = before[order[i]];
        }
        Arrays.fill(before, null);
    }

    private static void linkTree(Node[] nodes, int start, int size, SplittableRandom random) {
        for (int i = 0; i < size; i++) {
            Node node = nodes[start + i];
            node.left = 2L * i + 1 < size ? nodes[start + 2 * i + 1] : null;
            node.right = 2L * i + 2 < size ? nodes[start + 2 * i + 2] : null;
            node.other = nodes[i % FAR_EVERY == 0 ? random.nextInt(nodes.length) : start + random.nextInt(size)];
        }
    }
}
