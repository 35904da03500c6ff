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
                assertFalse(scrape(url).contains("heap_live_bytes"), "an unknown figure has no sample");

                JsonObject scanned = jvm.json("scan", "--max-pause", "60s");
                String text = scrape(url);
                String pid = "{pid=\"" + jvm.pid() + "\"";
                assertLine(text, "heap_live_bytes" + pid + "} " + scanned.getAsJsonObject("heap").get("live_bytes"));
                assertLine(text, "heap_max_bytes" + pid + "} " + (256 << 20));
                assertLine(text, "regions" + pid + ",kind=\"humongous\"} 40");
                assertLine(text, "findings" + pid + ",kind=\"humongous-waste\"} 1");
                assertEquals(Set.of("pid", "main", "version", "collector", "agent", "feature", "kind", "flag"),
                        Pattern.compile("(\\w+)=\"").matcher(text).results().map(found -> found.group(1))
                                .collect(Collectors.toSet()));
                assertFalse(text.contains("onerror") || text.contains("Link"), "thread and class names stay inside");

                for (String path : List.of("/", "/frame", "/scan")) {
                    assertEquals(404, Http.get(url.resolve(path)).status());
                    assertEquals(404, Http.send("POST", url.resolve(path), "").status());
                }
                assertEquals(403, Http.get(url, "Host", "rebound.example").status());

                jvm.kill();
                assertLine(scrape(url), "up" + pid + "} 0");
                assertFalse(scrape(url).contains("heap_used_bytes"), "a dead JVM has no current figures");
            }
        }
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
