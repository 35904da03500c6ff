package regionscope.viewer.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;

/** Names that are shown together. One that is too wide loses a part in which it does not differ from the others. */
public final class Names {
    private static final String CUT = "…";

    private final List<String> all;

    public Names(List<String> names) {
        var distinct = new LinkedHashSet<String>();
        for (String name : names) {
            distinct.add(Plain.of(name));
        }
        all = new ArrayList<>(distinct);
    }

    /** One of the names, in at most `room` columns. */
    public String fit(String name, int room) {
        String plain = Plain.of(name);
        if (Plain.columns(plain) <= room) {
            return plain;
        }
        String brief = shortened(plain, room);
        var rivals = new ArrayList<String>();
        int agreed = plain.length();
        for (String other : all) {
            if (!other.equals(plain) && shortened(other, room).equals(brief)) {
                rivals.add(other);
                agreed = Math.min(agreed, Arrays.mismatch(plain.toCharArray(), other.toCharArray()));
            }
        }
        if (rivals.isEmpty()) {
            return brief;
        }
        String part = around(plain, agreed, room);
        for (String rival : rivals) {
            if (around(rival, agreed, room).equals(part)) {
                // They differ in places too far apart to show both.
                String number = "~" + (all.indexOf(plain) + 1);
                return Plain.cut(part, room - number.length()) + number;
            }
        }
        return part;
    }

    /** A class or a field says most at its end, and a thread at both. */
    private static String shortened(String plain, int room) {
        if (Plain.columns(plain) <= room) {
            return plain;
        }
        String head = Plain.head(plain, plain.contains(".") && !plain.contains(" ") ? 0 : room / 3);
        return head + CUT + Plain.tail(plain, room - 1 - Plain.columns(head));
    }

    private static String around(String plain, int place, int room) {
        int lead = Plain.tail(plain.substring(0, place), room / 3).length();
        return lead == place ? Plain.cut(plain, room) : CUT + Plain.cut(plain.substring(place - lead), room - 1);
    }
}
