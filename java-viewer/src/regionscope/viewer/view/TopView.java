package regionscope.viewer.view;

import java.util.List;
import java.util.Locale;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.text.Line;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Terminal;

/** The screens of top, and the keys that choose among them. */
public final class TopView {
    private static final List<String> TABS = List.of("status", "hot", "advice", "scan");
    /** The hot view has three lists of three lines a row, below and between about this many other lines. */
    private static final int HOT_OVERHEAD = 13;
    private static final int HOT_LINES_A_ROW = 9;
    private static final int SCAN_ROWS = 10;

    private final boolean live;
    private int tab;
    private Shading shading = Shading.KIND;
    private boolean paused;

    public TopView(boolean live) {
        this.live = live;
    }

    public boolean paused() {
        return paused;
    }

    public void press(int key) {
        if (key >= '1' && key < '1' + TABS.size()) {
            tab = key - '1';
        } else if (Character.toLowerCase(key) == 'm') {
            shading = tab == 0 ? shading.next() : shading;
            tab = 0;
        } else if (Character.toLowerCase(key) == 'p' || key == ' ') {
            paused = !paused;
        }
    }

    public Page page(Frame frame, Terminal.Size size) {
        Page page = Summary.title(frame, live, size.columns());
        int rows = size.rows() - 1;
        switch (TABS.get(tab)) {
            case "hot" -> new HotView(page, frame, HotView.By.THREAD,
                    Math.max(1, (rows - HOT_OVERHEAD) / HOT_LINES_A_ROW)).draw();
            case "advice" -> AdviceView.draw(page, frame);
            case "scan" -> ScanView.draw(page, frame, SCAN_ROWS);
            default -> StatusView.draw(page, frame, shading, rows);
        }
        return page;
    }

    public Line footer() {
        var line = new Line();
        for (int i = 0; i < TABS.size(); i++) {
            line.add(i == tab ? Style.INVERSE : Style.DIM, " " + (i + 1) + " " + TABS.get(i) + " ");
        }
        return line.add(Style.DIM, "   m map: " + shading.name().toLowerCase(Locale.ROOT) + "  ")
                .add(paused ? Style.INVERSE : Style.DIM, paused ? " p paused " : " p pause ")
                .add(Style.DIM, "  q quit");
    }
}
