package regionscope.advice;

import java.util.List;
import regionscope.support.Launch;
import regionscope.support.Vm;

/**
 * A program of the package {@code cases}, and what the verdict on its fault must say.
 *
 * @param cure words that the action must have
 * @param site the start of the frame that allocates what stays, without its package
 * @param names what the first line must name; none for a program that has no fault
 */
public record Case(String name, String program, String cure, String site, List<String> names, List<String> flags) {
    /** One for each of the JDK's traps in the agent's table of cures. */
    public static final List<Case> TRAPS = List.of(
            of("thread-local", "Traps$ThreadLocals", "remove()", "Traps$", "ThreadLocals.SEEN"),
            of("timeouts", "Traps$Timeouts", "setRemoveOnCancelPolicy", "Traps$Timeouts.step", "Timeouts.TIMEOUTS"),
            of("timer", "Traps$Timers", "purge()", "Traps$", "Timers.REMINDERS"),
            of("executor-queue", "Traps$Backlog", "ArrayBlockingQueue", "Traps$", "Backlog.MAILER"),
            of("temp-files", "Traps$TempFiles", "Files.delete", "Traps$TempFiles.step", "deleteOnExit"),
            of("shutdown-hooks", "Traps$Hooks", "removeShutdownHook", "Traps$Hooks.step", "shutdown hooks"),
            of("weak-keys", "Traps$WeakKeys", "WeakReference", "Traps$", "WeakKeys.NOTES"),
            of("future-stages", "Traps$Stages", "CompletableFuture", "Traps$", "Stages.CLOSED"),
            of("polling", "Traps$Polling", "thenCompose", "Traps$Polling.poll", "Polling.pending"),
            of("providers", "Traps$Providers", "removeProvider", "Traps$", "security providers"),
            of("drivers", "Traps$Drivers", "deregisterDriver", "Traps$Drivers.step", "JDBC drivers"),
            of("mbeans", "Traps$Beans", "unregisterMBean", "Traps$", "MBean"));

    public static final Case LISTENERS =
            of("listeners", "Shapes$Listeners", "each of", "Shapes$", "Bus.listeners", "Theme.painted");
    public static final Case SPIKE = of("spike", "Shapes$Spike", "in parts", "", "\"export\"");
    public static final Case SPIRAL = of("spiral", "Shapes$Spiral", "", "", "Spiral.SESSIONS");

    public static Case of(String name, String program, String cure, String site, String... names) {
        return new Case(name, program, cure, site, List.of(names), List.of());
    }

    public Case withFlags(String... jvmFlags) {
        return new Case(name, program, cure, site, names, List.of(jvmFlags));
    }

    /** Without the agent. The flags keep many such JVMs from taking the machine. */
    public Launch launch(Vm vm, boolean cured) {
        return Launch.of(vm, "cases.Service", program, cured ? "cured" : "faulty")
                .flags("-Xmx256m", "-XX:TieredStopAtLevel=1").flags(flags);
    }

    public boolean isAnsweredBy(String summary, String action) {
        return names.stream().allMatch(summary::contains) && action.contains(cure);
    }
}
