package regionscope.memory;

import static regionscope.advice.Case.of;

import java.util.List;
import regionscope.advice.Case;

/** The programs whose memory grows outside the heap, and what the verdict on each must say. */
public final class OutsideCases {
    public static final Case CLASSES =
            of("classes", "Outside$Classes", "Generate each", "", "$Proxy*", "Classes.PROXIES")
                    .withFlags("-XX:MaxMetaspaceSize=96m");
    public static final Case POOLS = of("pools", "Outside$Pools", "shutdown()", "", "pool-*-thread-*", "Pools.lookUp");
    public static final Case ZIPS = of("zips", "Outside$Zips", "end()", "", "Deflater", "Zips.STREAMS");
    public static final Case DIRECT = of("direct", "Outside$Direct", "Bound", "", "Direct memory", "Direct.FRAMES");
    public static final Case VIEWS = of("views", "Outside$Views", "FRAMES", "", "Direct memory", "Views.FRAMES");
    public static final Case UNRELEASED = of("unreleased", "Outside$Unreleased", "release()", "", "Netty");
    public static final Case IMAGES = of("images", "Outside$Images", "Close each", "", "Outside$Image objects");
    public static final Case MALLOC = of("malloc", "Outside$Malloc", "trim_native_heap", "", "from malloc");
    public static final Case DEAD_CLASSES = of("dead-classes", "Outside$DeadClasses", "", "");
    public static final Case DEAD_BUFFERS = of("dead-buffers", "Outside$DeadBuffers", "", "");

    public static final List<Case> ALL =
            List.of(CLASSES, POOLS, ZIPS, DIRECT, VIEWS, UNRELEASED, IMAGES, MALLOC, DEAD_CLASSES, DEAD_BUFFERS);

    private OutsideCases() {
    }
}
