package regionscope.viewer.web;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import regionscope.viewer.frame.Findings;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Kind;
import regionscope.viewer.frame.Node;
import regionscope.viewer.frame.Region;
import regionscope.viewer.frame.Verdict;
import regionscope.viewer.view.Fact;
import regionscope.viewer.view.HolderTree;

/** Cuts successive frames into parts, and does the work only for those that have changed. */
final class Packer {
    private static final Gson GSON = new Gson();
    private static final Set<String> REWRITTEN = Set.of("verdict", "advice");

    private Map<String, Made> previous = Map.of();
    private Map<String, Made> current = new HashMap<>();
    private long lastId;

    /** A part, or null for none, with what it was made from. */
    private record Made(Object input, Part part) {
    }

    PackedFrame pack(Frame frame, Point point) {
        previous = current;
        current = new HashMap<>();
        Map<String, String> tables = frame.tables();
        tables.forEach((name, json) -> {
            if (!"null".equals(json) && !REWRITTEN.contains(name)) {
                put(name, json, () -> json);
            }
        });
        Fate fate = Fate.of(frame);
        put("fate", fate, () -> GSON.toJson(fate));
        // What the terminal works out too is worked out here, so that the page cannot differ from it.
        put("verdict", Arrays.asList(tables.get("verdict"), tables.get("jvm"), tables.get("advice"),
                tables.get("out_of_memory"), fate), () -> Verdict.of(frame).json().toString());
        put("advice", Arrays.asList(tables.get("advice")), () -> advice(frame));
        put("nesting", Arrays.asList(tables.get("holders"), tables.get("holding"),
                frame.table("verdict").get("holder").text()), () -> {
                var tree = new HolderTree(frame);
                return GSON.toJson(Map.of("above", tree.above(), "folded", tree.folded(),
                        "leading", HolderTree.leadingPairs(frame).size()));
            });
        boolean committedKnown = frame.table("heap").get("committed_bytes").present();
        putColumn("kinds", frame, region -> kind(region, committedKnown));
        putColumn("flags", frame, Region::flags);
        putColumn("used", frame, Region::usedBytes);
        putColumn("live", frame, region -> region.liveKnown() ? region.liveBytes() : null);
        put("references", frame.references(), () -> {
            MatrixSummary summary = MatrixSummary.of(frame.references());
            return summary.cells() == 0 ? null : GSON.toJson(summary);
        });

        var parts = new HashMap<String, Part>();
        current.forEach((name, made) -> {
            if (made.part != null) {
                parts.put(name.intern(), made.part);
            }
        });
        return new PackedFrame(point, frame.timestampMs(), frame.statusNames(), Map.copyOf(parts));
    }

    private static String advice(Frame frame) {
        Node advice = frame.table("advice");
        for (Node finding : advice.items()) {
            if (finding.json() instanceof JsonObject json) {
                json.addProperty("footnote", Findings.isFootnote(finding));
                json.add("facts", GSON.toJsonTree(Fact.behind(finding).stream()
                        .map(fact -> Map.of("label", fact.label(), "lines", fact.lines())).toList()));
            }
        }
        return advice.present() ? advice.json().toString() : null;
    }

    /** A region is "empty" if it is free or uncommitted, and the collector does not show which. */
    private static String kind(Region region, boolean committedKnown) {
        boolean empty = region.kind() == Kind.UNKNOWN ? region.has(Region.UNUSED)
                : region.kind() == Kind.FREE && !committedKnown;
        return empty ? "empty" : region.kind().label();
    }

    private void putColumn(String name, Frame frame, Function<Region, Object> figure) {
        var column = frame.regions().stream().map(figure).toList();
        put(name, column, () -> GSON.toJson(column));
    }

    private void put(String name, Object input, Supplier<String> json) {
        Made made = previous.get(name);
        if (made == null || !made.input.equals(input)) {
            String text = json.get();
            made = new Made(input, text == null ? null : Part.of(++lastId, text));
        }
        current.put(name, made);
    }
}
