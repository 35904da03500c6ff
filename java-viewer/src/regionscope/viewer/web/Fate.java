package regionscope.viewer.web;

import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.JvmState;
import regionscope.viewer.frame.Verdict;

/**
 * What had become of the JVM at one frame.
 *
 * @param message null while it simply runs
 */
record Fate(String state, String message) {
    private static final Fate SAVED = new Fate("saved", "This file was saved at the OutOfMemoryError, and holds nothing"
            + " later. The JVM no longer runs, and may have exited normally.");

    static Fate of(Frame frame) {
        JvmState state = frame.observedState();
        return savedAtError(frame) ? SAVED
                : new Fate(state.label(), state == JvmState.RUNNING ? null : state.sentence());
    }

    /** The frame's verdict, which claims no abrupt end that the file cannot show. */
    static Verdict verdict(Frame frame) {
        return Verdict.of(savedAtError(frame) ? frame.observed(JvmState.UNKNOWN) : frame);
    }

    /** The agent leaves `file=` as it is at the heap's first error. Any later frame has that feature off. */
    private static boolean savedAtError(Frame frame) {
        return frame.observedState() == JvmState.ENDED && "heap".equals(frame.at("out_of_memory.kind").text())
                && !"none".equals(frame.at("agent.options.file").text("none"))
                && frame.at("features.file.available").isTrue();
    }
}
