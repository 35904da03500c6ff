package regionscope.viewer.web;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import regionscope.viewer.Failure;

/** The JDK's HTTP server, behind the checks that keep other web pages out. */
final class Server {
    /** Any port, since an SSH tunnel can have another at its near end. */
    private static final Pattern LOOPBACK_HOST =
            Pattern.compile("(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d{1,5})?", Pattern.CASE_INSENSITIVE);
    private static final int THREADS = 16;

    private final HttpServer http;
    private final Handler handler;

    /** Answers the requests that pass the checks. */
    interface Handler {
        Response answer(Request request) throws IOException;
    }

    /** Serves until the process ends. */
    Server(InetSocketAddress address, Handler handler) {
        // Without the first a reply waits 40 ms for an acknowledgement. The others free threads from stalled clients.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxReqTime", "10");
        System.setProperty("sun.net.httpserver.maxRspTime", "120");
        this.handler = handler;
        try {
            http = HttpServer.create(address, 0);
        } catch (IOException e) {
            throw Failure.cannot("listen on " + authority(address), e);
        }
        http.createContext("/", this::handle);
        http.setExecutor(Executors.newFixedThreadPool(THREADS));
        http.start();
    }

    /** Without a slash at its end. */
    String url() {
        return "http://" + authority(http.getAddress());
    }

    private static String authority(InetSocketAddress address) {
        String host = address.getAddress().getHostAddress().replace("0:0:0:0:0:0:0:", "::");
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Response response = respond(exchange);
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Type", response.type() + "; charset=utf-8");
            headers.set("Cache-Control", "no-store");
            headers.set("Content-Security-Policy", "frame-ancestors 'none'");
            headers.set("Cross-Origin-Resource-Policy", "same-origin");
            headers.set("Referrer-Policy", "same-origin");
            headers.set("X-Content-Type-Options", "nosniff");
            byte[] body = response.body().getBytes(StandardCharsets.UTF_8);
            boolean bodiless = body.length == 0 || "HEAD".equals(exchange.getRequestMethod());
            exchange.sendResponseHeaders(response.status(), bodiless ? -1 : body.length);
            if (!bodiless) {
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Response respond(HttpExchange exchange) throws IOException {
        try {
            var request = new Request(exchange);
            String host = request.header("Host");
            String origin = request.header("Origin");
            // A page can point its own name at 127.0.0.1, but its requests still carry that name.
            if (http.getAddress().getAddress().isLoopbackAddress() && !LOOPBACK_HOST.matcher(host).matches()) {
                return Response.text(HttpURLConnection.HTTP_FORBIDDEN, "The Host must be localhost or 127.0.0.1.");
            }
            if (!origin.isEmpty() && !origin.equalsIgnoreCase("http://" + host)) {
                return Response.text(HttpURLConnection.HTTP_FORBIDDEN, "Requests from other web pages are refused.");
            }
            return handler.answer(request);
        } catch (IllegalArgumentException e) {
            return Response.text(HttpURLConnection.HTTP_BAD_REQUEST, "The request is wrong: " + e.getMessage());
        } catch (Failure e) {
            return Response.text(HttpURLConnection.HTTP_CONFLICT, e.getMessage());
        }
    }
}
