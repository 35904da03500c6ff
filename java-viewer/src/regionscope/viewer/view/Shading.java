package regionscope.viewer.view;

/** What the characters of the heap map stand for. */
public enum Shading {
    KIND, LIVE, HEAT;

    public Shading next() {
        return values()[(ordinal() + 1) % values().length];
    }
}
