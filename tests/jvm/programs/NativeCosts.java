import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.IntConsumer;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import regionscope.api.RegionScope;

/** Answers each line "OPERATION COUNT" with the nanoseconds of one operation: the median of nine batches. */
public final class NativeCosts {
    private static final int BLOCK = 4096;
    private static final int BLOCKS = 256;
    private static final LZ4Compressor COMPRESSOR = LZ4Factory.nativeInstance().fastCompressor();
    private static final LZ4SafeDecompressor DECOMPRESSOR = LZ4Factory.nativeInstance().safeDecompressor();
    private static final byte[] TEXT = text();
    private static final byte[][] PACKED = new byte[BLOCKS][];
    private static final byte[] OUTPUT = new byte[2 * BLOCK];

    private NativeCosts() {
    }

    public static void main(String[] arguments) throws Exception {
        Arrays.setAll(PACKED, block -> COMPRESSOR.compress(TEXT, block * BLOCK, BLOCK));
        Map<String, IntConsumer> operations = new HashMap<>();
        operations.put("call", NativeCosts::call);
        operations.put("scope", NativeCosts::scope);
        operations.put("section", NativeCosts::section);
        operations.put("compress", NativeCosts::compress);
        operations.put("decompress", NativeCosts::decompress);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            System.out.println(time(operations.get(words[0]), Integer.parseInt(words[1])));
        }
    }

    private static double time(IntConsumer operation, int count) {
        long[] nanos = new long[9];
        for (int batch = 0; batch < nanos.length; batch++) {
            long start = System.nanoTime();
            operation.accept(count);
            nanos[batch] = System.nanoTime() - start;
        }
        Arrays.sort(nanos);
        return (double) nanos[nanos.length / 2] / count;
    }

    private static void call(int count) {
        for (int round = 0; round < count; round++) {
            Sections.empty();
        }
    }

    private static void scope(int count) {
        for (int round = 0; round < count; round++) {
            RegionScope.select().close();
        }
    }

    private static void section(int count) {
        for (int round = 0; round < count; round++) {
            Sections.first(TEXT);
        }
    }

    private static void compress(int count) {
        for (int round = 0; round < count; round++) {
            COMPRESSOR.compress(TEXT, round % BLOCKS * BLOCK, BLOCK, OUTPUT, 0, OUTPUT.length);
        }
    }

    private static void decompress(int count) {
        for (int round = 0; round < count; round++) {
            byte[] packed = PACKED[round % BLOCKS];
            DECOMPRESSOR.decompress(packed, 0, packed.length, OUTPUT, 0, OUTPUT.length);
        }
    }

    /** Lines of a request log. */
    private static byte[] text() {
        Random random = new Random(1);
        String[] paths = {"/orders", "/users/profile", "/search", "/cart/items", "/login"};
        StringBuilder text = new StringBuilder();
        for (long time = 1_700_000_000_000L; text.length() < BLOCK * BLOCKS; time += random.nextInt(50)) {
            text.append("{\"time\":").append(time).append(",\"path\":\"").append(paths[random.nextInt(paths.length)])
                    .append("\",\"user\":").append(random.nextInt(100_000)).append(",\"bytes\":")
                    .append(random.nextInt(9000)).append("}\n");
        }
        return text.toString().getBytes(StandardCharsets.US_ASCII);
    }
}
