package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Kind;
import regionscope.viewer.frame.Node;
import regionscope.viewer.frame.Region;
import regionscope.viewer.text.Line;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;

/** The character for a run of regions in the heap map, and the legend that explains it. None needs colour. */
final class MapKey {
    private static final String BARS = "▁▂▃▄▅▆▇█";
    private static final Mark PINNED = new Mark('!', Style.ALARM, "pinned");
    private static final Mark COLLECTING = new Mark('*', Style.RED, "in the collection set");
    private static final Mark UNKNOWN = new Mark('?', Style.DIM, "unknown");
    private static final Mark NO_SAMPLES = new Mark('-', Style.DIM, "no samples");
    private static final Mark NONE_LIVE = new Mark('0', Style.RED, "nothing live");

    private final Frame frame;
    private final Shading shading;
    private final long[] samples;
    private final boolean sampled;

    record Mark(char glyph, Style style, String meaning) {
    }

    MapKey(Frame frame, Shading shading) {
        this.frame = frame;
        this.shading = shading;
        samples = new long[frame.regions().size()];
        sampled = shading == Shading.HEAT && Words.unavailable(frame, "sampling") == null
                && frame.table("sampling").present();
        for (Node thread : sampled ? frame.table("threads").items() : List.<Node>of()) {
            for (Map.Entry<String, Node> count : thread.get("regions").members().entrySet()) {
                int index = Words.index(count.getKey());
                if (index >= 0 && index < samples.length) {
                    samples[index] += count.getValue().orZero();
                }
            }
        }
    }

    /** One mark for each `join` regions. */
    List<Mark> marks(int join) {
        var runs = new ArrayList<List<Region>>();
        long hottest = 1;
        for (int from = 0; from < samples.length; from += join) {
            runs.add(frame.regions().subList(from, Math.min(samples.length, from + join)));
            hottest = Math.max(hottest, samplesIn(runs.get(runs.size() - 1)));
        }
        var marks = new ArrayList<Mark>();
        for (List<Region> run : runs) {
            marks.add(mark(run, hottest));
        }
        return marks;
    }

    void legend(Page page, int join) {
        var entries = new ArrayList<Mark>();
        int[] ofKind = new int[Kind.values().length];
        int pinned = 0;
        int collecting = 0;
        for (Region region : frame.regions()) {
            ofKind[kindOf(region).ordinal()]++;
            pinned += region.has(Region.PINNED) ? 1 : 0;
            collecting += region.has(Region.COLLECTION_SET) ? 1 : 0;
        }
        for (Kind kind : Kind.values()) {
            if (shading == Shading.KIND || empty(kind)) {
                count(entries, new Mark(kind.letter(), colour(kind), label(kind)), ofKind[kind.ordinal()]);
            }
        }
        if (shading == Shading.KIND) {
            count(entries, PINNED, pinned);
            count(entries, COLLECTING, collecting);
        } else {
            entries.addAll(0, shading == Shading.LIVE ? List.of(NONE_LIVE, UNKNOWN) : List.of(NO_SAMPLES, UNKNOWN));
        }
        Line line = page.line().padTo(Page.MARGIN);
        if (shading != Shading.KIND) {
            line.add(BARS).add(shading == Shading.LIVE ? " live share  " : " samples, up to the hottest  ");
        }
        for (Mark entry : entries) {
            line = roomFor(page, line, entry.meaning.length() + 2);
            line.add(entry.style, String.valueOf(entry.glyph)).add(" " + entry.meaning + "  ");
        }
        if (shading == Shading.KIND) {
            line = note(page, line, "lower case: under half full");
        }
        if (join > 1) {
            note(page, line, join + " regions a character");
        }
    }

    private static Line note(Page page, Line line, String text) {
        return roomFor(page, line, text.length()).add(Style.DIM, text + "  ");
    }

    private static Line roomFor(Page page, Line line, int columns) {
        return line.columns() + columns + 2 > page.width() ? page.line().padTo(Page.MARGIN) : line;
    }

    private static void count(List<Mark> entries, Mark mark, int regions) {
        if (regions > 0) {
            entries.add(new Mark(mark.glyph, mark.style, mark.meaning + " " + regions));
        }
    }

    private Mark mark(List<Region> run, long hottest) {
        Region fullest = run.get(0);
        long used = 0;
        long live = 0;
        int flags = 0;
        boolean liveKnown = true;
        for (Region region : run) {
            if (region.usedBytes() > fullest.usedBytes() || fullest.kind() == Kind.UNCOMMITTED
                    || fullest.empty() && !region.empty()) {
                fullest = region;
            }
            used += region.usedBytes();
            live += region.liveKnown() ? region.liveBytes() : 0;
            flags |= region.flags();
            liveKnown &= region.liveKnown() || region.empty();
        }
        Kind kind = kindOf(fullest);
        long heat = samplesIn(run);
        long capacity = Math.max(1, run.size() * frame.regionBytes());
        if (empty(kind)) {
            return new Mark(kind.letter(), Style.DIM, "");
        }
        return switch (shading) {
            case LIVE -> !liveKnown ? UNKNOWN : live == 0 ? NONE_LIVE : bar(live, capacity, colour(kind));
            case HEAT -> !sampled ? UNKNOWN : heat <= 0 ? NO_SAMPLES : bar(heat, hottest, Style.RED);
            default -> letter(kind, flags, used * 2 < capacity);
        };
    }

    private static Mark letter(Kind kind, int flags, boolean underHalf) {
        if ((flags & (Region.PINNED | Region.COLLECTION_SET)) != 0) {
            return (flags & Region.PINNED) != 0 ? PINNED : COLLECTING;
        }
        return new Mark(underHalf ? Character.toLowerCase(kind.letter()) : kind.letter(), colour(kind), "");
    }

    private long samplesIn(List<Region> run) {
        long sum = 0;
        for (Region region : run) {
            sum += samples[region.index()];
        }
        return sum;
    }

    private static Mark bar(long part, long whole, Style style) {
        int height = (int) Math.ceil((double) part / whole * BARS.length());
        return new Mark(BARS.charAt(Math.max(1, Math.min(BARS.length(), height)) - 1), style, "");
    }

    private String label(Kind kind) {
        Node heap = frame.table("heap");
        boolean told = kind != Kind.FREE || !heap.present() || heap.get("committed_bytes").present();
        return told ? kind.label() : "empty (committed or not is unknown)";
    }

    private static Kind kindOf(Region region) {
        return region.empty() && region.kind() == Kind.UNKNOWN ? Kind.FREE : region.kind();
    }

    private static boolean empty(Kind kind) {
        return kind == Kind.FREE || kind == Kind.UNCOMMITTED;
    }

    private static Style colour(Kind kind) {
        return switch (kind) {
            case EDEN, YOUNG -> Style.GREEN;
            case SURVIVOR -> Style.YELLOW;
            case OLD, REGULAR -> Style.BLUE;
            case HUMONGOUS -> Style.MAGENTA;
            case ARCHIVE -> Style.CYAN;
            default -> Style.DIM;
        };
    }
}
