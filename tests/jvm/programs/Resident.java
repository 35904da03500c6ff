import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Deflater;

/** Holds some data, prints "ready", and answers each command with one line until its input ends. */
public final class Resident {
    private static final int LINKS = 100_000;

    private static Link[] links;
    private static volatile Object sink;

    private Resident() {
    }

    /** Points at one that was allocated long before it. */
    static final class Link {
        private final Object other;

        Link(Object other) {
            this.other = other;
        }
    }

    /** Fills the heap in large steps, so that the collector gives up soon. */
    static final class Leak {
        private final Leak[] slots = new Leak[12_000];
    }

    public static void main(String[] arguments) throws Exception {
        links = new Link[LINKS];
        for (int i = 0; i < LINKS; i++) {
            links[i] = new Link(i == 0 ? arguments : links[i / 2]);
        }
        System.out.println("ready");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] words = line.split(" ", 2);
            System.out.println(obey(words[0], words[words.length - 1]));
        }
    }

    private static Object obey(String command, String argument) throws ReflectiveOperationException {
        switch (command) {
            case "gc":
                System.gc();
                break;
            case "name":
                Thread.currentThread().setName(argument);
                break;
            case "count":
                return Thread.activeCount();
            case "threads":
                for (int i = Integer.parseInt(argument); i > 0; i--) {
                    repeat(LockSupport::park);
                }
                break;
            case "load":
                repeat(Resident::allocate);
                repeat(Resident::runThread);
                break;
            case "leak":
                return leak(0);
            case "drip":
                return leak(500_000);
            case "deflate":
                deflate();
                break;
            case "suspend":
                suspend(argument);
                break;
            case "files":
                openAllFiles();
                break;
            case "exit":
                System.exit(Integer.parseInt(argument));
                break;
            case "halt":
                Runtime.getRuntime().halt(Integer.parseInt(argument));
                break;
            default:
                throw new IllegalArgumentException(command);
        }
        return "done";
    }

    private static void deflate() {
        Deflater deflater = new Deflater();
        deflater.setInput(new byte[1000]);
        deflater.deflate(new byte[1000]);
        deflater.end();
    }

    /** As a debugger would. */
    private static void suspend(String name) throws ReflectiveOperationException {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals(name)) {
                Thread.class.getMethod("suspend").invoke(thread);
            }
        }
    }

    private static void openAllFiles() {
        List<Object> files = new ArrayList<>();
        sink = files;
        try {
            while (true) {
                files.add(new FileInputStream("/dev/null"));
            }
        } catch (IOException noneLeft) {
            return;
        }
    }

    private static void repeat(Runnable work) {
        Thread thread = new Thread(() -> {
            while (true) {
                work.run();
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private static void allocate() {
        List<Object> batch = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            batch.add(new byte[i]);
        }
        sink = batch;
    }

    private static void runThread() {
        Thread thread = new Thread(Resident::allocate);
        thread.start();
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The leak is held by this frame alone, so it is gone as soon as the error has been thrown. */
    private static void fill(long pauseNanos) {
        Leak head = null;
        while (true) {
            Leak next = new Leak();
            next.slots[0] = head;
            head = next;
            LockSupport.parkNanos(pauseNanos);
        }
    }

    private static String leak(long pauseNanos) {
        try {
            fill(pauseNanos);
            return "unreachable";
        } catch (OutOfMemoryError e) {
            return "survived";
        }
    }
}
