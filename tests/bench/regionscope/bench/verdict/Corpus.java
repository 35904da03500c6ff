package regionscope.bench.verdict;

import static regionscope.advice.Case.of;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import regionscope.advice.Case;
import regionscope.memory.OutsideCases;

/** The scoreboard's cases, by group. */
final class Corpus {
    static final Map<String, List<Case>> GROUPS = new LinkedHashMap<>();

    static {
        GROUPS.put("traps", Case.TRAPS);
        GROUPS.put("shapes", List.of(Case.LISTENERS, Case.SPIKE, Case.SPIRAL,
                of("chain", "Shapes$Chain", "Bound", "Shapes$", "Chain.newest")));
        GROUPS.put("variants", List.of(
                of("three-places", "Shapes$ThreePlaces", "each of", "Shapes$", "Bus.listeners", "Theme.painted",
                        "byId"),
                of("logs", "Shapes$Logs", "Bound", "Shapes$Logs.step", "Session.log"),
                of("topics", "Shapes$Topics", "Bound", "Shapes$", "Topic.waiting"),
                of("own-caches", "Shapes$OwnCaches", "Bound", "Shapes$OwnCaches.step", "OwnCaches.quotes"),
                of("local", "Shapes$Local", "local variable", "Shapes$", "stack of worker"),
                of("beside-buffer", "Shapes$BesideBuffer", "Bound", "Shapes$BesideBuffer.step", "receipts")));
        GROUPS.put("unseen", List.of(
                of("interning", "Unseen$Interning", "Bound", "Unseen$Interning.step", "Symbols.interned"),
                of("transcript", "Unseen$Transcript", "Bound", "", "Transcript.text"),
                of("slow-consumer", "Unseen$SlowConsumer", "Bound", "Unseen$SlowConsumer.step", "SlowConsumer.events"),
                of("dialogs", "Unseen$Dialogs", "Bound", "Unseen$Dialog.", "Dialogs.observers"),
                of("tenants", "Unseen$Tenants", "Bound", "Unseen$Tenants.step", "Tenants.tokens"),
                of("undo", "Unseen$Undo", "each of", "Unseen$", "Undo.oldest", "Undo.latest"),
                of("tree", "Unseen$Tree", "Bound", "Unseen$", "Tree.root"),
                of("two-leaks", "Unseen$Twins", "Bound", "Unseen$Twins.step", "Unseen$Books.")));
        GROUPS.put("real", List.of(
                of("guava", "Libraries$Guava", "maximumSize", "Libraries$Guava.load", "Guava.SETTINGS"),
                of("caffeine", "Libraries$Coffee", "maximumSize", "Libraries$Coffee.", "Coffee.searches"),
                of("meters", "Libraries$Meters", "meter", "Libraries$Meters.step", "Meters.METRICS"),
                of("clojure", "Libraries$Memoize", "memoize", "", "memoize"),
                of("activemq", "Servers$Broker", "consumer", "", "Queue.messages"),
                of("zookeeper", "Servers$Znodes", "delete()", "", ".nodes"),
                of("tomcat-sessions", "Web$Sessions", "getSession(false)", "Web$Basket.doGet", "sessions"),
                of("tomcat-redeploy", "Web$Redeploy", "shutdown()", "", "class loaders", "threads pool-")));
        GROUPS.put("outside", OutsideCases.ALL);
        GROUPS.put("healthy", List.of(of("soft-cache", "Shapes$SoftCache", "", ""), of("batch", "Shapes$Batch", "", ""),
                of("bounded", "Shapes$Bounded", "", "")));
    }

    private Corpus() {
    }
}
