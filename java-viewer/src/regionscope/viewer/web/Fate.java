package regionscope.viewer.web;

import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.JvmState;

/**
 * What had become of the JVM at one frame.
 *
 * @param message null while it simply runs
 */
record Fate(String state, String message) {
    static Fate of(Frame frame) {
        JvmState state = frame.observedState();
        return new Fate(state.label(), state == JvmState.RUNNING ? null : state.sentence());
    }
}
