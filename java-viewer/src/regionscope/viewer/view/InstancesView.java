package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Line;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Units;

/** The instances of one holder that retain most. */
public final class InstancesView {
    private static final int BYTES_END = 10;
    private static final int SHARE_END = 17;
    private static final int ENTRIES_END = 29;
    private static final int NAME_AT = 31;

    private InstancesView() {
    }

    /** The holder of a name, which may lack its package or class, and be in any case. */
    public static Node holder(Frame frame, String given) {
        String end = given.strip().toLowerCase(Locale.ROOT).replace('$', '.');
        var names = new ArrayList<String>();
        Node found = null;
        for (Node holder : frame.table("holders").items()) {
            String name = holder.get("name").text("");
            if (name.equals(given)) {
                return holder;
            }
            if (("." + name.toLowerCase(Locale.ROOT).replace('$', '.')).endsWith("." + end)) {
                names.add(name);
                found = holder;
            }
        }
        if (names.size() > 1) {
            throw Failure.usage("several holders have the name " + given + ": " + String.join(", ", names));
        }
        if (found == null) {
            throw new Failure("no holder has the name " + given + "; 'regionscope holders' lists them. Put a name"
                    + " with a $ in single quotes");
        }
        return found;
    }

    /** Draws the frame's table `instances`. */
    public static void draw(Page page, Frame frame, int most) {
        Node holder = holder(frame, frame.table("instances").get("holder").text(""));
        long bytes = holder.get("retained_bytes").orZero();
        page.labelled("Holder", Words.name(holder.get("name")) + " retains " + Units.bytes(bytes) + " in "
                + Units.count(holder.get("instances").whole(), "instance") + " ("
                + Words.qualityAndAge(frame, frame.table("holding")) + ")");
        List<Node> largest = Words.first(frame.table("instances").get("largest").items(), most);
        if (largest.isEmpty()) {
            page.labelled("Instances", "not told apart: that takes a field with at most 512, which lead to 8 KiB each"
                    + " on average, and which the collector did not move meanwhile");
            return;
        }
        page.line();
        page.line().right(Style.DIM, "retained", BYTES_END).right(Style.DIM, "share", SHARE_END)
                .right(Style.DIM, "entries", ENTRIES_END);
        for (Node instance : largest) {
            long own = instance.get("retained_bytes").orZero();
            Long entries = instance.get("entries").whole();
            Line line = page.line().right(Style.NORMAL, Units.bytes(own), BYTES_END)
                    .right(Style.NORMAL, Units.percent(own, bytes), SHARE_END)
                    .right(Style.NORMAL, entries == null ? "" : Units.count(entries), ENTRIES_END);
            String name = name(instance);
            if (!name.isEmpty()) {
                page.wrap(line.padTo(NAME_AT), NAME_AT, name, Page.ALL);
            }
        }
    }

    private static String name(Node instance) {
        if (instance.get("moved").isTrue()) {
            return "(the collector has moved it since; add --now)";
        }
        var parts = new ArrayList<String>();
        if (instance.get("owner_class").present()) {
            parts.add(Words.withoutPackage(Words.className(instance.get("owner_class"))));
        }
        if (instance.get("key").present()) {
            parts.add("key \"" + instance.get("key").text("") + "\"");
        }
        instance.get("strings").members().forEach((field, text) -> parts.add(field + " \"" + text.text("") + "\""));
        return String.join(Words.DOT, parts);
    }
}
