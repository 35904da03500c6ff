package regionscope.viewer.frame;

/** Input breaks its format. The reader that knows the file's name turns this into a failure. */
public final class Corrupt extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Corrupt(String what) {
        super(what);
    }

    public static void unless(boolean sound, String what) {
        if (!sound) {
            throw new Corrupt(what);
        }
    }
}
