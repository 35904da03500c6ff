package regionscope.viewer.frame;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One whole publication of the agent.
 *
 * @param timestampMs when the agent last refreshed it, by the wall clock
 * @param readMs the moment from which ages count: when it was read, or in a recording its own time
 * @param status the collector's phase, as the bits below
 * @param tables the JSON text of each table that is not null, by name
 */
public record Frame(long sequence, long timestampMs, long readMs, int status, long regionBytes,
        List<Region> regions, References references, Map<String, String> tables) {
    public static final int MOST_REGIONS = 4096;

    public static final int MARKING = 1;
    public static final int EVACUATING = 2;
    public static final int UPDATING_REFERENCES = 4;
    public static final int PAUSE = 8;

    private static final List<String> STATUS_NAMES = List.of("marking", "evacuating", "updating-references", "pause");

    public Frame {
        regions = List.copyOf(regions);
        tables = Collections.unmodifiableMap(tables);
    }

    /** Parses the table anew at each call. */
    public Node table(String name) {
        return Tables.parse(tables.get(name));
    }

    /** The value at a path such as "heap.live_bytes". */
    public Node at(String path) {
        String[] keys = path.split("\\.");
        Node node = table(keys[0]);
        for (int i = 1; i < keys.length; i++) {
            node = node.get(keys[i]);
        }
        return node;
    }

    /** "running", "stopped" (the agent) or "exited" (the JVM). */
    public String state() {
        return table("jvm").get("state").text("running");
    }

    /** What the viewer that read the frame saw of the JVM, or else what the agent wrote. */
    public JvmState observedState() {
        Node jvm = table("jvm");
        return refined(JvmState.named(jvm.get("observed_state").text(jvm.get("state").text("running"))));
    }

    /** Whether the agent may still publish. */
    public boolean running() {
        return !observedState().over();
    }

    public boolean sawOutOfMemory() {
        return at("jvm.out_of_memory").isTrue() || table("out_of_memory").present();
    }

    public Frame observed(JvmState state) {
        JsonObject jvm = jvm();
        jvm.addProperty("observed_state", refined(state).label());
        return state.over() || state == JvmState.UNKNOWN ? LaterActions.applied(withJvm(jvm)) : withJvm(jvm);
    }

    /** The same frame, for when the viewer knows more than the agent could write: that its JVM was killed. */
    public Frame withState(String state) {
        JsonObject jvm = jvm();
        jvm.addProperty("state", state);
        return withJvm(jvm);
    }

    /** The same frame under the pid that the viewer sees. A JVM in a container knows only its own. */
    public Frame withPid(long pid) {
        JsonObject jvm = jvm();
        Long own = new Node(jvm).get("pid").whole();
        if (own == null || own == pid) {
            return this;
        }
        jvm.addProperty("pid", pid);
        jvm.addProperty("namespace_pid", own);
        return withJvm(jvm);
    }

    public List<String> statusNames() {
        return namesOfBits(status, STATUS_NAMES);
    }

    /** "exact", "approximate" or "sampled"; null without a matrix. */
    public String referencesQuality() {
        String quality = table("matrix").get("quality").text();
        return "unavailable".equals(quality) ? null : quality;
    }

    /**
     * Whether references are missing from the matrix. A survey sees only some, and the agent drops those of a region
     * whose contents have moved, so any region's count may be short once one region in use is not as it was marked.
     */
    public boolean referencesPartial() {
        boolean partial = "sampled".equals(referencesQuality());
        for (Region region : regions) {
            partial |= region.usedBytes() > 0 && !region.liveKnown();
        }
        return partial;
    }

    public long ageMs() {
        return Math.max(0, readMs - timestampMs);
    }

    /** Null for a table without a time. */
    public Long ageMs(Node table) {
        Long then = table.get("timestamp_ms").whole();
        return then == null ? null : Math.max(0, readMs - then);
    }

    public Frame withTable(String name, JsonElement table) {
        var changed = new LinkedHashMap<>(tables);
        changed.put(name, AsciiJson.text(table));
        return new Frame(sequence, timestampMs, readMs, status, regionBytes, regions, references, changed);
    }

    /** The agent leaves `file=` as it is at the heap's first error. Any later frame has that feature off. */
    private JvmState refined(JvmState state) {
        return state == JvmState.ENDED && "heap".equals(at("out_of_memory.kind").text())
                && !"none".equals(at("agent.options.file").text("none")) && at("features.file.available").isTrue()
                ? JvmState.SAVED : state;
    }

    private JsonObject jvm() {
        return table("jvm").json() instanceof JsonObject object ? object : new JsonObject();
    }

    private Frame withJvm(JsonObject jvm) {
        return withTable("jvm", jvm);
    }

    static List<String> namesOfBits(int bits, List<String> names) {
        var set = new ArrayList<String>();
        for (int bit = 0; bit < names.size(); bit++) {
            if ((bits >> bit & 1) != 0) {
                set.add(names.get(bit));
            }
        }
        return set;
    }
}
