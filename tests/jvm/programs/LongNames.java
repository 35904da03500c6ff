import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Two classes and two threads with names of over 600 bytes, which differ only in their middle. */
public final class LongNames extends ClassLoader {
    private static final List<Object> KEPT = new ArrayList<>();

    public static void main(String[] args) throws IOException {
        String side = String.join("", Collections.nCopies(150, "x\u00e9"));
        for (String middle : new String[] {"A", "B"}) {
            String name = "Start" + side + middle + side + "End";
            KEPT.add(Array.newInstance(new LongNames().define(name), 1 << 18));
            Thread thread = new Thread(() -> {
                while (!KEPT.isEmpty()) {
                    LockSupport.park();
                }
            }, name);
            thread.setDaemon(true);
            thread.start();
        }
        System.out.println("ready");
        System.in.read(new byte[1]);
    }

    /** A class with no members. No file could have its name. */
    private Class<?> define(String name) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xCAFEBABE);
        out.writeInt(52);
        out.writeShort(5);
        int constant = 1;
        for (String type : new String[] {name, "java/lang/Object"}) {
            out.writeByte(1);
            out.writeUTF(type);
            out.writeByte(7);
            out.writeShort(constant);
            constant += 2;
        }
        // Its flags, its name and its parent's; no interfaces, fields, methods or attributes.
        for (int number : new int[] {0x21, 2, 4, 0, 0, 0, 0}) {
            out.writeShort(number);
        }
        return defineClass(name, bytes.toByteArray(), 0, bytes.size());
    }
}
