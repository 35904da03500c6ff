package regionscope.viewer.frame;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Locale;

/**
 * The answer that the terminal, the page, the metrics and the JSON document all lead with. It is the agent's. The
 * viewer adds only what the agent cannot know: that the JVM has died, or that its figures are no longer renewed.
 *
 * @param summary plain words, which may hold users' names
 * @param details the agent's table, or one made from the first finding of an agent that publishes none
 */
public record Verdict(State state, String summary, Node details) {
    public enum State {
        FAILED, TROUBLE, RISING, UNKNOWN, CLEAR;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** A name that a later version may add is unknown. */
        static State named(String label) {
            for (State state : values()) {
                if (state.label().equals(label)) {
                    return state;
                }
            }
            return UNKNOWN;
        }
    }

    public static Verdict of(Frame frame) {
        Node published = frame.table("verdict");
        Node details = published.json().isJsonObject() ? published : fromFindings(frame);
        State state = State.named(details.get("state").text());
        String summary = details.get("summary").text("");
        String lastSeen = "When last seen: " + summary;
        return switch (frame.observedState()) {
            case RUNNING, IDLE -> new Verdict(state, summary, details);
            case ENDED -> new Verdict(State.FAILED, "The JVM ended abruptly. " + lastSeen, details);
            case EXITED, SAVED -> new Verdict(state, lastSeen, details);
            // The JVM may run on, and an all-clear needs fresh figures.
            case STOPPED, SUSPENDED, UNKNOWN ->
                new Verdict(state == State.CLEAR ? State.UNKNOWN : state, lastSeen, details);
        };
    }

    /** What to do, or null. */
    public String action() {
        return details.get("action").text();
    }

    /** The kind of the finding behind it, or null. */
    public String kind() {
        return details.get("kind").text();
    }

    /** The field to change, or null. */
    public String holder() {
        return details.get("holder").text();
    }

    public Node evidence() {
        return details.get("evidence");
    }

    public JsonObject json() {
        JsonObject json = details.json().getAsJsonObject().deepCopy();
        json.addProperty("state", state.label());
        json.addProperty("summary", summary);
        return json;
    }

    private static Node fromFindings(Frame frame) {
        List<Node> findings = Findings.of(frame);
        Node first = findings.isEmpty() ? Node.ABSENT : findings.get(0);
        var json = new JsonObject();
        if (frame.sawOutOfMemory()) {
            json.addProperty("state", State.FAILED.label());
            json.addProperty("summary", ("Out of memory. " + first.get("summary").text("")).strip());
        } else {
            json.addProperty("state", (first.present() ? State.TROUBLE : State.UNKNOWN).label());
            json.addProperty("summary", first.get("summary").text("No findings, and no verdict from the agent."));
        }
        json.add("action", first.get("action").json());
        json.add("kind", first.get("kind").json());
        json.add("holder", first.get("evidence").get("holder").json());
        json.add("evidence", first.get("evidence").json());
        json.add("watched_ms", Node.ABSENT.json());
        return new Node(json);
    }
}
