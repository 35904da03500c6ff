package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;

/** The agent's flat list of holders as a tree, in which each is below the one that it is within. */
final class HolderTree {
    /** Far more than the agent lists. */
    private static final int MOST = 1024;

    /** `branches` are largest first. */
    record Branch(Node holder, List<Branch> branches) {
        String name() {
            return Words.name(holder.get("name"));
        }

        long bytes() {
            return Math.max(0, holder.get("retained_bytes").orZero());
        }

        /** Whether nearly all that it retains is in one holder within it, which then says more. */
        boolean passesOn() {
            return !branches.isEmpty() && branches.get(0).bytes() >= bytes() * 0.9;
        }
    }

    private final List<Branch> roots = new ArrayList<>();
    /** Largest first, and each behind the one that it is within. */
    private final List<Branch> all = new ArrayList<>();

    HolderTree(Frame frame) {
        var named = new HashMap<String, Branch>();
        for (Node holder : Words.first(frame.table("holders").items(), MOST)) {
            var branch = new Branch(holder, new ArrayList<>());
            Branch outer = named.get(holder.get("within").text());
            (outer == null ? roots : outer.branches).add(branch);
            named.put(branch.name(), branch);
            all.add(branch);
        }
    }

    List<Branch> roots() {
        return roots;
    }

    List<Branch> all() {
        return all;
    }

    /** The largest, without the links of a chain that only leads on to the next. */
    List<Branch> telling(int most) {
        var chosen = new ArrayList<Branch>();
        for (Branch branch : all) {
            if (!branch.holder.get("within").present() || !branch.passesOn()) {
                chosen.add(branch);
            }
        }
        return Words.first(chosen, most);
    }
}
