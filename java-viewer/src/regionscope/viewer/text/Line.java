package regionscope.viewer.text;

import java.util.ArrayList;
import java.util.List;

/** One line of styled text. All that a view prints passes through here, and is made {@link Plain} on the way. */
public final class Line {
    private final List<Span> spans = new ArrayList<>();
    private int columns;

    private record Span(Style style, String plain) {
    }

    public Line add(String text) {
        return add(Style.NORMAL, text);
    }

    public Line add(Style style, String text) {
        String plain = Plain.of(text);
        columns += Plain.columns(plain);
        int last = spans.size() - 1;
        if (last >= 0 && spans.get(last).style == style) {
            spans.set(last, new Span(style, spans.get(last).plain + plain));
        } else {
            spans.add(new Span(style, plain));
        }
        return this;
    }

    /** Adds spaces up to a column. */
    public Line padTo(int column) {
        return add(" ".repeat(Math.max(0, column - columns)));
    }

    /** Adds text so that it ends at a column. */
    public Line right(Style style, String text, int end) {
        return padTo(end - text.length()).add(style, text);
    }

    public int columns() {
        return columns;
    }

    String render(int width, boolean colour) {
        var text = new StringBuilder();
        int room = width;
        for (Span span : spans) {
            int needed = Plain.columns(span.plain);
            boolean lastThatFits = columns > width && needed >= room;
            String shown = lastThatFits ? Plain.cut(span.plain + " ", room) : span.plain;
            text.append(colour ? span.style.paint(shown) : shown);
            if (lastThatFits) {
                break;
            }
            room -= needed;
        }
        return text.toString().stripTrailing();
    }
}
