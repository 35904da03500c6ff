package regionscope.counters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Test;
import regionscope.support.Launch;
import regionscope.support.Samples;
import regionscope.support.Target;
import regionscope.support.Vm;

final class LongNamesTest {
    private static final String SHORTENED = "Start[xé]{60,}…\\p{XDigit}{8}…[xé]{60,}End";

    @Test
    void aLongNameKeepsItsEndsAndStaysApartFromItsTwin() {
        try (Target target = Launch.of(Vm.DEFAULT, "LongNames").agent().flags("-Xcheck:jni").start()) {
            target.expect("ready");
            target.awaitStatus("the threads", status -> names(status, "threads").size() == 2);
            JsonObject document = target.json("scan", "--max-pause", "60s");
            for (String table : List.of("threads", "classes")) {
                List<String> names = names(document, table);
                assertEquals(2, names.stream().distinct().count(), names::toString);
                String form = "threads".equals(table) ? SHORTENED : "\\[L" + SHORTENED + ";";
                assertTrue(names.stream().allMatch(name -> name.matches(form)), names::toString);
            }
        }
    }

    private static List<String> names(JsonObject document, String table) {
        return Samples.texts(Samples.list(document, table), "name").stream().filter(name -> name.contains("Startx"))
                .toList();
    }
}
