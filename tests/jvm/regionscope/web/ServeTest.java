package regionscope.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import regionscope.support.Await;
import regionscope.support.Child;
import regionscope.support.Launch;
import regionscope.support.Result;
import regionscope.support.Scratch;
import regionscope.support.Target;
import regionscope.support.Viewer;
import regionscope.support.Vm;

/** Who may use `serve`, and what `serve` and `report` say to a wrong call. tests/browser has the page itself. */
final class ServeTest {
    private static Target jvm;
    private static Child server;
    private static URI page;

    @BeforeAll
    static void start() {
        jvm = Launch.of(Vm.DEFAULT, "PageSubject", 1, 0).agent("scan=off").start();
        jvm.expect("ready");
        jvm.awaitStatus("the agent", status -> true);
        server = Viewer.start("serve", jvm.pid());
        page = URI.create(server.readLine());
    }

    @AfterAll
    static void stop() {
        try (Target target = jvm; Child child = server) {
            assertTrue(target.process().isAlive() && child.process().isAlive());
        }
    }

    @Test
    void listensOnLoopbackAlone() throws IOException {
        var addresses = new ArrayList<String>();
        for (String table : List.of("/proc/net/tcp", "/proc/net/tcp6")) {
            for (String line : Files.exists(Path.of(table)) ? Files.readAllLines(Path.of(table)) : List.<String>of()) {
                String[] fields = line.strip().split("\\s+");
                if (fields[1].endsWith(":%04X".formatted(page.getPort())) && "0A".equals(fields[3])) {
                    addresses.add(fields[1]);
                }
            }
        }
        assertEquals(1, addresses.size());
        assertTrue(addresses.get(0).contains("0100007F:"), addresses.get(0));
    }

    @Test
    void everyRouteNeedsTheToken() {
        String token = page.getQuery();
        assertTrue(token.matches("token=[0-9a-f]{32}"), token);
        for (String wrong : List.of("", "?token=", "?token=" + "0".repeat(32), "?" + token.substring(0, 37))) {
            for (String path : List.of("/", "/frame", "/metrics", "/page/main.js")) {
                assertRefused(Http.get(page.resolve(path + wrong)));
            }
            assertRefused(Http.send("POST", page.resolve("/threads" + wrong), "none"));
            for (String path : List.of("/scan", "/holders", "/allocations", "/accesses")) {
                assertRefused(Http.send("POST", page.resolve(path + wrong), "60000"));
            }
        }
        assertUntouched();
        assertEquals(200, Http.get(page.resolve("/metrics"), "Authorization", "Bearer " + token.substring(6)).status());
        try (Child second = Viewer.start("serve", jvm.pid())) {
            assertNotEquals(token, URI.create(second.readLine()).getQuery());
        }
    }

    @Test
    void aForeignHostOrOriginIsRefusedEvenWithTheToken() {
        for (String host : List.of("", "rebound.example", "localhost.example", "127.0.0.1.example:" + page.getPort())) {
            assertRefused(Http.get(at("/frame"), "Host", host));
            assertRefused(Http.send("POST", at("/threads"), "none", "Host", host, "Origin", "http://" + host));
        }
        for (String origin : List.of("null", "http://other.example", "http://127.0.0.1:1")) {
            assertRefused(Http.get(at("/frame"), "Origin", origin));
            assertRefused(Http.send("POST", at("/scan"), "60000", "Origin", origin));
        }
        assertUntouched();
    }

    @Test
    void aTunnelMayHaveAnotherPort() {
        Http reply = Http.get(page, "Host", "localhost:8000", "Origin", "http://localhost:8000");
        assertEquals(200, reply.status());
        assertTrue(reply.head().contains("frame-ancestors 'none'") && reply.head().contains("no-store"), reply.head());
    }

    @Test
    void aWrongRequestChangesNothing() {
        assertEquals(404, Http.get(at("/scan")).status());
        assertEquals(400, Http.get(URI.create(at("/frame") + "&at=noon")).status());
        for (String path : List.of("/scan", "/holders", "/allocations")) {
            assertEquals(400, Http.send("POST", at(path), "1,stop").status());
        }
        assertEquals(400, Http.send("POST", at("/threads"), "x".repeat(4097)).status());
        Http refusal = Http.send("POST", at("/threads"), "a\nb");
        assertEquals(409, refusal.status());
        assertTrue(refusal.body().contains("line break"), refusal.body());
        assertUntouched();
    }

    @Test
    void itFollowsAnAgentThatIsStoppedAndStartedAgain() {
        jvm.viewer("attach", "stop").ok();
        Await.until("the stop", ServeTest::state, "stopped"::equals);
        Viewer.launch("attach", jvm.pid(), "scan=off").ok();
        Await.until("the new agent", ServeTest::state, "running"::equals);
    }

    @Test
    void aWrongCallGetsOneLine() {
        assertFails(2, "the target is missing", "serve");
        assertFails(2, "70000 is not a port", "serve", jvm.pid(), "--port", 70_000);
        assertFails(2, "'web' is not an address", "serve", jvm.pid(), "--metrics", "web");
        assertFails(1, "cannot listen on " + page.getAuthority(), "serve", jvm.pid(), "--port", page.getPort());
        assertFails(1, "no such file", "serve", Scratch.folder().resolve("absent"));
    }

    @Test
    void aReportOverwritesNothingUnaskedOrInVain() throws IOException {
        Path file = Files.writeString(Scratch.folder().resolve("report.html"), "mine");
        assertFails(1, "--force", "report", jvm.pid(), "-o", file);
        assertFails(1, "no such file", "report", file + ".absent", "-o", file, "--force");
        assertEquals("mine", Files.readString(file));
        jvm.viewer("report", "-o", file, "--force").ok();
        assertTrue(Files.readString(file).startsWith("<!doctype html>"));
    }

    private static URI at(String path) {
        return page.resolve(path + "?" + page.getQuery());
    }

    private static String state() {
        return JsonParser.parseString(Http.get(at("/frame")).body()).getAsJsonObject().getAsJsonObject("source")
                .get("state").getAsString();
    }

    private static void assertRefused(Http reply) {
        assertEquals(403, reply.status());
        assertFalse(reply.toString().contains(page.getQuery().substring(6)));
        assertEquals(1, reply.body().lines().count());
    }

    private static void assertUntouched() {
        JsonObject status = jvm.json("status");
        assertTrue(status.get("scan").isJsonNull());
        assertEquals("*", status.getAsJsonObject("selection").get("pattern").getAsString());
    }

    private static void assertFails(int status, String cause, Object... call) {
        Result result = Viewer.run(call);
        assertEquals(status, result.status(), result.err());
        assertTrue(result.err().contains(cause) && result.err().lines().count() == 1, result.err());
    }
}
