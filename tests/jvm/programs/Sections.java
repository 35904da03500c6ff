import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.Random;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Enters JNI critical sections on command, and answers each command with one line. */
public final class Sections {
    private static final byte[] SMALL = {42};
    private static final byte[] HUGE = new byte[8 << 20];
    private static volatile Object sink;
    private static Thread holder;

    static {
        System.loadLibrary("sections");
        register();
    }

    private Sections() {
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.out.println("ready");
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            System.out.println(run(line.split(" ")));
        }
    }

    private static Object run(String[] words) throws Exception {
        switch (words[0]) {
            case "hold":
                holder = start("holder", () -> hold(SMALL, words.length > 1 ? SMALL : HUGE));
                while (!holding()) {
                    Thread.sleep(1);
                }
                return distance();
            case "release":
                letGo();
                holder.join();
                return "released";
            case "burst":
                return burst(Integer.parseInt(words[1]));
            case "carriers":
                return Carriers.start();
            case "churn":
                for (int thread = Integer.parseInt(words[1]); thread > 0; thread--) {
                    start("brief", () -> first(SMALL)).join();
                }
                return "churned";
            case "hook":
                hook();
                return "hooked";
            case "hooked":
                return hookedCalls();
            case "entry":
                return tableEntry();
            default:
                start(words[0], forever(words[0]));
                return "started";
        }
    }

    private static long burst(int count) {
        long sum = 0;
        for (int round = 0; round < count; round++) {
            sum += first(SMALL) + letter("\u0101") + letter("a");
        }
        nest(SMALL);
        return sum;
    }

    private static Runnable forever(String job) {
        byte[] noise = new byte[job.equals("compressor") ? 4 << 20 : 16 << 10];
        new Random(1).nextBytes(noise);
        return () -> {
            while (true) {
                try {
                    step(job, noise);
                } catch (OutOfMemoryError starved) {
                    sink = null;
                }
            }
        };
    }

    private static void step(String job, byte[] noise) {
        switch (job) {
            case "allocator":
                sink = new byte[4096];
                break;
            case "lingerer":
                linger(SMALL, 150);
                break;
            case "loner":
                linger(SMALL, 20);
                System.gc();
                break;
            case "compressor":
                Deflater deflater = new Deflater();
                deflater.setInput(noise);
                deflater.deflate(HUGE);
                deflater.end();
                break;
            case "zipper":
                try (GZIPOutputStream zip = new GZIPOutputStream(new ByteArrayOutputStream())) {
                    zip.write(noise);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                sink = new byte[128 << 10];
                break;
            default:
                throw new IllegalArgumentException(job);
        }
    }

    private static Thread start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static native int first(byte[] array);

    static native void empty();

    private static native void register();

    private static native void hold(byte[] first, byte[] second);

    private static native boolean holding();

    private static native long distance();

    private static native void letGo();

    private static native int letter(String text);

    private static native void nest(byte[] array);

    private static native void linger(byte[] array, int millis);

    private static native void hook();

    private static native long hookedCalls();

    private static native long tableEntry();
}
