package regionscope.viewer.view;

import java.util.List;
import java.util.Optional;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.jvm.Control;
import regionscope.viewer.text.Keys;
import regionscope.viewer.text.Line;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Terminal;

/** The screens of top, and the keys that choose among them. */
public final class TopView {
    private static final List<String> TABS = List.of("status", "hot", "advice", "scan", "holders", "allocations");
    private static final int LIST_ROWS = 10;
    private static final int HOLDER_ROWS = 40;

    private final boolean live;
    private final Optional<Control> control;
    /** Why the agent refused the last request, or null. */
    private String refusal;
    private int tab;
    private Shading shading = Shading.KIND;
    private boolean paused;
    /** The lines of the last page that were above the screen, on it, and below it. */
    private int above;
    private int shown;
    private int below;

    public TopView(boolean live, Optional<Control> control) {
        this.live = live;
        this.control = control;
    }

    public boolean paused() {
        return paused;
    }

    public void press(int key) {
        if (key >= '1' && key < '1' + TABS.size()) {
            tab = key - '1';
            above = 0;
            refusal = null;
        } else if (Character.toLowerCase(key) == 's' && control.isPresent()) {
            sample(control.get());
        } else if (Character.toLowerCase(key) == 'm') {
            shading = tab == 0 ? shading.next() : shading;
            tab = 0;
            above = 0;
        } else if (Character.toLowerCase(key) == 'p' || key == ' ') {
            paused = !paused;
        } else {
            above += switch (key) {
                case Keys.DOWN, 'j' -> 1;
                case Keys.UP, 'k' -> -1;
                case Keys.PAGE_DOWN -> shown;
                case Keys.PAGE_UP -> -shown;
                default -> 0;
            };
        }
    }

    public Page page(Frame frame, Terminal.Size size) {
        var page = new Page(size.columns());
        int rows = size.rows() - 1;
        if (tab > 0) {
            Summary.title(page, frame, live);
        }
        if (tab > 0 && refusal != null) {
            page.labelled(Style.ALARM, "Refused", refusal, Page.ALL);
        }
        switch (TABS.get(tab)) {
            case "hot" -> new HotView(page, frame, HotView.By.THREAD, LIST_ROWS).draw();
            case "advice" -> AdviceView.draw(page, frame);
            case "scan" -> ScanView.draw(page, frame, LIST_ROWS);
            case "holders" -> new HoldersView(page, frame).draw(HOLDER_ROWS, false);
            case "allocations" -> AllocationsView.draw(page, frame, LIST_ROWS,
                    control.isPresent() ? "s samples them for 10 s" : "'regionscope allocations PID' does it");
            default -> StatusView.draw(page, frame, live, shading, rows);
        }
        shown = Math.max(0, rows - 1);
        int hidden = Math.max(0, page.height() - 1 - shown);
        above = Math.max(0, Math.min(above, hidden));
        below = hidden - above;
        page.scroll(above);
        return page;
    }

    public Line footer() {
        var line = new Line();
        for (int i = 0; i < TABS.size(); i++) {
            line.add(i == tab ? Style.INVERSE : Style.DIM, (i + 1) + " " + TABS.get(i)).add(" ");
        }
        return line.add(Style.DIM, samples() && control.isPresent() ? "s sample " : " m map  ")
                .add(paused ? Style.INVERSE : Style.DIM, "p pause").add(Style.DIM, " q quit")
                .add(Style.BOLD, (above > 0 ? "↑" : "") + (below > 0 ? "↓" : ""));
    }

    private boolean samples() {
        return "hot".equals(TABS.get(tab)) || "allocations".equals(TABS.get(tab));
    }

    private void sample(Control agent) {
        try {
            refusal = null;
            if ("hot".equals(TABS.get(tab))) {
                agent.sampleNow();
            } else if (samples()) {
                agent.sampleAllocations(Control.ALLOCATION_TIME);
            }
        } catch (Failure e) {
            refusal = e.getMessage();
        }
    }
}
