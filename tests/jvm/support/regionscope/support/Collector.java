package regionscope.support;

import java.util.List;

/** The supported collectors. ZGC is the single-generation kind, which JDK 25 no longer has. */
public enum Collector {
    SERIAL, PARALLEL, G1, SHENANDOAH, ZGC, ZGC_GENERATIONAL;

    public boolean isZ() {
        return this == ZGC || this == ZGC_GENERATIONAL;
    }

    /** Whether it moves objects while the application runs. */
    public boolean concurrent() {
        return this == SHENANDOAH || isZ();
    }

    boolean existsIn(int jdk) {
        return switch (this) {
            case ZGC -> jdk >= 11 && jdk <= 21;
            case ZGC_GENERATIONAL -> jdk >= 21;
            default -> true;
        };
    }

    List<String> flags(int jdk) {
        return switch (this) {
            case SERIAL -> List.of("-XX:+UseSerialGC");
            case PARALLEL -> List.of("-XX:+UseParallelGC");
            case G1 -> List.of("-XX:+UseG1GC");
            case SHENANDOAH -> List.of("-XX:+UseShenandoahGC");
            case ZGC -> jdk == 11
                    ? List.of("-XX:+UnlockExperimentalVMOptions", "-XX:+UseZGC") : List.of("-XX:+UseZGC");
            case ZGC_GENERATIONAL -> jdk == 21
                    ? List.of("-XX:+UseZGC", "-XX:+ZGenerational") : List.of("-XX:+UseZGC");
        };
    }
}
