package regionscope.viewer.view;

import java.util.List;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Grid;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Units;

/** What native code does with the heap: critical sections, and the calls that natives= wraps. */
final class NativeView {
    private static final int REGIONS_SHOWN = 2;

    private NativeView() {
    }

    static void pins(Page page, Frame frame, int most) {
        Node table = frame.table("pins");
        List<Node> pins = Words.largest(table, "held_ms", most);
        if (pins.isEmpty()) {
            page.heading("Pins", whyEmpty(frame, "pins", table.present() ? "none seen" : "not followed"));
            return;
        }
        page.heading("Pins", "JNI critical sections; ! is held now");
        var grid = new Grid(">held", ">longest", ">times", "~thread", "~method", "regions");
        for (Node pin : pins) {
            grid.row((pin.get("holding").isTrue() ? "! " : "") + Units.duration(pin.get("held_ms").real()),
                    Units.duration(pin.get("longest_ms").real()), Units.count(pin.get("count").whole()),
                    Words.name(pin.get("thread")), Words.name(pin.get("method")), Words.ranges(pin.get("regions")));
        }
        grid.addTo(page, 2);
    }

    static void calls(Page page, Frame frame, int most) {
        List<Node> calls = Words.largest(frame.table("natives"), "total_ms", most);
        if (calls.isEmpty()) {
            page.heading("Native calls", whyEmpty(frame, "natives", "none; the option natives= names those to time"));
            return;
        }
        page.heading("Native calls", "");
        var grid = new Grid(">time", ">calls", "~method", "regions of its arguments");
        for (Node call : calls) {
            grid.row(Units.duration(call.get("total_ms").real()), Units.count(call.get("calls").whole()),
                    Words.name(call.get("method")),
                    Words.busiest(call.get("regions"), Words.sum(call.get("regions")), frame.regions().size(),
                            REGIONS_SHOWN));
        }
        grid.addTo(page, 2);
    }

    private static String whyEmpty(Frame frame, String feature, String otherwise) {
        String reason = Words.unavailable(frame, feature);
        return reason == null ? otherwise : "unavailable: " + reason;
    }
}
