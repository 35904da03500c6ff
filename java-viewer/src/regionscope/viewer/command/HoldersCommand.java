package regionscope.viewer.command;

import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Marking;
import regionscope.viewer.frame.Node;
import regionscope.viewer.source.Source;
import regionscope.viewer.view.ChangeView;
import regionscope.viewer.view.Collapsed;
import regionscope.viewer.view.HoldersView;
import regionscope.viewer.view.InstancesView;

@Command(name = "holders", description = "Who holds the memory: the bytes that each field retains.",
        footer = "%nWithout --now it shows the last that are known, and never pauses the JVM.")
final class HoldersCommand implements Runnable {
    /** Measuring holders takes as long as several scans. */
    private static final Duration MAX_PAUSE = Duration.ofSeconds(5);

    @Mixin
    private Target target;

    @Option(names = "--now", description = "Measure them exactly, in a pause.")
    private boolean now;

    @Option(names = "--max-pause", paramLabel = "TIME",
            description = "With --now: do not measure if the pause would be longer (default: 5s).")
    private Duration maxPause;

    @Option(names = "--since", paramLabel = "TIME", description = "Show what has changed in this time, as in 10m.")
    private Duration since;

    @Option(names = "--against", paramLabel = "TARGET", description = "Show what differs from another JVM or file.")
    private String against;

    @Option(names = "--collapsed", description = "Print a line for each holder, as flame graph tools read them.")
    private boolean collapsed;

    @Option(names = "--insides", description = "List the fields inside libraries too.")
    private boolean insides;

    @Option(names = "--instances", paramLabel = "HOLDER", description = "Show that holder's largest instances.")
    private String instances;

    @Option(names = "--reveal", description = "With --instances: add their short strings, and their keys in a map.")
    private boolean reveal;

    @Mixin
    private RowLimit limit;

    @Mixin
    private Output output;

    @Override
    public void run() {
        int most = limit.rows();
        check();
        // Read first, so that a wrong name costs the JVM no pause.
        Frame other = against == null ? null : target.latestOf(against);
        target.use(source -> {
            if (now) {
                source.control().orElseThrow(() -> Failure.usage("--now needs a running JVM; give its pid, or leave"
                        + " it out for the holders in this file")).holders(maxPause == null ? MAX_PAUSE : maxPause);
            }
            Frame latest = source.latest();
            if (collapsed) {
                Collapsed.holders(latest, output.writer());
            } else if (instances != null) {
                output.show(source, latest.withTable("instances", instancesOf(source, latest)),
                        (page, frame) -> InstancesView.draw(page, frame, most));
            } else if (since == null && other == null) {
                output.show(source, latest, (page, frame) -> new HoldersView(page, frame).draw(most, insides));
            } else {
                JsonObject change = other == null ? changeSince(source, latest) : changeAgainst(other, latest);
                output.show(source, latest.withTable("change", change),
                        (page, frame) -> ChangeView.draw(page, frame, most));
            }
        });
    }

    private void check() {
        if (maxPause != null && !now) {
            throw Failure.usage("--max-pause is for --now; without that, nothing pauses the JVM");
        }
        if ((since == null ? 0 : 1) + (against == null ? 0 : 1) + (collapsed ? 1 : 0)
                + (instances == null ? 0 : 1) > 1) {
            throw Failure.usage("give only one of --since, --against, --collapsed and --instances");
        }
        if (reveal && (instances == null || target.process().isEmpty())) {
            throw Failure.usage("--reveal is for --instances, with the pid of a running JVM: no file has any contents");
        }
        output.refuseWith("--collapsed", collapsed);
    }

    private JsonObject instancesOf(Source source, Frame latest) {
        Node holder = InstancesView.holder(latest, instances);
        String name = holder.get("name").text("");
        var table = new JsonObject();
        table.addProperty("holder", name);
        table.add("largest", reveal ? source.control().orElseThrow().reveal(name)
                : holder.get("largest_instances").json());
        return table;
    }

    private JsonObject changeAgainst(Frame other, Frame latest) {
        JsonObject change = marking(latest, "the target").since(marking(other, against));
        change.addProperty("against", against);
        change.addProperty("before_quality", other.table("scan").get("quality").text());
        return change;
    }

    private JsonObject changeSince(Source source, Frame latest) {
        Marking after = marking(latest, "the target");
        long thenMs = after.timestampMs() - since.toMillis();
        Marking before = Marking.remembered(latest, thenMs).or(() -> recorded(source, thenMs))
                .filter(marking -> marking.timestampMs() < after.timestampMs())
                .orElseThrow(() -> new Failure("the target has no earlier figures to compare with; its history"
                        + " starts with its second survey"));
        JsonObject change = after.since(before);
        change.addProperty("shortened", before.timestampMs() > thenMs);
        return change;
    }

    /** A recording of an agent that kept no history has its own frames. */
    private static Optional<Marking> recorded(Source source, long thenMs) {
        Frame[] chosen = {null};
        if (!source.live()) {
            source.follow(Duration.ZERO, frame -> {
                Long markedMs = frame.table("scan").get("timestamp_ms").whole();
                if (markedMs != null && (chosen[0] == null || markedMs <= thenMs)) {
                    chosen[0] = frame;
                }
                return markedMs == null || markedMs <= thenMs;
            });
        }
        return Optional.ofNullable(chosen[0]).flatMap(Marking::of);
    }

    private static Marking marking(Frame frame, String name) {
        return Marking.of(frame).orElseThrow(
                () -> new Failure(name + " has no live bytes to compare; 'regionscope status' says why"));
    }
}
