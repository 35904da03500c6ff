package regionscope.viewer.frame;

import java.util.List;

/** Replaces the actions that need the running JVM with those that the agent has left for when it is out of reach. */
final class LaterActions {
    private LaterActions() {
    }

    static Frame applied(Frame frame) {
        Node verdict = frame.table("verdict");
        Node advice = frame.table("advice");
        Frame changed = replace(List.of(verdict)) ? frame.withTable("verdict", verdict.json()) : frame;
        return replace(advice.items()) ? changed.withTable("advice", advice.json()) : changed;
    }

    /** Returns whether any had one. */
    private static boolean replace(List<Node> findings) {
        boolean any = false;
        for (Node finding : findings) {
            String later = finding.get("later_action").text();
            if (later != null) {
                finding.json().getAsJsonObject().addProperty("action", later);
                any = true;
            }
        }
        return any;
    }
}
