import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Usage: {@code ManyClasses COUNT}. Loads so many interfaces of ten methods in one loader, then runs Signatures. */
public final class ManyClasses extends ClassLoader {
    private static final int METHODS = 10;
    private static final List<Class<?>> LOADED = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        ManyClasses loader = new ManyClasses();
        for (int number = Integer.parseInt(args[0]); number > 0; number--) {
            byte[] file = classFile("Made" + number);
            LOADED.add(Class.forName(loader.defineClass(null, file, 0, file.length).getName(), true, loader));
        }
        Signatures.main(Arrays.copyOfRange(args, 1, args.length));
    }

    private static byte[] classFile(String name) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeLong(0xCAFEBABE_00000034L);
        out.writeShort(6 + METHODS);
        // Constants 1 to 5: this class and its name, Object and its name, and the descriptor. Then the methods' names.
        out.write(new byte[] {7, 0, 2});
        text(out, name);
        out.write(new byte[] {7, 0, 4});
        text(out, "java/lang/Object");
        text(out, "()V");
        for (int method = 0; method < METHODS; method++) {
            text(out, "m" + method);
        }
        shorts(out, 0x601, 1, 3, 0, 0, METHODS);
        for (int method = 0; method < METHODS; method++) {
            shorts(out, 0x401, 6 + method, 5, 0);
        }
        shorts(out, 0);
        return bytes.toByteArray();
    }

    private static void text(DataOutputStream out, String text) throws IOException {
        out.writeByte(1);
        out.writeUTF(text);
    }

    private static void shorts(DataOutputStream out, int... values) throws IOException {
        for (int value : values) {
            out.writeShort(value);
        }
    }
}
