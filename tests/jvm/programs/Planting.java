import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import sun.misc.Unsafe;

/** Reads lines of {@code PART MIB}, makes so much of that part of its memory resident, and answers each. */
public final class Planting extends ClassLoader {
    private static final int MIB = 1 << 20;
    private static final int PIECE = 32 << 10;
    private static final int PAGE = 4096;
    private static final int STACK_MIB = 4;
    /** In a class file whose first constant is its name. */
    private static final int NUMBER_AT = 13 + "Filler".length();
    private static final List<Object> KEPT = new ArrayList<>();
    private static Unsafe unsafe;

    private static native void map(long bytes);

    private static native void fillStack(int bytes);

    private static native long longestMapping(long nanos);

    public static void main(String[] arguments) throws Exception {
        System.loadLibrary("planting");
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        committedMetaspace();
        System.out.println("ready");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ");
            System.out.println(obey(words[0], words.length > 1 ? Long.parseLong(words[1]) : 0));
        }
    }

    private static long obey(String command, long amount) throws Exception {
        switch (command) {
            case "committed-metaspace":
                return committedMetaspace();
            case "stall":
                return longestStall(amount);
            default:
                plant(command, amount * MIB);
                return amount;
        }
    }

    private static void plant(String part, long bytes) throws Exception {
        switch (part) {
            case "heap":
                repeat(bytes / PIECE, () -> KEPT.add(new byte[PIECE - 16]));
                break;
            case "garbage": // each piece stays until three quarters of the heap have been filled since
                byte[][] recent = new byte[(int) (Runtime.getRuntime().maxMemory() / 4 * 3 / PIECE)][];
                for (int i = 0; i < bytes / PIECE; i++) {
                    recent[i % recent.length] = new byte[PIECE - 16];
                }
                break;
            case "direct-buffers":
                repeat(bytes / PIECE, () -> KEPT.add(ByteBuffer.allocateDirect(PIECE)));
                break;
            case "malloc": // glibc takes small blocks from an arena, and maps large ones
                repeat(bytes / 2 / PIECE, () -> allocate(PIECE));
                repeat(bytes / 2 / MIB, () -> allocate(MIB));
                break;
            case "other":
                map(bytes);
                break;
            case "mapped-files":
                mapFile(bytes);
                break;
            case "stacks":
                startThreads((int) (bytes / MIB / STACK_MIB));
                break;
            case "metaspace":
                defineClasses(bytes);
                break;
            default:
                throw new IllegalArgumentException(part);
        }
    }

    private static void repeat(long times, Runnable step) {
        for (long i = 0; i < times; i++) {
            step.run();
        }
    }

    private static long allocate(long bytes) {
        long address = unsafe.allocateMemory(bytes);
        unsafe.setMemory(address, bytes, (byte) 1);
        return address;
    }

    /** Only half of the mapping is ever touched. */
    private static void mapFile(long bytes) throws IOException {
        try (FileChannel file = FileChannel.open(Files.createTempFile(Paths.get("."), "mapped", ""),
                StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            MappedByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, 2 * bytes);
            for (int at = 0; at < bytes; at += PAGE) {
                mapped.put(at, (byte) 1);
            }
            KEPT.add(mapped);
        }
    }

    private static void startThreads(int count) throws InterruptedException {
        CountDownLatch filled = new CountDownLatch(count);
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(null, () -> {
                fillStack(STACK_MIB * MIB);
                filled.countDown();
                while (true) {
                    LockSupport.park();
                }
            }, "deep-" + i, (STACK_MIB + 1L) * MIB);
            thread.setDaemon(true);
            thread.start();
        }
        filled.await();
    }

    private static long committedMetaspace() {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Metaspace"))
                .findFirst().get().getUsage().getCommitted();
    }

    private static void defineClasses(long bytes) throws IOException {
        Planting loader = new Planting();
        KEPT.add(loader);
        // Each method's code comes to just under a power of two, so that the metaspace's chunks have no gaps.
        byte[] code = classWithCode("Filler000000", PIECE - 1024);
        for (long defined = 0; defined < bytes / PIECE; defined++) {
            // Renamed in place, since a collection would itself take memory from malloc.
            System.arraycopy(Long.toString(100_000 + defined).getBytes("UTF-8"), 0, code, NUMBER_AT, 6);
            loader.defineClass(null, code, 0, code.length);
        }
    }

    /** A class whose one method is so many nop instructions. */
    private static byte[] classWithCode(String name, int length) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xCAFEBABE);
        shorts(out, 0, 49, 8);
        for (String text : new String[] {name, "java/lang/Object", "run", "()V", "Code"}) {
            out.writeByte(1);
            out.writeUTF(text);
        }
        out.write(new byte[] {7, 0, 1, 7, 0, 2});
        shorts(out, 0x21, 6, 7, 0, 0, 1, 0x09, 3, 4, 1, 5);
        out.writeInt(12 + length);
        shorts(out, 0, 0);
        out.writeInt(length);
        out.write(new byte[length - 1]);
        out.writeByte(0xB1);
        shorts(out, 0, 0, 0);
        return bytes.toByteArray();
    }

    private static void shorts(DataOutputStream out, int... values) throws IOException {
        for (int value : values) {
            out.writeShort(value);
        }
    }

    /** Between the rounds, resident memory moves by enough to make the agent split it anew. */
    private static long longestStall(long seconds) {
        long longest = 0;
        for (long round = 0; round < seconds / 4; round++) {
            long block = allocate(128L * MIB);
            longest = Math.max(longest, longestMapping(2_000_000_000L));
            unsafe.freeMemory(block);
            longest = Math.max(longest, longestMapping(2_000_000_000L));
        }
        return longest;
    }
}
