import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Defines its own copy of one of the programs' classes, or of none, and takes a friend's for the friend's own. */
final class OneClassLoader extends ClassLoader {
    private final Class<?> original;
    private OneClassLoader friend;

    OneClassLoader(Class<?> original, OneClassLoader friend) {
        super(OneClassLoader.class.getClassLoader());
        this.original = original;
        this.friend = friend;
    }

    Class<?> own() throws ClassNotFoundException {
        return loadClass(original.getName());
    }

    /** From now on only the JVM knows of the friend, and only if one of its classes was linked to. */
    void forgetFriend() {
        friend = null;
    }

    private boolean defines(String name) {
        return original != null && original.getName().equals(name);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!defines(name)) {
            return friend != null && friend.defines(name) ? friend.own() : super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        try (InputStream in = getParent().getResourceAsStream(name + ".class")) {
            ByteArrayOutputStream code = new ByteArrayOutputStream();
            byte[] piece = new byte[4096];
            for (int count = in.read(piece); count > 0; count = in.read(piece)) {
                code.write(piece, 0, count);
            }
            return defineClass(name, code.toByteArray(), 0, code.size());
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
