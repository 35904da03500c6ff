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
                of("beside-buffer", "Shapes$BesideBuffer", "Bound", "Shapes$BesideBuffer.step", "receipts"),
                of("interning", "Variants$Interning", "Bound", "Variants$Interning.step", "Symbols.interned"),
                of("transcript", "Variants$Transcript", "Bound", "", "Transcript.text"),
                of("slow-consumer", "Variants$SlowConsumer", "Bound", "Variants$SlowConsumer.step",
                        "SlowConsumer.events"),
                of("dialogs", "Variants$Dialogs", "Bound", "Variants$Dialog.", "Dialogs.observers"),
                of("tenants", "Variants$Tenants", "Bound", "Variants$Tenants.step", "Tenants.tokens"),
                of("undo", "Variants$Undo", "each of", "Variants$", "Undo.oldest", "Undo.latest"),
                of("tree", "Variants$Tree", "Bound", "Variants$", "Tree.root"),
                of("two-leaks", "Variants$Twins", "Bound", "Variants$Twins.step", "Variants$Books.")));
        GROUPS.put("unseen", List.of(
                of("mutable-keys", "Unseen$MutableKeys", "Bound", "Unseen$Upload.", "MutableKeys.inFlight"),
                of("retries", "Unseen$Retries", "Bound", "Unseen$Retries.step", "Retries.lastFailure"),
                of("reloads", "Unseen$Reloads", "Bound", "Unseen$Reloads.step", "Reloads.allowed"),
                of("logging", "Unseen$Logging", "remove", "Unseen$JobLog.", "Logging.LOG"),
                of("latencies", "Unseen$Latencies", "Bound", "", "Endpoint.samples"),
                of("journal", "Unseen$Journal", "reset()", "Unseen$Journal.step", "Journal.out"),
                of("thumbnails", "Unseen$Thumbnails", "remove", "Unseen$Thumbnails.", "Thumbnails.jobs"),
                of("tooltips", "Unseen$Tooltips", "remove", "Unseen$Widget.", "Widget.children"),
                of("heartbeats", "Unseen$Heartbeats", "cancel()", "", "Timer-*", "Heartbeats.connect")));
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
