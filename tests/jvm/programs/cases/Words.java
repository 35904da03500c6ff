package cases;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A heap that is nearly full and does not leak: copies of 200 words, and maps with nothing in them. */
final class Words extends Service {
    static final class Column {
        final String name;
        final String type;
        final Map<String, String> notes = cured ? Collections.emptyMap() : new HashMap<>();

        Column(int number) {
            name = read("a-column-of-the-events-table-" + number % 200);
            type = read("character varying");
        }

        private static String read(String text) {
            return cured ? text.intern() : new String(text.toCharArray());
        }
    }

    static final List<Column> COLUMNS = new ArrayList<>();

    Words() {
        for (int i = 0; i < 850_000; i++) {
            COLUMNS.add(new Column(i));
        }
    }

    @Override
    void step(long number) {
        scratch = COLUMNS.get((int) (number % COLUMNS.size())).name;
    }
}
