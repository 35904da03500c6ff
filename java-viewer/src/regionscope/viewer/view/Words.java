package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeSet;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Units;

/** Phrases and orderings that several views share. */
final class Words {
    static final String DOT = " · ";

    private static final Map<Character, String> PRIMITIVES = Map.of('Z', "boolean", 'B', "byte", 'C', "char",
            'S', "short", 'I', "int", 'J', "long", 'F', "float", 'D', "double");

    /** Largest first, by one member. */
    private record Falling(String key) implements Comparator<Node> {
        @Override
        public int compare(Node a, Node b) {
            return Long.compare(b.get(key).orZero(), a.get(key).orZero());
        }
    }

    private Words() {
    }

    static String name(Node node) {
        return node.text(Units.UNKNOWN);
    }

    /** "[Ljava.lang.String;" as it is written in Java. */
    static String className(Node node) {
        String name = name(node);
        int dimensions = 0;
        while (name.startsWith("[", dimensions)) {
            dimensions++;
        }
        String element = name.substring(dimensions);
        if (dimensions > 0 && element.startsWith("L") && element.endsWith(";")) {
            element = element.substring(1, element.length() - 1);
        } else if (dimensions > 0 && element.length() == 1) {
            element = PRIMITIVES.getOrDefault(element.charAt(0), element);
        }
        return element + "[]".repeat(dimensions);
    }

    /** "Cart.lines" for "com.shop.Cart.lines". Words, such as a thread's name, stay as they are. */
    static String withoutPackage(String name) {
        int start = 0;
        for (int dot = name.indexOf('.'); dot > start && !Character.isUpperCase(name.charAt(start));) {
            start = dot + 1;
            dot = name.indexOf('.', start);
        }
        boolean type = start < name.length() && Character.isUpperCase(name.charAt(start)) && !name.contains(" ");
        return type ? name.substring(start) : name;
    }

    /** For a command that the user is to type. */
    static String pid(Frame frame) {
        return frame.table("jvm").get("pid").text("PID");
    }

    /** What goes before a figure in a sentence that has no room for its quality. */
    static String about(Node quality) {
        return "exact".equals(quality.text("exact")) ? "" : "about ";
    }

    /** "exact, 3 s ago". */
    static String qualityAndAge(Frame frame, Node table) {
        return name(table.get("quality")) + ", " + Units.duration(frame.ageMs(table)) + " ago";
    }

    /** Why a feature is off, or null if it works. */
    static String unavailable(Frame frame, String feature) {
        Node state = frame.table("features").get(feature);
        return !state.present() || state.get("available").isTrue() ? null : name(state.get("reason"));
    }

    /** Whether the user has turned off surveys, and scans that nobody asks for. */
    static boolean marksOnlyOnRequest(Frame frame) {
        return "off".equals(frame.table("agent").get("options").get("scan").text());
    }

    static List<Node> largest(Node list, String key, int most) {
        List<Node> items = list.items();
        items.sort(new Falling(key));
        return first(items, most);
    }

    static <T> List<T> first(List<T> items, int most) {
        return items.subList(0, Math.max(0, Math.min(most, items.size())));
    }

    static List<String> texts(Node list) {
        var texts = new ArrayList<String>();
        for (Node item : list.items()) {
            texts.add(name(item));
        }
        return texts;
    }

    /** The counts of a {"region": count} object, by index. Keys that name no region are dropped. */
    static long[] perRegion(Node counts, int regions) {
        long[] values = new long[regions];
        for (Map.Entry<String, Node> count : counts.members().entrySet()) {
            int index = index(count.getKey());
            if (index >= 0 && index < regions) {
                values[index] = count.getValue().orZero();
            }
        }
        return values;
    }

    static long sum(Node counts) {
        long sum = 0;
        for (Node count : counts.members().values()) {
            sum += count.orZero();
        }
        return sum;
    }

    /** "#12 40%, #13 22%": the regions with most of the counts, as shares of `total`. */
    static String busiest(Node counts, long total, int regions, int most) {
        long[] values = perRegion(counts, regions);
        var text = new StringJoiner(", ");
        for (int place = 0; place < most && regions > 0; place++) {
            int top = 0;
            for (int index = 1; index < regions; index++) {
                top = values[index] > values[top] ? index : top;
            }
            if (values[top] > 0) {
                text.add("#" + top + " " + Units.percent(values[top], total));
            }
            values[top] = 0;
        }
        return text.toString();
    }

    /** "#3-7, #12". */
    static String ranges(Node list) {
        Collection<Long> numbers = new TreeSet<>();
        for (Node item : list.items()) {
            numbers.add(item.orZero());
        }
        var text = new StringBuilder();
        for (long number : numbers) {
            if (!numbers.contains(number - 1)) {
                text.append(text.isEmpty() ? "#" : ", #").append(number);
            } else if (!numbers.contains(number + 1)) {
                text.append('-').append(number);
            }
        }
        return text.toString();
    }

    static int index(String key) {
        try {
            return Integer.parseInt(key);
        } catch (NumberFormatException e) {
            return -1;
        }
    }
}
