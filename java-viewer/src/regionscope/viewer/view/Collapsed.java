package regionscope.viewer.view;

import java.io.PrintWriter;
import java.util.List;
import regionscope.viewer.Failure;
import regionscope.viewer.frame.Frame;
import regionscope.viewer.frame.Node;
import regionscope.viewer.text.Plain;
import regionscope.viewer.view.HolderTree.Branch;

/** Holders and allocation sites as the lines that flame graph tools read: "a;b;c bytes". */
public final class Collapsed {
    private Collapsed() {
    }

    /** The lines add up to the live bytes, and those that start with a holder to what it retains. */
    public static void holders(Frame frame, PrintWriter out) {
        if (!frame.table("holders").present()) {
            throw new Failure("the target has no holders; without --collapsed, this command says why");
        }
        Node holding = frame.table("holding");
        long unheld = holding.get("unheld_bytes").orZero();
        long held = holding.get("live_bytes").orZero() - unheld;
        line(out, "(no single holder)", unheld + share(out, "", new HolderTree(frame).roots(), held));
    }

    public static void allocations(Frame frame, PrintWriter out) {
        if (!frame.table("allocations").present()) {
            throw new Failure("the target has no allocation samples; without --collapsed, this command says why");
        }
        Node sampling = frame.table("allocation_sampling");
        long unlistedPerSecond = sampling.get("bytes_per_s").orZero();
        for (Node site : frame.table("allocations").items()) {
            // Each rate is rounded down.
            unlistedPerSecond -= site.get("bytes_per_s").orZero() + 1;
            var path = new StringBuilder(step(Words.className(site.get("class"))));
            for (String method : Words.texts(site.get("stack"))) {
                path.insert(0, step(method) + ";");
            }
            line(out, path.toString(), site.get("bytes").orZero());
        }
        if (unlistedPerSecond > 0) {
            line(out, "(smaller sites)", unlistedPerSecond * sampling.get("duration_ms").orZero() / 1000);
        }
    }

    /**
     * Returns what the branches leave of `bytes`. Two holders can retain the same object, which a flame graph cannot
     * show, so the smaller ones get only what is left.
     */
    private static long share(PrintWriter out, String prefix, List<Branch> branches, long bytes) {
        long left = Math.max(0, bytes);
        for (Branch branch : branches) {
            long own = Math.min(left, branch.bytes());
            String path = prefix + step(branch.name());
            line(out, path, share(out, path + ";", branch.branches(), own));
            left -= own;
        }
        return left;
    }

    private static String step(String name) {
        return Plain.of(name).replace(';', ',');
    }

    private static void line(PrintWriter out, String path, long bytes) {
        if (bytes > 0) {
            out.println(path + " " + bytes);
        }
    }
}
