import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Scanner;

/** Runs out of one kind of memory on each command, in a thread of that name, and answers with the error's message. */
public final class Exhausting {
    private static final int TOO_MANY = 1 << 29;

    private Exhausting() {
    }

    /** As Netty throws for the buffers that it counts itself. */
    static final class OutOfDirectMemoryError extends OutOfMemoryError {
        private static final long serialVersionUID = 1;
    }

    public static void main(String[] arguments) throws InterruptedException {
        System.out.println("ready");
        for (Scanner input = new Scanner(System.in, "UTF-8"); input.hasNextLine();) {
            String command = input.nextLine();
            String[] message = {"no error"};
            Thread thread = new Thread(() -> {
                try {
                    exhaust(command);
                } catch (OutOfMemoryError e) {
                    message[0] = e.getMessage();
                    if (command.equals("uncaught")) {
                        throw e;
                    }
                } catch (ReflectiveOperationException e) {
                    throw new IllegalStateException(e);
                }
            }, command);
            thread.setUncaughtExceptionHandler((failed, error) -> failAgain());
            thread.start();
            thread.join();
            if (command.equals("metaspace")) {
                System.gc();
            }
            System.out.println(message[0]);
        }
    }

    private static void exhaust(String command) throws ReflectiveOperationException {
        switch (command) {
            case "heap":
            case "uncaught":
                System.out.println(new long[TOO_MANY].length);
                break;
            case "metaspace":
                for (List<Object> classes = new ArrayList<>(); classes.size() < TOO_MANY;) {
                    classes.add(Proxy.newProxyInstance(new ClassLoader() { },
                            new Class<?>[] {Runnable.class}, (proxy, method, values) -> null));
                }
                break;
            case "direct":
                ByteBuffer.allocateDirect(TOO_MANY);
                break;
            case "library":
                throw new OutOfDirectMemoryError();
            case "threads":
                new Thread(null, null, "too large", 1L << 60).start();
                break;
            case "deep":
                nested(1000).toString();
                break;
            default:
                throw new OutOfMemoryError("made up");
        }
    }

    /** After more than the second within which the agent takes errors for one. */
    private static void failAgain() {
        try {
            Thread.sleep(1100);
            System.out.println(new long[TOO_MANY].length);
        } catch (InterruptedException | OutOfMemoryError expected) {
            return;
        }
    }

    /** Its toString goes down through 3,000 frames of the JDK, which then asks for too long an array. */
    private static Object nested(int levels) {
        char[] letters = new char[1 << 20];
        Object list = Collections.nCopies(TOO_MANY, new String(letters));
        for (int i = 0; i < levels; i++) {
            list = Collections.singletonList(list);
        }
        return list;
    }
}
