package regionscope.bench.verdict;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import regionscope.advice.Case;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Launch;
import regionscope.support.Target;

/** Watches the verdict on one running case, once a second, with the agent's default options. */
final class Trial {
    /** A vague answer sees the trouble, and names no field or no cure. */
    enum Score { RIGHT, VAGUE, SILENT, WRONG }

    /**
     * @param seconds until the verdict was first right; negative if it never was
     * @param line whether {@code why} gave the allocating line, where the case expects one
     */
    record Answer(Score score, long seconds, long clearSeconds, long whySeconds, boolean line, String text) {
    }

    /**
     * @param longestLateSeconds of an alarm, after the program had said that its cause was over
     * @param firstClearSeconds negative if it never was
     * @param unclearSeconds after that
     */
    record Calm(long alarmSeconds, long longestLateSeconds, long firstClearSeconds, long unclearSeconds, String text) {
    }

    private Trial() {
    }

    private static String text(JsonObject verdict, String key) {
        JsonElement value = verdict.get(key);
        return value == null || value.isJsonNull() ? "" : value.getAsString();
    }

    private static JsonObject verdictOf(Target target) {
        Await.sleep(1000);
        return target.json("status").getAsJsonObject("verdict");
    }

    private static long secondsSince(long start) {
        return Math.round((System.nanoTime() - start) / 1e9);
    }

    static Score score(Case fault, JsonObject verdict) {
        String summary = text(verdict, "summary");
        if (List.of("unknown", "clear").contains(text(verdict, "state"))) {
            return Score.SILENT;
        }
        if (fault.isAnsweredBy(summary, text(verdict, "action"))) {
            return Score.RIGHT;
        }
        // After an error the summary has the thread, whatever it blames.
        String holder = text(verdict, "holder");
        String blamed = text(verdict, "state").equals("failed") ? holder : summary;
        boolean onTrack = holder.isEmpty() || fault.names().stream().anyMatch(blamed::contains);
        return onTrack ? Score.VAGUE : Score.WRONG;
    }

    /** The whole document, with its history, for working out why an answer was not right. */
    private static void keep(String name, JsonObject document) {
        try {
            Files.writeString(Build.DIR.resolve("bench-verdict/" + name + ".json"), document.toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String words(JsonObject verdict) {
        return text(verdict, "state") + ": " + text(verdict, "summary") + " " + text(verdict, "action");
    }

    /** Runs {@code why} on a JVM without the agent, and scores its answer. A wrong verdict at any time overrules it. */
    static Answer ofFault(Case fault, Launch launch, int seconds) {
        try (Target target = launch.start()) {
            target.expect("ready");
            long start = System.nanoTime();
            CompletableFuture<JsonObject> why =
                    CompletableFuture.supplyAsync(() -> target.json("why"), work -> new Thread(work).start());
            CompletableFuture<Long> whySeconds = why.thenApply(document -> secondsSince(start));
            Await.until("the agent", () -> why.isDone() || target.viewer("status").status() == 0);
            long rightAt = -1;
            long clear = 0;
            JsonObject wrong = null;
            while (!why.isDone() || secondsSince(start) < seconds) {
                JsonObject verdict = verdictOf(target);
                Score score = score(fault, verdict);
                clear += text(verdict, "state").equals("clear") ? 1 : 0;
                rightAt = rightAt < 0 && score == Score.RIGHT ? secondsSince(start) : rightAt;
                wrong = score == Score.WRONG ? verdict : wrong;
            }
            keep(fault.name(), target.json("status"));
            target.kill();
            JsonObject verdict = wrong != null ? wrong : why.join().getAsJsonObject("verdict");
            return new Answer(score(fault, verdict), rightAt, clear, whySeconds.join(),
                    text(verdict, "action").contains("from cases." + fault.site()), words(verdict));
        }
    }

    static Calm ofHealthy(String name, Launch launch, int seconds) {
        try (Target target = launch.agent().start()) {
            target.expect("ready");
            long alarm = 0;
            long late = 0;
            long longestLate = 0;
            long firstClear = -1;
            long unclear = 0;
            long ends = 0;
            String text = "";
            for (long start = System.nanoTime(); secondsSince(start) < seconds;) {
                JsonObject verdict = verdictOf(target);
                boolean alarmed = List.of("trouble", "failed").contains(text(verdict, "state"));
                long endsNow = target.stdout().lines().filter("over"::equals).count();
                late = alarmed && (late > 0 || endsNow > ends) ? late + 1 : 0;
                longestLate = Math.max(longestLate, late);
                ends = endsNow;
                alarm += alarmed ? 1 : 0;
                boolean clear = text(verdict, "state").equals("clear");
                firstClear = firstClear < 0 && clear ? secondsSince(start) : firstClear;
                unclear += firstClear >= 0 && !clear ? 1 : 0;
                text = alarmed || alarm == 0 ? words(verdict) : text;
            }
            keep(name + "-twin", target.json("status"));
            return new Calm(alarm, longestLate, firstClear, unclear, text);
        }
    }
}
