package regionscope.viewer.frame;

import java.util.Locale;

/** What has become of a frame's JVM. The agent can write only that it runs, has stopped or has exited. */
public enum JvmState {
    RUNNING("The JVM runs."),
    IDLE("The JVM runs, and has had nothing new to write to this file."),
    /** The process is there, but what is shown is older than its agent would let it become. */
    SUSPENDED("The JVM is alive, but these figures are not renewed: it is suspended or starved of CPU, or this file"
            + " is no longer written."),
    EXITED("The JVM has exited."),
    STOPPED("The agent was stopped."),
    ENDED("The JVM ended without closing this file: it died or was killed."),
    /** The JVM is gone, and its file does not say how. */
    SAVED("This file was saved at the OutOfMemoryError, and holds nothing later. The JVM no longer runs."),
    UNKNOWN("This file was not closed, and whether its JVM still runs cannot be seen from here.");

    private final String sentence;

    JvmState(String sentence) {
        this.sentence = sentence;
    }

    /** A name that a later version may add is unknown. */
    public static JvmState named(String label) {
        for (JvmState state : values()) {
            if (state.label().equals(label)) {
                return state;
            }
        }
        return UNKNOWN;
    }

    /** Its name in the JSON document. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String sentence() {
        return sentence;
    }

    /** Whether the agent is known to publish no more. */
    public boolean over() {
        return this == EXITED || this == STOPPED || this == ENDED || this == SAVED;
    }
}
