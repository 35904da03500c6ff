package regionscope.bench.overhead;

import java.util.List;

/** What a JVM is run with. */
record Variant(String name, List<String> flags) {
    static final Variant NONE = new Variant("no agent", List.of());
    static final Variant JFR = new Variant("JFR", List.of("-XX:StartFlightRecording"));

    static Variant agent(String name, String pathAndOptions) {
        return new Variant(name, List.of("-agentpath:" + pathAndOptions));
    }
}
