package regionscope.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import regionscope.support.Await;
import regionscope.support.Build;
import regionscope.support.Child;
import regionscope.support.Collector;
import regionscope.support.Command;
import regionscope.support.Launch;
import regionscope.support.MadeCounters;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;
import regionscope.viewer.web.ListenAddress;

/** `serve --metrics`, as promtool and a real Prometheus see it. */
final class MetricsTest {
    private static final List<String> OWN_PIDS =
            List.of("unshare", "--map-root-user", "--pid", "--kill-child", "--mount-proc");

    @Test
    void oneJvmIsExposedInAggregateOnly() throws IOException {
        try (Target jvm = Launch.of(Vm.DEFAULT, "PageSubject").agent("scan=off").start()) {
            jvm.expect("ready");
            jvm.awaitStatus("advice", status -> !status.getAsJsonArray("advice").isEmpty());
            try (Child server = Viewer.start("serve", jvm.pid(), "--metrics", "127.0.0.1:0")) {
                URI url = URI.create(server.readLine());
                Await.until("the parts of the memory", () -> scrape(url).contains("part=\""));
                assertFalse(scrape(url).contains("heap_live_bytes"), "an unknown figure has no sample");

                JsonObject scanned = jvm.json("scan", "--max-pause", "60s");
                String text = scrape(url);
                String pid = "{pid=\"" + jvm.pid() + "\"";
                assertLine(text, "heap_live_bytes" + pid + "} " + scanned.getAsJsonObject("heap").get("live_bytes"));
                assertLine(text, "heap_max_bytes" + pid + "} " + (256 << 20));
                assertLine(text, "regions" + pid + ",kind=\"humongous\"} 40");
                assertLine(text, "findings" + pid + ",kind=\"humongous-waste\"} 1");
                assertLine(text, "heap_live_info" + pid + ",quality=\"exact\"} 1");
                assertLine(text, "out_of_memory_seen" + pid + "} 0");
                assertLine(text, "verdict" + pid + ",state=\"trouble\"} 1");
                assertLine(text, "verdict" + pid + ",state=\"clear\"} 0");
                assertEquals(Set.of("pid", "main", "version", "collector", "agent", "feature", "kind", "flag",
                        "quality", "cause", "part", "state"), Pattern.compile("[{,](\\w+)=\"").matcher(text).results()
                                .map(found -> found.group(1)).collect(Collectors.toSet()));
                assertFalse(text.contains("onerror") || text.contains("Link"), "thread and class names stay inside");

                for (String path : List.of("/", "/frame", "/scan")) {
                    assertEquals(404, Http.get(url.resolve(path)).status());
                    assertEquals(404, Http.send("POST", url.resolve(path), "").status());
                }
                assertEquals(403, Http.get(url, "Host", "rebound.example").status());

                jvm.kill();
                assertLine(scrape(url), "up" + pid + "} 0");
                assertLine(scrape(url), "verdict" + pid + ",state=\"failed\"} 1");
                assertFalse(scrape(url).contains("heap_used_bytes"), "a dead JVM has no current figures");
            }
        }
    }

    @Test
    void aSurveyGivesLiveBytesWithTheirAgeAndTheLargestHolder() throws IOException {
        try (Target jvm = Launch.of(Vm.DEFAULT, "PageLeak", 1024).agent("scan=1s").start()) {
            jvm.expect("ready");
            long readyMs = System.currentTimeMillis();
            // The first survey can come before the program has built anything.
            jvm.awaitStatus("holders", status -> status.get("holding") instanceof JsonObject holding
                    && holding.get("timestamp_ms").getAsLong() > readyMs + 2000);
            try (Child server = Viewer.start("serve", jvm.pid(), "--metrics", "127.0.0.1:0")) {
                String text = scrape(URI.create(server.readLine()));
                String pid = "{pid=\"" + jvm.pid() + "\"";
                assertLine(text, "heap_live_info" + pid + ",quality=\"estimated\"} 1");
                assertLine(text, "scans_total" + pid + "} 0");
                assertTrue(value(text, "scan_timestamp_seconds") > readyMs / 1000.0, text);
                double catalogue = value(text, "holder_retained_bytes" + pid + ",holder=\"PageLeak.CATALOGUE\"}");
                assertTrue(catalogue > 0 && catalogue < value(text, "heap_live_bytes"), text);
            }
        }
    }

    @Test
    void holdersMakeFewSeriesWhateverTheirNames() throws IOException {
        String twin = "a".repeat(120) + "%d" + "z".repeat(120);
        List<String> names = List.of("shop.Shop.CARTS", "stack of \"q\" \\ \n\u001b} 9\ud83d", twin.formatted(1),
                twin.formatted(2), "shop.Fifth.kept", "shop.Sixth.fastest", "shop.Seventh.blamed");
        var holders = new JsonArray();
        for (int i = 0; i < names.size(); i++) {
            var holder = new JsonObject();
            holder.addProperty("name", names.get(i));
            holder.addProperty("retained_bytes", 9000 - i);
            holder.addProperty("growth_bytes_per_s", i == 0 ? null : Integer.valueOf(i == 5 ? 70 : i));
            holders.add(holder);
        }
        MadeCounters made = new MadeCounters().withTables()
                .set("regionscope.table.holders", MadeCounters.ascii(holders.toString()))
                .table("out_of_memory", "{'thread':'main'}")
                .table("memory", "{'limit_bytes':9,'container_used_bytes':8}")
                .table("collections", "[{'kind':'full','cause':null,'count':3,'pause_ms':1500,'longest_ms':null}]");
        Path file = made.write();
        try (Child server = Viewer.start("serve", file, "--metrics", "127.0.0.1:0")) {
            URI url = URI.create(server.readLine());
            String text = scrape(url);
            String holder = "{pid=\"4711\",holder=\"";
            assertEquals(List.of("9000", "8999", "8998", "8996"), text.lines().filter(line -> line.startsWith(
                    "regionscope_holder_retained")).map(line -> line.substring(line.length() - 4)).toList());
            assertLine(text, "holder_retained_bytes" + holder
                    + "stack of \\\"q\\\" \\\\ \uFFFD\uFFFD} 9\uFFFD\"} 8999");
            assertLine(text, "holder_growth_bytes_per_second" + holder + "shop.Sixth.fastest\"} 70");
            assertLine(text, "collection_pause_seconds_total{pid=\"4711\",kind=\"full\",cause=\"unknown\"} 1.5");
            assertLine(text, "out_of_memory_seen{pid=\"4711\"} 1");
            assertFalse(text.contains("longest_pause"), "an unknown figure has no sample");

            Files.write(file, made.table("advice", "[{'kind':'growth','evidence':{'holder':'shop.Seventh.blamed',"
                    + "'seconds_until_full':90}}]").set("regionscope.sequence", 4L).bytes());
            String leaking = scrape(url);
            assertLine(leaking, "holder_growth_bytes_per_second" + holder + "shop.Seventh.blamed\"} 6");
            assertLine(leaking, "heap_full_in_seconds{pid=\"4711\"} 90");
            Pattern.compile("regionscope_\\w+").matcher(Files.readString(Build.SOURCE.resolve("docs/alerts.yml")))
                    .results().forEach(used -> assertTrue(leaking.contains("\n" + used.group() + "{"), used.group()));
        }
    }

    @Test
    void theAlertsFireForTroubleAndNotForAnIdleJvm() {
        Command.run(List.of("promtool", "test", "rules",
                Build.SOURCE.resolve("tests/jvm/regionscope/web/alerts-test.yml").toString())).ok();
    }

    /** In a pid namespace, so that "every JVM on the machine" is the test's three: two with the agent, one without. */
    @Test
    void prometheusFollowsEveryJvmWithTheAgent() throws IOException {
        var command = new ArrayList<>(OWN_PIDS);
        command.add("true");
        assumeTrue(Command.run(command).status() == 0, "pid namespaces are not allowed here");
        String script = background(Launch.of(Vm.DEFAULT, "PageSubject", 1, 0).agent().flags("-Xmx64m"))
                + background(Launch.of(new Vm(25, Collector.SERIAL), "PageSubject", 1, 0).agent().flags("-Xmx96m"))
                + background(Launch.of(Vm.DEFAULT, "PageSubject", 1, 0))
                + "'" + Build.LAUNCHER + "' serve --metrics 0";
        command = new ArrayList<>(OWN_PIDS);
        command.addAll(List.of("bash", "-c", script));
        try (Child machine = new Child(new ProcessBuilder(command))) {
            URI exporter = URI.create("http:" + machine.expect("http:"));
            URI api = URI.create("http://127.0.0.1:" + freePort() + "/api/v1/query");
            Child prometheus = prometheus(exporter, api);
            try (prometheus) {
                awaitValue(api, "sum(regionscope_heap_max_bytes)", (64 + 96) << 20);
                awaitValue(api, "count(regionscope_jvm_info{main=\"PageSubject\",collector=~\"G1|Serial\"})", 2);
                awaitValue(api, "regionscope_jvms", 2);
                scrape(exporter);

                machine.process().descendants()
                        .filter(child -> List.of(child.info().arguments().orElse(new String[0])).contains("-Xmx96m"))
                        .forEach(ProcessHandle::destroy);
                awaitValue(api, "sum(regionscope_heap_max_bytes)", 64 << 20);
                awaitValue(api, "up", 1);
            }
        }
    }

    @Test
    void anAddressIsOnLoopbackUnlessItSaysOtherwise() {
        assertEquals(new InetSocketAddress("127.0.0.1", 9464), ListenAddress.parse(" 9464 "));
        assertEquals(new InetSocketAddress("::1", 9464), ListenAddress.parse("[::1]:9464"));
        assertTrue(ListenAddress.parse(":9464").getAddress().isAnyLocalAddress());
    }

    /** The text, which promtool must find free of faults and of bad style. */
    private static String scrape(URI url) throws IOException {
        String text = Http.get(url).body();
        Path file = Files.writeString(Scratch.folder().resolve("metrics"), text);
        Command.run(new ProcessBuilder("promtool", "check", "metrics").redirectInput(file.toFile())).ok();
        return text;
    }

    private static void assertLine(String text, String line) {
        assertTrue(text.lines().anyMatch(("regionscope_" + line)::equals), () -> line + " is not in\n" + text);
    }

    private static double value(String text, String start) {
        String line = text.lines().filter(each -> each.startsWith("regionscope_" + start)).findFirst()
                .orElseThrow(() -> new AssertionError(start + " is not in\n" + text));
        return Double.parseDouble(line.substring(line.lastIndexOf(' ')));
    }

    private static String background(Launch launch) {
        return "sleep infinity | '" + String.join("' '", launch.command()) + "' &\n";
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static Child prometheus(URI exporter, URI api) throws IOException {
        Path folder = Scratch.folder();
        Path config = Files.writeString(folder.resolve("prometheus.yml"), """
                scrape_configs:
                  - job_name: regionscope
                    scrape_interval: 2s
                    static_configs:
                      - targets: ['%s']
                """.formatted(exporter.getAuthority()));
        return new Child(new ProcessBuilder("prometheus", "--config.file=" + config,
                "--storage.tsdb.path=" + folder.resolve("data"), "--web.listen-address=" + api.getAuthority()));
    }

    private static void awaitValue(URI api, String query, long expected) {
        Await.until(query + " to be " + expected, () -> {
            String body = Http.get(URI.create(api + "?query=" + URLEncoder.encode(query, UTF_8))).body();
            JsonArray result = JsonParser.parseString(body).getAsJsonObject().getAsJsonObject("data")
                    .getAsJsonArray("result");
            return result.get(0).getAsJsonObject().getAsJsonArray("value").get(1).getAsLong();
        }, value -> value == expected);
    }
}
