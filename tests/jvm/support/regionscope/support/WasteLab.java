package regionscope.support;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.stream.Stream;

/** The program Wasteful, with the oracle for waste: apply a cure, scan exactly, and see what has gone. */
public final class WasteLab {
    public static final String ROW = "Wasteful$Row.";
    public static final List<String> DUPLICATES = List.of("few", "half", "wide", "sharingArrays", "listed", "files");
    public static final List<String> EMPTY =
            List.of("emptyMap", "emptyIterated", "emptyCleared", "emptyList", "emptyWrapped", "emptyOthers");
    public static final List<String> SPARE =
            List.of("spareList", "spareMap", "spareOthers", "spareDeque", "spareBuilder");
    public static final List<String> WASTEFUL = Stream.of(DUPLICATES, EMPTY, SPARE).flatMap(List::stream).toList();
    public static final List<String> THRIFTY =
            List.of("unique", "uniqueSharingArrays", "interned", "fitting", "subclass");

    private WasteLab() {
    }

    public static Lab start(Vm vm, int rows, String... flags) {
        var lab = new Lab(Launch.of(vm, "Wasteful", rows).flags("-XX:TieredStopAtLevel=1").flags(flags)
                .agent("scan=off"));
        lab.connect();
        return lab;
    }

    public static HeapView measure(Lab lab) {
        return new HeapView(lab.target.json("waste"));
    }

    /** The rows of a field, by its whole name. */
    public static List<JsonObject> rows(HeapView view, String field) {
        return view.rows("waste").stream().filter(row -> row.get("field").getAsString().equals(field)).toList();
    }

    public static long bytes(HeapView view, String field) {
        return rows(view, field).stream().mapToLong(row -> row.get("bytes").getAsLong()).sum();
    }

    public static long liveBytes(Lab lab) {
        HeapView view = lab.scan();
        return view.number("heap.live_bytes") - view.number("heap.doubtful_bytes");
    }
}
