package regionscope.holders;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Test;
import regionscope.support.Build;
import regionscope.support.Collector;
import regionscope.support.HeapView;
import regionscope.support.Lab;
import regionscope.support.Vm;

/** Holders in programs that others wrote, against the definition: null the field, scan, and compare live bytes. */
class DefinitionTest {
    /** What the lab's own command, and the JVM's housekeeping, can change between two scans. */
    private static final int NOISE = 4096;

    private static Lab start(Vm vm) {
        // Compiled code would keep the constants that it has folded.
        return Lab.start(vm, "scan=off", "-Xms256m", "-XX:TieredStopAtLevel=1", "-XX:SoftRefLRUPolicyMSPerMB=100000");
    }

    /** Nulls a field, and returns the holders that are left. */
    private static HeapView cut(Lab lab, HeapView before, String name) {
        int dot = name.lastIndexOf('.');
        assertTrue(lab.ask("null " + name.substring(0, dot) + " " + name.substring(dot + 1)) > 0, name);
        HeapView after = lab.holders();
        assertEquals(before.retained(name), sureBytes(before) - sureBytes(after), NOISE, () -> name + " in " + before);
        return after;
    }

    private static long sureBytes(HeapView view) {
        return view.number("heap.live_bytes") - view.number("heap.doubtful_bytes");
    }

    private static HeapView atRest(Lab lab) {
        lab.ask("null no.such.Class field");
        lab.ask("gc");
        lab.ask("null no.such.Class field");
        return lab.holders();
    }

    /** Takes the smallest first, so that each of the others has still something to retain. */
    private static void cutInTurn(Lab lab, String prefix, int count) {
        HeapView view = atRest(lab);
        for (int left = count; left > 0; left--) {
            List<String> names = view.rows("holders").stream().map(row -> row.get("name").getAsString())
                    .filter(name -> name.startsWith(prefix) && !name.contains("Lambda")).toList();
            assertTrue(!names.isEmpty(), view::toString);
            view = cut(lab, view, names.get((names.size() - 1) * (left - 1) / count));
        }
    }

    @Test
    void inH2() {
        try (Lab lab = start(new Vm(21, Collector.PARALLEL))) {
            lab.ask("database 40000");
            cutInTurn(lab, "org.h2.", 4);
        }
    }

    @Test
    void inJavac() {
        try (Lab lab = start(Vm.DEFAULT)) {
            lab.ask("compile " + Build.SOURCE.resolve("java-viewer/src")
                    + " " + Build.DIR.resolve("share/java/gson.jar")
                    + ":" + Build.DIR.resolve("share/java/picocli.jar"));
            cutInTurn(lab, "com.sun.tools.javac.", 6);
        }
    }

    @Test
    void inTomcat() {
        try (Lab lab = start(Vm.DEFAULT)) {
            lab.ask("tomcat serve");
            HeapView view = atRest(lab);
            JsonObject listeners = view.holder("LabTomcat.LISTENERS");
            assertEquals(11, listeners.get("loaders").getAsLong(), "the loaders of the versions that were undeployed");
            assertTrue(view.retained("LabTomcat.LISTENERS") > 11 * 320_000, view::toString);
            assertTrue(view.retained("org.apache.catalina.session.ManagerBase.sessions") > 100 * 50_000,
                    view::toString);
            assertTrue(view.retained("java.lang.Thread.threadLocals") > 100 * 30_000, view::toString);
            HeapView estimated = lab.surveyWithHolders();
            for (JsonObject holder : view.rows("holders").subList(0, 5)) {
                assertEquals(holder.get("retained_bytes").getAsLong(),
                        estimated.retained(holder.get("name").getAsString()),
                        view.real("heap.live_bytes") * 0.005, estimated::toString);
            }
            lab.await("the finding", seen -> seen.rows("advice").stream().anyMatch(finding -> finding.get("kind")
                    .getAsString().equals("class-loader-leak") && finding.toString().contains("LabTomcat.LISTENERS")));

            view = cut(lab, atRest(lab), "LabTomcat.LISTENERS");
            view = cut(lab, view, "org.apache.catalina.session.ManagerBase.sessions");
            cut(lab, view, "java.lang.Thread.threadLocals");
        }
    }
}
