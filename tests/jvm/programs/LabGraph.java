import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Random;

/**
 * A graph that can write down the address of each of its objects and references.
 *
 * <p>Each kind of edge leads in its own direction through the heap, so the region matrix is sparse and not
 * symmetric. Garbage lies between the live objects, and points where no live object does.
 */
final class LabGraph {
    static final class Node {
        Node left;
        long decoy;
        Node right;
        Node back;
        Object payload;
    }

    /** Heavy enough for a collector to think its regions worth compacting. */
    static final class Garbage {
        Node target;
        long weight1;
        long weight2;
        long weight3;
        long weight4;
        long weight5;
        long weight6;
        long weight7;
        long weight8;
        long weight9;
        long weight10;
    }

    private static final int NODES = 100_000;
    private static final int INDEX_SLOTS = 600_000;
    private static final int MAX_PAYLOAD = 300;
    private static final int FAN_EVERY = 16;

    private final Node root;
    /** Long enough to span regions, and for a parallel marker to split. */
    private final Node[] index = new Node[INDEX_SLOTS];
    private final Garbage[] garbage = new Garbage[NODES];

    LabGraph(long seed) {
        Random random = new Random(seed);
        Node[] nodes = new Node[NODES];
        for (int i = 0; i < NODES; i++) {
            nodes[i] = new Node();
            nodes[i].payload = i % FAN_EVERY == 0
                    ? new Node[random.nextInt(8)] : new byte[random.nextInt(MAX_PAYLOAD)];
            // Garbage thickens along the heap, so that no two regions hold the same live bytes.
            if (random.nextInt(NODES) < i) {
                garbage[i] = new Garbage();
            }
        }
        for (int i = 0; i < NODES; i++) {
            link(nodes, i, random);
        }
        for (int slot = 0; slot < INDEX_SLOTS; slot += 1 + random.nextInt(20)) {
            index[slot] = nodes[(int) ((long) slot * NODES / INDEX_SLOTS)];
        }
        root = nodes[0];
        Arrays.fill(nodes, null);
    }

    private void link(Node[] nodes, int i, Random random) {
        Node node = nodes[i];
        node.left = 2 * i + 1 < NODES ? nodes[2 * i + 1] : null;
        node.right = 2 * i + 2 < NODES ? nodes[2 * i + 2] : null;
        node.back = nodes[Math.max(0, i - NODES / 7 - random.nextInt(1000))];
        if (node.payload instanceof Node[]) {
            Node[] fan = (Node[]) node.payload;
            Arrays.fill(fan, 0, fan.length / 2, nodes[i / 5]);
        }
        if (garbage[i] != null) {
            garbage[i].target = nodes[NODES - 1 - i];
        }
    }

    /** Changes whenever a live object moves. */
    long fingerprint() {
        return LabNative.addressOf(index) + fingerprint(root);
    }

    private static long fingerprint(Node node) {
        if (node == null) {
            return 0;
        }
        long own = LabNative.addressOf(node) * 31 + LabNative.addressOf(node.payload);
        return Long.rotateLeft(own * 0x9E3779B97F4A7C15L, 29) + fingerprint(node.left) + fingerprint(node.right);
    }

    /**
     * Lets go of the garbage, and writes three longs a record: 'L' (live) or 'G' (garbage) with an object's
     * address and size, then 'R' with the source and the target of each of its references. The source is
     * the holder's address, or in an array the slot's.
     */
    void writeLayout(String path) throws IOException {
        try (Layout out = new Layout(path)) {
            out.object('L', this);
            out.fields(this, root, index, garbage);
            out.array(index);
            out.tree(root);
            for (Garbage item : garbage) {
                if (item != null) {
                    out.object('G', item);
                    out.fields(item, item.target);
                    // A marker that took this number for a reference would bring the garbage to life.
                    item.target.decoy = LabNative.addressOf(item);
                }
            }
            Arrays.fill(garbage, null);
            out.array(garbage);
        }
    }

    private static final class Layout implements AutoCloseable {
        private final DataOutputStream out;
        private final long slotBytes = (LabNative.sizeOf(new Node[4096]) - LabNative.sizeOf(new Node[0])) / 4096;
        private final long firstSlot = firstSlot();

        Layout(String path) throws IOException {
            out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(Paths.get(path)), 1 << 16));
        }

        /** The longest array that is no larger than an empty one ends exactly at that size. */
        private long firstSlot() {
            long empty = LabNative.sizeOf(new Node[0]);
            int length = 0;
            while (LabNative.sizeOf(new Node[length + 1]) == empty) {
                length++;
            }
            return empty - length * slotBytes;
        }

        void tree(Node node) throws IOException {
            if (node == null) {
                return;
            }
            object('L', node);
            fields(node, node.left, node.right, node.back, node.payload);
            if (node.payload instanceof Node[]) {
                array((Node[]) node.payload);
            } else {
                object('L', node.payload);
            }
            tree(node.left);
            tree(node.right);
        }

        void array(Object[] array) throws IOException {
            object('L', array);
            long first = LabNative.addressOf(array) + firstSlot;
            for (int i = 0; i < array.length; i++) {
                reference(first + i * slotBytes, array[i]);
            }
        }

        void object(char kind, Object object) throws IOException {
            record(kind, LabNative.addressOf(object), LabNative.sizeOf(object));
        }

        void fields(Object holder, Object... targets) throws IOException {
            for (Object target : targets) {
                reference(LabNative.addressOf(holder), target);
            }
        }

        private void reference(long source, Object target) throws IOException {
            if (target != null) {
                record('R', source, LabNative.addressOf(target));
            }
        }

        private void record(char kind, long first, long second) throws IOException {
            out.writeLong(kind);
            out.writeLong(first);
            out.writeLong(second);
        }

        @Override
        public void close() throws IOException {
            out.close();
        }
    }
}
