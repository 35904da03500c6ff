package regionscope.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A running HeapLab with the agent in it, seen through the viewer as a user would. */
public final class Lab implements AutoCloseable {
    /** A pause limit that any scan of a test fits. */
    public static final String ANY_PAUSE = "100s";

    public final Target target;
    private String lateOptions;

    /** The caller gives the launch its agent, if it is to have one. */
    public Lab(Launch launch) {
        target = launch.start();
        target.expect("ready");
    }

    /** The setup's flags come after these. A late agent is loaded by connect. */
    public static Lab launch(LabSetup setup, String options, String... flags) {
        Launch launch = Launch.of(setup.vm(), "HeapLab").flags(flags).flags(setup.flags());
        Lab lab = new Lab(setup.late() ? launch : launch.agent(options));
        lab.lateOptions = setup.late() ? options : null;
        return lab;
    }

    public static Lab start(Vm vm, String options, String... flags) {
        Lab lab = launch(LabSetup.of(vm), options, flags);
        lab.connect();
        return lab;
    }

    /** Returns once the agent publishes. */
    public void connect() {
        if (lateOptions != null) {
            configure(lateOptions);
        }
        await("the agent's first figures", view -> view.has("jvm.collector"));
    }

    public long ask(String command) {
        target.send(command);
        return Long.parseLong(target.expect("= "));
    }

    public String jcmd(String command) {
        return target.diagnose(command);
    }

    public void configure(String options) {
        target.viewer("attach", options).ok();
    }

    public HeapView view() {
        return new HeapView(target.json("status", "--references"));
    }

    public HeapView await(String what, Predicate<HeapView> passes) {
        return await(what, Await.DEADLINE, passes);
    }

    public HeapView await(String what, Duration limit, Predicate<HeapView> passes) {
        HeapView view = Await.until(what, limit, () -> target.process().isAlive() ? view() : null,
                seen -> seen == null || passes.test(seen));
        assertTrue(view != null, () -> "while waiting for " + what + ", the JVM ended: " + target);
        return view;
    }

    /** Repeats assertions until the agent, which refreshes at intervals, has caught up with the JVM. */
    public HeapView eventually(Consumer<HeapView> assertions) {
        return await("the agent to agree", view -> {
            assertions.accept(view);
            return true;
        });
    }

    public HeapView scan() {
        return new HeapView(target.json("scan", "--max-pause", ANY_PAUSE));
    }

    /** An exact scan with holders. */
    public HeapView holders() {
        configure("holders-now=" + ANY_PAUSE);
        return view();
    }

    /** Lets surveys run until one that began after this call has published its holders. */
    public HeapView surveyWithHolders() {
        configure("scan=off");
        long before = view().holdersNumber();
        configure("scan=1s,pause=0");
        HeapView view = await("a survey's holders", seen -> seen.holdersNumber() > before);
        configure("scan=off");
        assertEquals("estimated", view.text("holders_quality"), view.toString());
        return view;
    }

    /** Lets automatic scans run until one is published. */
    public HeapView automaticScan() {
        long before = view().scanNumber();
        configure("scan=1s,pause=" + ANY_PAUSE);
        HeapView view = await("an automatic scan",
                seen -> seen.scanNumber() > before && !"estimated".equals(seen.text("scan.quality")));
        configure("scan=off");
        assertFalse(view.json.getAsJsonObject("scan").get("requested").getAsBoolean(), view.toString());
        return view;
    }

    /** Lets surveys run until one is published. */
    public HeapView survey() {
        long before = view().number("scan_plan.surveys");
        configure("scan=1s,pause=0");
        HeapView view = await("a survey", seen -> seen.number("scan_plan.surveys") > before);
        configure("scan=off");
        assertEquals("sampled", view.text("references_quality"), view.toString());
        return view;
    }

    @Override
    public void close() {
        target.close();
        assertFalse(target.stdout().contains("WARNING in native method"), target::toString);
    }
}
