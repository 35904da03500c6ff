import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Scanner;

/**
 * Redefines a class while it allocates, as tracing agents do, and has the old versions freed. It is its own Java
 * agent. Prints "ready", and answers each line of input with that many rounds and "done".
 */
public final class Redefining {
    private static final int PUSH_SHORT = 0x11;
    private static Instrumentation instrumentation;
    private static volatile Object sink;

    private Redefining() {
    }

    static final class Work {
        private Work() {
        }

        static void allocate() throws Exception {
            instrumentation.retransformClasses(Work.class);
            for (int i = 0; i < 20_000; i++) {
                sink = new byte[0x300];
            }
        }
    }

    /** Changes the array's length, so that the method which is running becomes obsolete. */
    private static final class Lengthener implements ClassFileTransformer {
        private byte version;

        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] code) {
            if (old == null) {
                return null;
            }
            for (int i = 0; i + 2 < code.length; i++) {
                if (code[i] == PUSH_SHORT && code[i + 1] == 0x03) {
                    code[i + 2] = ++version;
                }
            }
            return code;
        }
    }

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
        given.addTransformer(new Lengthener(), true);
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println("ready");
        Scanner input = new Scanner(System.in, "UTF-8");
        while (input.hasNextLine()) {
            for (int round = Integer.parseInt(input.nextLine()); round > 0; round--) {
                Work.allocate();
                System.gc();
            }
            System.out.println("done");
        }
    }
}
