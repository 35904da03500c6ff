package regionscope.bench.overhead;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordingFile;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Residents;
import regionscope.support.Target;
import regionscope.support.Vm;

/** ./dev bench allocations: the sites against known allocation and against JFR, and the cost of sampling. */
public final class AllocationsBench {
    private static final Map<String, Integer> MIB_PER_ROUND = Map.of("[B", 4, "[I", 3, "[J", 2, "Allocating$Small", 1);
    private static final int ROUNDS_PER_SECOND = 50;
    private static final int TOP = 5;

    private final Vm vm;
    private final int seconds;

    private AllocationsBench(Vm vm, int seconds) {
        this.vm = vm;
        this.seconds = seconds;
    }

    public static void main(String[] args) throws IOException {
        Vm vm = new Vm(args.length > 0 ? Integer.parseInt(args[0]) : Vm.DEFAULT.jdk(), Collector.G1);
        AllocationsBench bench = new AllocationsBench(vm, args.length > 1 ? Integer.parseInt(args[1]) : 10);
        System.out.printf("%s, sampled for %d s.%n%n", vm, bench.seconds);
        Table.header();
        bench.knownAllocation();
        bench.onH2();
    }

    /** All of the program's work falls within the sampled time. */
    private void knownAllocation() {
        try (Target target = Residents.publishing(Launch.of(vm, "Allocating").agent())) {
            int rounds = seconds * ROUNDS_PER_SECOND * 9 / 10;
            request(target);
            target.ask(rounds + " " + 1_000_000 / ROUNDS_PER_SECOND);
            Map<String, Double> bytes = bytesBy(result(target), site -> site.get("class").getAsString());
            for (String type : largest(bytes, MIB_PER_ROUND.size())) {
                int mib = MIB_PER_ROUND.getOrDefault(type, 0);
                double ratio = bytes.get(type) / rounds / mib / (1 << 20);
                Table.row("bytes over true: " + type + ", " + 10 * mib + "%", "regionscope", Table.text("%.3f", ratio),
                        "0.9 to 1.1", Math.abs(ratio - 1) <= 0.1);
            }
        }
    }

    private void onH2() throws IOException {
        Variant ours = Variant.agent(Build.AGENT, "scan=off,sample=off");
        try (Target target = Launch.of(vm, "H2Work", 10_000, "forever").flags("-Xmx1g").flags(ours.flags()).start()) {
            Await.sleep(seconds * 1000L);
            request(target);
            Profile profile = Profile.take(target, ours, seconds);
            Table.row("H2: share of CPU while sampling", ours.name(), profile, "under 1%", profile.toolPercent() < 1);
            List<String> own = largest(bytesBy(result(target), AllocationsBench::innermostMethod), TOP);
            if (vm.jdk() >= 17) {
                List<String> theirs = largest(bytesByJfr(target), TOP);
                long shared = theirs.stream().filter(own::contains).count();
                Table.row("H2: of JFR's top five methods, in ours", ours.name(), shared, "at least 4", shared >= 4);
                System.out.printf("%nregionscope: %s%nJFR:         %s%n", own, theirs);
            }
        }
    }

    /** Afterwards, so that JFR is no part of the profile. */
    private Map<String, Double> bytesByJfr(Target target) throws IOException {
        Path file = target.folder().resolve("allocations.jfr");
        target.diagnose("JFR.start", "name=sites", "settings=profile");
        Await.sleep(seconds * 1000L);
        target.diagnose("JFR.stop", "name=sites", "filename=" + file);
        Map<String, Double> bytes = new HashMap<>();
        Map<Long, Boolean> seenThreads = new HashMap<>();
        for (RecordedEvent event : RecordingFile.readAllEvents(file)) {
            // A thread's first sample weighs all that it has allocated since it started.
            if ("jdk.ObjectAllocationSample".equals(event.getEventType().getName()) && event.getStackTrace() != null
                    && seenThreads.put(event.getThread().getId(), true) != null) {
                RecordedMethod method = event.getStackTrace().getFrames().get(0).getMethod();
                bytes.merge(method.getType().getName() + "." + method.getName(), (double) event.getLong("weight"),
                        Double::sum);
            }
        }
        return bytes;
    }

    private void request(Target target) {
        target.viewer("attach", "allocations-now=" + seconds + "s").ok();
    }

    private static JsonObject result(Target target) {
        return target.awaitStatus("the sites",
                status -> !Residents.at(status, "allocation_sampling.active").getAsBoolean());
    }

    private static String innermostMethod(JsonObject site) {
        return site.getAsJsonArray("stack").get(0).getAsString().replaceFirst(":\\d+$", "");
    }

    private static Map<String, Double> bytesBy(JsonObject status, Function<JsonObject, String> key) {
        Map<String, Double> bytes = new HashMap<>();
        for (JsonElement site : status.getAsJsonArray("allocations")) {
            JsonObject row = site.getAsJsonObject();
            bytes.merge(key.apply(row), row.get("bytes").getAsDouble(), Double::sum);
        }
        return bytes;
    }

    private static List<String> largest(Map<String, Double> bytes, int count) {
        return bytes.entrySet().stream().sorted(Map.Entry.<String, Double>comparingByValue().reversed()).limit(count)
                .map(Map.Entry::getKey).toList();
    }
}
