package regionscope.support;

/** How much of the matrix of JDKs and collectors the tests run on. */
public final class Depth {
    /** Every pair: {@code ./dev test full} and {@code ./dev soak}. */
    public static final boolean FULL = Soak.LONG || System.getenv("REGIONSCOPE_FULL") != null;

    private Depth() {
    }
}
