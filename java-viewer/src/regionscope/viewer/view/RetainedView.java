package regionscope.viewer.view;

import java.util.ArrayList;
import java.util.List;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Names;
import regionscope.viewer.text.Page;
import regionscope.viewer.text.Style;
import regionscope.viewer.text.Units;

/** The sampled allocations that are still alive, by the holder that retains them. */
public final class RetainedView {
    private static final int RATE_END = 12;
    private static final int NAME_AT = 14;
    private static final int FRAMES_SHOWN = 3;

    /** A holder, or a group of them. */
    private record Keeper(String name, List<Node> sites) {
        long bytes() {
            return sites.stream().mapToLong(site -> site.get("bytes").orZero()).sum();
        }
    }

    private RetainedView() {
    }

    /** At most `most` holders. */
    public static void draw(Page page, Frame frame, int most) {
        Node holding = frame.table("holding");
        if (!holding.get("samples_timestamp_ms").present()) {
            String off = Words.unavailable(frame, "allocations");
            page.labelled("Retained", off != null ? "unavailable: " + off
                    : "unknown: the holders have not been measured with allocation samples; 'regionscope holders "
                    + Words.pid(frame) + " --now' does it in a pause, within five minutes of a sampling");
            return;
        }
        List<Keeper> keepers = Words.first(keepers(frame), most);
        page.labelled("Retained", (keepers.isEmpty() ? "no holder retains any of the sampled allocations"
                : "the sampled allocations that are still alive") + " (" + Words.qualityAndAge(frame, holding) + ")");
        for (Keeper keeper : keepers) {
            page.line();
            page.wrap(page.line(), 0, Style.CYAN, keeper.name(), Page.ALL);
            keeper.sites().forEach(site -> site(page, site));
        }
    }

    private static List<String> firstStack(Node holder) {
        List<Node> sites = holder.get("sites").items();
        return sites.isEmpty() ? List.of() : Words.texts(sites.get(0).get("stack"));
    }

    /** Of holders with the same samples the innermost says most, and the application's more than a library's. */
    private static List<Keeper> keepers(Frame frame) {
        List<Node> holders = frame.table("holders").items();
        var keepers = new ArrayList<Keeper>();
        for (Node holder : holders) {
            Node sites = holder.get("sites");
            boolean own = holder.get("application").isTrue();
            boolean outdone = false;
            for (Node other : holders) {
                boolean ownToo = other.get("application").isTrue();
                outdone |= own == ownToo
                        ? other.get("sites").equals(sites) && other.get("within").equals(holder.get("name"))
                        : ownToo && firstStack(other).equals(firstStack(holder));
            }
            if (!outdone) {
                keepers.add(new Keeper(Words.name(holder.get("name")), sites.items()));
            }
        }
        for (Node group : frame.table("holding").get("shared").items()) {
            keepers.add(new Keeper(HolderTree.pairName(group) + " together", group.get("sites").items()));
        }
        keepers.removeIf(keeper -> keeper.sites().isEmpty());
        keepers.sort((one, other) -> Long.compare(other.bytes(), one.bytes()));
        return keepers;
    }

    private static void site(Page page, Node site) {
        List<String> stack = AllocationsView.frames(Words.texts(site.get("stack")), FRAMES_SHOWN);
        page.line().right(Style.NORMAL, Units.bytes(site.get("bytes_per_s").orZero()) + "/s", RATE_END).padTo(NAME_AT)
                .add(Words.className(site.get("class")))
                .add(Style.DIM, Words.DOT + Units.count(site.get("samples").whole(), "sample"));
        var names = new Names(stack);
        stack.forEach(method -> AllocationsView.frame(page, NAME_AT + 2, method, names));
    }
}
