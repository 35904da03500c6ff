package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Units;

/** What is known of a holder besides its bytes and classes, as lines of text. */
final class HolderFacts {
    private HolderFacts() {
    }

    static List<String> of(Node holder) {
        var facts = new ArrayList<>(List.of(instances(holder), counted(holder)));
        long outside = holder.get("native_bytes").orZero();
        long mapped = holder.get("mapped_bytes").orZero();
        facts.add(outside > 0 ? "and " + Units.bytes(outside) + " outside the heap, in direct buffers" : "");
        facts.add(mapped > 0 ? "and " + Units.bytes(mapped) + " of mapped files" : "");
        for (Node site : Words.first(holder.get("application").isTrue() ? holder.get("sites").items() : List.of(), 1)) {
            Words.first(Words.texts(site.get("stack")), 1).forEach(frame -> facts.add("allocated at " + frame));
        }
        facts.removeIf(String::isEmpty);
        return facts;
    }

    private static String instances(Node holder) {
        long instances = holder.get("instances").orZero();
        Long entries = holder.get("entries").whole();
        Long largest = holder.get("largest_instance_bytes").whole();
        if (holder.get("pool").present()) {
            return "a ThreadLocal, in threads " + Words.name(holder.get("pool"));
        }
        if (holder.get("through").present()) {
            return Units.count(instances, "thread") + ", mostly by "
                    + Words.withoutPackage(Words.name(holder.get("through")));
        }
        var parts = new StringJoiner(" in ");
        if (entries != null) {
            parts.add(Units.count(entries) + (entries == 1 ? " entry" : " entries"));
        }
        if (instances > 1) {
            parts.add(Units.count(instances, "instance") + (largest == null ? ""
                    : "; the largest has " + Units.percent(largest, holder.get("retained_bytes").orZero())));
        }
        return parts.toString();
    }

    private static String counted(Node holder) {
        var parts = new StringJoiner(", ", "keeps ", "").setEmptyValue("");
        for (List<String> kind : List.of(List.of("loaders", "class loader"), List.of("deflaters", "Deflater"),
                List.of("inflaters", "Inflater"), List.of("threads", "Thread object"))) {
            long count = holder.get(kind.get(0)).orZero();
            if (count > 0) {
                parts.add(Units.count(count, kind.get(1)));
            }
        }
        return parts.toString();
    }
}
