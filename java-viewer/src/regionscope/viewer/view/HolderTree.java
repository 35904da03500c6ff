package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;

/**
 * The agent's flat list of holders as a tree, in which each is below the one that it is within. One that is within
 * none, because some of its data is reached another way too, goes below a holder on its path.
 */
public final class HolderTree {
    /** Far more than the agent lists. */
    private static final int MOST = 1024;
    private static final double NEARLY_ALL = 0.9;

    /** `branches` are largest first. */
    record Branch(Node holder, List<Branch> branches) {
        String name() {
            return Words.name(holder.get("name"));
        }

        long bytes() {
            return Math.max(0, holder.get("retained_bytes").orZero());
        }

        /** Whether the holder above it, if there is one, is only on its path. */
        boolean loose() {
            return !holder.get("within").present();
        }

        /** What the holders below it leave of its bytes. */
        long room() {
            long room = bytes();
            for (Branch branch : branches) {
                room -= branch.bytes();
            }
            return room;
        }
    }

    private final List<Branch> roots = new ArrayList<>();
    /** Largest first, and each behind the one that it is within. */
    private final List<Branch> all = new ArrayList<>();
    private final List<String> above = new ArrayList<>();
    private final List<String> folded = new ArrayList<>();

    public HolderTree(Frame frame) {
        var named = new HashMap<String, Branch>();
        var blamed = new HashSet<String>();
        for (Node finding : frame.table("advice").items()) {
            blamed.add(finding.get("evidence").get("holder").text());
        }
        blamed.add(frame.table("verdict").get("holder").text());
        for (Node holder : Words.first(frame.table("holders").items(), MOST)) {
            var branch = new Branch(holder, new ArrayList<>());
            Branch outer = named.get(holder.get("within").text());
            for (String step : branch.loose() ? Words.texts(holder.get("path")) : List.<String>of()) {
                outer = named.containsKey(step) && named.get(step).room() >= branch.bytes() ? named.get(step) : outer;
            }
            (outer == null ? roots : outer.branches).add(branch);
            named.put(branch.name(), branch);
            all.add(branch);
            if (outer != null && isInside(branch, outer) && !blamed.contains(branch.name())) {
                folded.add(branch.name());
            }
            above.add(outer == null ? null : outer.name());
        }
    }

    /** A library's field that is no collection, and only leads on: within its package, or to nearly the same data. */
    private static boolean isInside(Branch branch, Branch outer) {
        Node holder = branch.holder();
        return isLibrarys(holder) && "field".equals(holder.get("kind").text()) && !holder.get("entries").present()
                && (branch.bytes() >= outer.bytes() * NEARLY_ALL
                        || packageOf(branch.name()).equals(packageOf(outer.name())));
    }

    /** Whether a group's fields are all of one package of a library's. */
    static boolean isInside(Node group) {
        return isLibrarys(group)
                && Words.texts(group.get("names")).stream().map(HolderTree::packageOf).distinct().count() == 1;
    }

    /** For a holder or a group. An older agent does not say. */
    private static boolean isLibrarys(Node row) {
        return row.get("application").present() && !row.get("application").isTrue();
    }

    private static String packageOf(String name) {
        return name.substring(0, name.length() - Words.withoutPackage(name).length());
    }

    /** The names of the holders that are a library's insides, which lists leave out unless they are asked for. */
    public List<String> folded() {
        return folded;
    }

    /**
     * The first pairs and triples of holders, for as long as they retain more together than any one does alone. A
     * library's must do so clearly, unless it is blamed: one of nearly the same size is only the way to that holder.
     */
    public static List<Node> leadingPairs(Frame frame) {
        List<Node> largest = Words.largest(frame.table("holders"), "retained_bytes", 1);
        long single = largest.isEmpty() ? 0 : largest.get(0).get("retained_bytes").orZero();
        String blamed = frame.at("verdict.holder").text("");
        var leading = new ArrayList<Node>();
        for (Node pair : frame.at("holding.shared").items()) {
            boolean aside = isLibrarys(pair) && !Words.texts(pair.get("names")).contains(blamed);
            if (pair.get("bytes").orZero() * (aside ? NEARLY_ALL : 1) <= single) {
                break;
            }
            leading.add(pair);
        }
        return leading;
    }

    /** "Index.byId and Index.byName". */
    static String pairName(Node pair) {
        var names = new ArrayList<String>();
        for (String name : Words.texts(pair.get("names"))) {
            names.add(Words.withoutPackage(name));
        }
        String last = names.isEmpty() ? "" : names.remove(names.size() - 1);
        return names.isEmpty() ? last : String.join(", ", names) + " and " + last;
    }

    /** For each of the agent's holders, the name of the one that it is below, or null. */
    public List<String> above() {
        return above;
    }

    List<Branch> roots() {
        return roots;
    }

    List<Branch> all() {
        return all;
    }

    /** Whether nearly all that it retains is in one holder within it that is not folded, which then says more. */
    boolean passesOn(Branch branch) {
        for (Branch inner = branch; !inner.branches().isEmpty();) {
            inner = inner.branches().get(0);
            if (!folded.contains(inner.name())) {
                return inner.bytes() >= branch.bytes() * NEARLY_ALL;
            }
        }
        return false;
    }

    /** The largest, without the links of a chain that only leads on to the next. */
    List<Branch> telling(int most) {
        var tops = new HashSet<String>();
        for (Branch root : roots) {
            tops.add(root.name());
        }
        var chosen = new ArrayList<Branch>();
        for (Branch branch : all) {
            if (tops.contains(branch.name()) || !folded.contains(branch.name()) && !passesOn(branch)) {
                chosen.add(branch);
            }
        }
        return Words.first(chosen, most);
    }
}
