package regionscope.bench;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import regionscope.support.Advice;
import regionscope.support.Await;
import regionscope.support.Launch;
import regionscope.support.Target;
import regionscope.support.Vm;

/** Records who touches which region in real workloads, for tests/bench/advice_quality.c to replay. */
public final class AdviceBench {
    private static final int SLICES = 18;
    private static final int SLICE_SECONDS = 4;
    private static final Set<String> PLACEABLE = Set.of("old", "humongous");

    private AdviceBench() {
    }

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        record(folder.resolve("h2.table"), Launch.of(Vm.DEFAULT, "Staged", "H2Work"), 100);
        record(folder.resolve("lucene.table"), Launch.of(Vm.DEFAULT, "Staged", "LuceneWork"), 100);
        record(folder.resolve("sharded.table"), Launch.of(Vm.DEFAULT, "Shards", 8, 8), 1);
        record(folder.resolve("shared.table"), Launch.of(Vm.DEFAULT, "Shards", 8, 3), 1);
    }

    /** Each line of input starts one round of the workload. Threads are numbered by name, across rounds. */
    private static void record(Path file, Launch launch, int rounds) throws IOException {
        StringBuilder table = new StringBuilder();
        Map<String, Integer> numbers = new HashMap<>();
        String options = "scan=off,sample=250hz,window=" + SLICE_SECONDS + "s";
        try (Target target = launch.flags("-Xmx1g").agent(options).start()) {
            target.readLine();
            target.send("go\n".repeat(rounds).strip());
            for (int slice = 0; slice < SLICES; slice++) {
                Await.sleep(1000L * SLICE_SECONDS);
                JsonObject status = target.json("status");
                Set<String> placeable = Advice.objects(status.getAsJsonArray("regions")).stream()
                        .filter(region -> PLACEABLE.contains(region.get("kind").getAsString()))
                        .map(region -> region.get("index").getAsString()).collect(Collectors.toSet());
                for (JsonObject thread : Advice.objects(status.getAsJsonArray("threads"))) {
                    JsonObject regions = thread.getAsJsonObject("regions");
                    for (String region : regions.keySet().stream().filter(placeable::contains).toList()) {
                        int number = numbers.computeIfAbsent(thread.get("name").getAsString(), name -> numbers.size());
                        table.append(slice + " " + number + " " + region + " " + regions.get(region) + "\n");
                    }
                }
            }
        }
        Files.writeString(file, table);
    }
}
