package regionscope.bench.verdict;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Predicate;
import regionscope.advice.Case;
import regionscope.support.Build;
import regionscope.support.Collector;
import regionscope.support.Launch;
import regionscope.support.Vm;

/** The scoreboard: whether the verdict names what to change, how soon, and whether healthy twins are left alone. */
public final class VerdictBench {
    private final Map<String, String> settings = new HashMap<>(Map.of("parts", "faults,twins", "seconds", "60",
            "twin-seconds", "600", "at-once", "12", "jdk", "17", "collector", "g1", "libraries", ""));
    private final List<String> picked = new ArrayList<>();

    private record Row(String outcome, String cells) {
    }

    private VerdictBench(String[] arguments) {
        for (String argument : arguments) {
            String[] pair = argument.split("=", 2);
            boolean isCase = Corpus.GROUPS.containsKey(argument) || Corpus.GROUPS.values().stream()
                    .flatMap(List::stream).anyMatch(one -> one.name().equals(argument));
            if (isCase) {
                picked.add(argument);
            } else if (pair.length < 2 || settings.replace(pair[0], pair[1]) == null) {
                throw new IllegalArgumentException(argument + " is no case, no group of " + Corpus.GROUPS.keySet()
                        + " and no setting of " + settings.keySet());
            }
        }
    }

    public static void main(String[] arguments) {
        VerdictBench bench = new VerdictBench(arguments);
        bench.part("faults", "answer | right after | `clear` for | `why` took | line", one -> !one.names().isEmpty(),
                bench::fault);
        bench.part("twins", "alarm | of which after its cause, at most | `clear` after | then not for", one -> true,
                bench::twin);
    }

    private int number(String setting) {
        return Integer.parseInt(settings.get(setting));
    }

    private Launch launch(Case one, boolean cured) {
        Vm vm = new Vm(number("jdk"), Collector.valueOf(settings.get("collector").toUpperCase(Locale.ROOT)));
        return one.launch(vm, cured).flags("-cp", Build.programClassPath() + ":" + settings.get("libraries"));
    }

    private Row fault(Case one) {
        Trial.Answer answer = Trial.ofFault(one, launch(one, false), number("seconds"));
        String score = answer.score().name().toLowerCase(Locale.ROOT);
        return new Row(score, score + " | " + (answer.seconds() < 0 ? "" : answer.seconds() + " s") + " | "
                + answer.clearSeconds() + " s | " + answer.whySeconds() + " s | "
                + (one.site().isEmpty() ? "" : answer.line() ? "yes" : "no") + " | " + answer.text());
    }

    private Row twin(Case one) {
        Trial.Calm calm = Trial.ofHealthy(one.name(), launch(one, true), number("twin-seconds"));
        return new Row(calm.alarmSeconds() == 0 ? "quiet" : "alarmed", calm.alarmSeconds() + " s | "
                + calm.longestLateSeconds() + " s | "
                + (calm.firstClearSeconds() < 0 ? "never" : calm.firstClearSeconds() + " s") + " | "
                + calm.unclearSeconds() + " s | " + calm.text());
    }

    private void part(String name, String columns, Predicate<Case> takesPart, Function<Case, Row> trial) {
        if (!List.of(settings.get("parts").split(",")).contains(name)) {
            return;
        }
        ExecutorService pool = Executors.newFixedThreadPool(number("at-once"));
        Map<Case, CompletableFuture<Row>> rows = new HashMap<>();
        Corpus.GROUPS.forEach((group, cases) -> cases.stream().filter(takesPart)
                .filter(one -> picked.isEmpty() || picked.contains(group) || picked.contains(one.name()))
                .forEach(one -> rows.put(one, CompletableFuture.supplyAsync(() -> trial.apply(one), pool)
                        .exceptionally(error -> new Row("broken", "the trial failed: " + error)))));
        pool.shutdown();
        System.out.println("\n| " + name + " | " + columns + " | verdict |\n|"
                + " --- |".repeat(columns.split("[|]").length + 2));
        StringBuilder totals = new StringBuilder();
        Corpus.GROUPS.forEach((group, cases) -> {
            Map<String, Integer> outcomes = new TreeMap<>();
            cases.stream().filter(rows::containsKey).forEach(one -> {
                Row row = rows.get(one).join();
                outcomes.merge(row.outcome(), 1, Integer::sum);
                System.out.println("| " + one.name() + " | " + row.cells() + " |");
            });
            totals.append(outcomes.isEmpty() ? "" : "\n" + group + ": " + outcomes);
        });
        System.out.println(totals);
    }
}
