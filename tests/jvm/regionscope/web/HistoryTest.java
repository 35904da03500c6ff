package regionscope.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Kind;
import regionscope.viewer.frame.References;
import regionscope.viewer.frame.Region;
import regionscope.viewer.web.History;

/** What `serve` and `report` keep of a long run. */
final class HistoryTest {
    private static final int PERIOD_MS = 100;

    @Test
    void aReportOfAnHourIsSmallEvenAndKeepsThePeak() {
        int count = 36_000;
        var random = new Random(1);
        History history = History.forReport();
        for (int i = 1; i <= count; i++) {
            long used = i == 12_345 ? 9999 : random.nextInt(1000);
            history.add(frame(i * PERIOD_MS, used, ""), i == count);
        }
        List<Long> times = frameTimes(history);
        assertEquals(History.REPORTED_FRAMES, times.size());
        assertEquals(PERIOD_MS, times.get(0));
        assertEquals(count * PERIOD_MS, times.get(times.size() - 1));
        assertTrue(widestGap(times) <= 3 * count * PERIOD_MS / History.REPORTED_FRAMES, "" + widestGap(times));

        List<JsonArray> points = history.archive().getAsJsonArray("points").asList().stream()
                .map(JsonElement::getAsJsonArray).toList();
        assertTrue(points.size() <= 4000);
        assertTrue(points.stream().anyMatch(point -> point.get(1).getAsLong() == 9999));
        assertTrue(points.get(0).get(2).isJsonNull(), "unknown live bytes stay unknown");
        assertEquals((count - 1) * PERIOD_MS, points.get(points.size() - 1).get(5).getAsLong(), "time spent marking");
    }

    @Test
    void largeFramesAreThinnedToFitTheBytes() {
        var random = new Random(2);
        History history = History.forReport();
        for (int i = 1; i <= 40; i++) {
            history.add(frame(i * PERIOD_MS, 0, random.longs(16_000).boxed().toList().toString()), true);
        }
        int length = history.archive().toString().length();
        assertTrue(length > History.REPORTED_BYTES && length < History.REPORTED_BYTES * 1.4, "" + length);
    }

    @Test
    void aLiveHistoryKeepsEveryRecentFrame() {
        History history = History.forServing(true);
        for (int i = 1; i <= 3 * History.SERVED_FRAMES; i++) {
            history.add(frame(i * PERIOD_MS, i, ""), true);
        }
        List<Long> times = frameTimes(history);
        assertEquals(History.SERVED_FRAMES, times.size());
        assertEquals(PERIOD_MS, times.get(0));
        assertEquals(PERIOD_MS, widestGap(times.subList(times.size() - 300, times.size())));
    }

    @Test
    void aReplyHoldsOnlyWhatThePageLacks() {
        History history = History.forServing(true);
        history.add(frame(100, 1, ""), true);
        JsonObject first = history.reply(Long.MAX_VALUE, 0, Set.of(), 0, 0);
        Set<Long> have = first.getAsJsonObject("parts").keySet().stream().map(Long::valueOf)
                .collect(Collectors.toSet());
        history.add(frame(200, 2, ""), true);

        long edition = first.getAsJsonObject("timeline").get("edition").getAsLong();
        JsonObject second = history.reply(100, 1, have, 100, edition);
        JsonObject ids = second.getAsJsonObject("frame").getAsJsonObject("parts");
        assertEquals(Set.of(ids.get("heap").getAsString(), ids.get("used").getAsString()),
                second.getAsJsonObject("parts").keySet());
        assertEquals(1, second.getAsJsonObject("timeline").getAsJsonArray("points").size());
    }

    @Test
    void timeRisesWhenTheClockIsSetBack() {
        History history = History.forServing(true);
        for (long timestamp : new long[] {5000, 5100, 1000, 1100}) {
            history.add(frame(timestamp, 0, ""), true);
        }
        assertEquals(List.of(5000L, 5100L, 5101L, 5201L), frameTimes(history));
    }

    private static Frame frame(long timestamp, long used, String bulk) {
        return new Frame(timestamp, timestamp, timestamp, Frame.MARKING, 1 << 20,
                List.of(new Region(0, Kind.OLD, used, Region.UNKNOWN, 0)), new References(List.of(""), ""),
                Map.of("heap", "{\"used_bytes\":" + used + "}", "threads", bulk.isEmpty() ? "[]" : bulk));
    }

    private static List<Long> frameTimes(History history) {
        return history.archive().getAsJsonArray("frames").asList().stream()
                .map(frame -> frame.getAsJsonObject().getAsJsonArray("point").get(0).getAsLong()).toList();
    }

    private static long widestGap(List<Long> times) {
        return IntStream.range(1, times.size()).mapToLong(i -> times.get(i) - times.get(i - 1)).max().orElseThrow();
    }
}
