import java.io.IOException;

/** As java.system.class.loader, it holds the JVM in its start-up until an empty line comes. */
public final class HeldLoader extends ClassLoader {
    public HeldLoader(ClassLoader parent) throws IOException {
        super(parent);
        System.out.println("starting");
        System.in.read();
    }
}
