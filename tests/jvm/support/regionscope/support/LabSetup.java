package regionscope.support;

import java.util.ArrayList;
import java.util.List;

/** A JVM for HeapLab, and whether the agent joins it late. */
public record LabSetup(Vm vm, boolean late, List<String> flags) {
    public static LabSetup of(Vm vm, String... flags) {
        return new LabSetup(vm, false, List.of(flags));
    }

    public static LabSetup of(int jdk, Collector collector, String... flags) {
        return of(new Vm(jdk, collector), flags);
    }

    public LabSetup attached() {
        return new LabSetup(vm, true, flags);
    }

    /** Makes the collector move even regions that hold little garbage, and collect only for a reason. */
    public LabSetup relocatingEagerly() {
        List<String> all = new ArrayList<>(flags);
        if (vm.collector().isZ()) {
            all.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:-ZProactive", "-XX:ZFragmentationLimit=1"));
        } else if (vm.collector() == Collector.SHENANDOAH) {
            all.addAll(List.of("-XX:+UnlockExperimentalVMOptions", "-XX:ShenandoahGarbageThreshold=1",
                    "-XX:ShenandoahImmediateThreshold=100"));
        } else {
            all.addAll(List.of("-XX:MarkSweepDeadRatio=0", "-Xmn64m"));
        }
        return new LabSetup(vm, late, all);
    }

    /** As the agent publishes it. */
    public String collectorName() {
        return switch (vm.collector()) {
            case SERIAL -> "Serial";
            case PARALLEL -> "Parallel";
            case G1 -> "G1";
            case SHENANDOAH -> "Shenandoah";
            case ZGC, ZGC_GENERATIONAL -> "ZGC";
        };
    }

    @Override
    public String toString() {
        return (vm + (late ? " attached " : " ") + String.join(" ", flags)).strip();
    }
}
