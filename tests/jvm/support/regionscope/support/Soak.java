package regionscope.support;

/** Whether a test runs in its short form (./dev test) or its long one (./dev soak). */
public final class Soak {
    public static final boolean LONG = System.getenv("REGIONSCOPE_SOAK") != null;

    private Soak() {
    }

    public static <T> T pick(T shortForm, T longForm) {
        return LONG ? longForm : shortForm;
    }
}
