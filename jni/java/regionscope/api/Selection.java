package regionscope.api;

/** A thread's choice, until it is closed. Selections nest, and are closed in the reverse order of opening. */
public final class Selection implements AutoCloseable {
    private final Choice choice;
    private final byte ownBefore;
    private final byte before;
    private boolean closed;

    Selection(Choice choice, byte value) {
        this.choice = choice;
        ownBefore = choice == null ? Choice.BY_NAME : choice.value();
        before = choice == null ? Choice.BY_NAME : choice.set(value, value);
    }

    /** Puts back the choice from before. It does nothing a second time, or on another thread. */
    @Override
    public void close() {
        if (choice != null && !closed && choice.get() == Thread.currentThread()) {
            closed = true;
            choice.set(ownBefore, before);
        }
    }
}
