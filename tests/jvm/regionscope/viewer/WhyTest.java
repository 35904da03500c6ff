package regionscope.viewer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static regionscope.support.ViewerChecks.lacks;
import static regionscope.support.ViewerChecks.obeysNothing;
import static regionscope.support.ViewerChecks.refused;
import static regionscope.support.ViewerChecks.shows;

import com.google.gson.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Child;
import regionscope.support.Collector;
import regionscope.support.Command;
import regionscope.support.Launch;
import regionscope.support.MadeCounters;
import regionscope.support.Result;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** `regionscope why`, on a shop that leaks and on made-up files. */
final class WhyTest {
    @Test
    void itNamesTheFieldAndTheLineOrSaysWhyThereIsNoLine() {
        try (Target plain = shop(Vm.DEFAULT); Target taken = shop(Vm.DEFAULT);
                Target old = shop(new Vm(8, Collector.PARALLEL))) {
            shows(taken.diagnose("JVMTI.agent_load", Build.library("rival_profiler").toString()), "return code: 0");
            List<CompletableFuture<Result>> runs = List.of(why(plain), why(taken), why(old));
            List<String> answers = runs.stream().map(run -> run.join().ok()).toList();
            for (String answer : answers) {
                assertTrue(answer.startsWith("PageLeak.CARTS "), answer);
                shows(answer, "Next ", "PageLeak.CARTS static", "Memory ", "Figures cover ");
            }
            // A cart's lines, or its receipt.
            Pattern line = Pattern.compile("Line .*?PageLeak(\\.fill|\\$Cart\\.<init>):\\d+", Pattern.DOTALL);
            assertTrue(line.matcher(answers.get(0)).find(), answers.get(0));
            shows(answers.get(1), "Line unknown: ", "another agent");
            shows(answers.get(2), "Line unknown: ", "JDK 11");
            assertFalse(plain.json("status").getAsJsonObject("allocation_sampling").get("active").getAsBoolean());
        }
    }

    @Test
    void itLoadsTheAgentAndClaimsNothingAfterAShortWatch() {
        try (Target idle = Launch.of(Vm.DEFAULT, "PageLeak", 0).start()) {
            idle.expect("ready");
            Result first = idle.viewer("why", "--duration", "500ms", "--json");
            shows(first.err(), "Loaded the agent", "attach " + idle.pid() + " stop");
            JsonObject document = first.json();
            assertEquals("unknown", document.getAsJsonObject("verdict").get("state").getAsString());
            assertTrue(document.get("allocations").isJsonNull(), "there is no line to look for");
            assertEquals("", idle.viewer("why", "--duration", "100ms").err());
            // Left alone, an idle JVM is not surveyed again.
            idle.viewer("attach", "watch-now=1min").ok();
            idle.awaitStatus("a second survey", status -> status.get("holding") instanceof JsonObject holding
                    && holding.get("number").getAsInt() >= 2);
        }
    }

    @Test
    void aJvmThatDiesDuringTheWatchHasFailed() {
        try (Target doomed = Launch.of(Vm.DEFAULT, "PageLeak", 0).start()) {
            doomed.expect("ready");
            try (Child viewer = Viewer.start("why", doomed.pid())) {
                Path descriptors = Path.of("/proc", String.valueOf(viewer.pid()), "fd");
                Await.until("the watch", () -> viewer.stderr().contains("Loaded")
                        && Command.run("ls", "-l", descriptors.toString()).out().contains(".counters"));
                doomed.kill();
                String text = viewer.finish().ok();
                assertTrue(text.startsWith("The JVM ended abruptly."), text);
            }
        }
    }

    @Test
    void aFileIsAnsweredAtOnceWithAllThatItHas() {
        Path file = leak().table("holders", "[{'name':'a.Big.one','retained_bytes':900},{'name':'a.B.two',"
                + "'retained_bytes':800},{'name':'a.B.three','retained_bytes':700},{'name':'a.B.four',"
                + "'retained_bytes':600},{'name':'a.B.five','retained_bytes':500},{'name':'a.B.six',"
                + "'retained_bytes':400},{'name':'com.shop.Shop.CARTS','retained_bytes':300,'path':['a.Root.shop'],"
                + "'sites':[{'class':'[B','stack':['com.shop.Cart.add:12','com.shop.Web.post:40']}]}]")
                .table("waste", "[{'kind':'duplicate-strings','field':'com.shop.Listing.city','bytes':2097152}]")
                .write();
        String text = Viewer.run("why", file).ok();
        shows(text, "com.shop.Shop.CARTS grows", "Next Find what adds", "byte[] that it retains",
                "at com.shop.Cart.add:12 at com.shop.Web.post:40", "a.B.five", "com.shop.Shop.CARTS via Root.shop",
                "Waste 2 MiB in duplicate strings, under com.shop.Listing.city");
        lacks(text, "a.B.six");
        shows(Viewer.run("why", Build.SOURCE.resolve("tests/jvm/samples/holders.rec")).ok(),
                "Line Leaks$Panel.<init>:16");
        refused(Viewer.run("why", file, "--duration", "1s"), 2, "running JVM");
        refused(Viewer.run("why", file, "--markdown", "--json"), 2, "only one");
    }

    @Test
    void theAdviceAddsToTheVerdictWithoutRepeatingIt() {
        Path file = leak().table("verdict", "{'state':'trouble','kind':'growth',"
                + "'summary':'com.shop.Shop.CARTS grows by 2 MiB/s, and retains 150 MiB.'}").write();
        shows(Viewer.run("why", file).ok(), "Advice growth: The rise has lasted 2 min.");
    }

    @Test
    void namesStayTextInMarkdown() {
        String name = "*a* <img src=x> [b](http://c) ``` \\u001b\\n# d";
        Path file = leak().table("verdict", "{'state':'failed','summary':'" + name + "','action':'Close A$B.'}")
                .table("out_of_memory", "{'thread':'" + name + "'}").table("jvm", "{'state':'exited'}").write();
        String text = Viewer.run("why", file, "--markdown").ok();
        obeysNothing(text);
        List<String> lines = text.lines().toList();
        assertEquals(List.of("**Verdict: failed.** When last seen: \\*a\\* \\<img src=x\\> \\[b\\](http\\://c)"
                + " \\`\\`\\` \\\\x1b\\\\x0a\\# d", "", "**Next:** Close A\\$B.", "", "````text"), lines.subList(0, 5));
        assertEquals("````", lines.get(lines.size() - 1));
        shows(text, "in thread *a* <img src=x>", "com.shop.Shop.CARTS static");
    }

    private static MadeCounters leak() {
        return new MadeCounters().withLeak();
    }

    private static Target shop(Vm vm) {
        Target target = Launch.of(vm, "PageLeak", 3000).agent().start();
        target.expect("ready");
        target.awaitStatus("the agent", status -> true);
        return target;
    }

    private static CompletableFuture<Result> why(Target target) {
        return CompletableFuture.supplyAsync(() -> target.viewer("why"), work -> new Thread(work).start());
    }
}
