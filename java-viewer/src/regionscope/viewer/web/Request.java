package regionscope.viewer.web;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** An HTTP request. Whatever is malformed in it throws IllegalArgumentException. */
final class Request {
    private static final int LONGEST_BODY = 4096;

    private final HttpExchange exchange;
    private final Map<String, String> query = new HashMap<>();

    Request(HttpExchange exchange) {
        this.exchange = exchange;
        String raw = exchange.getRequestURI().getRawQuery();
        for (String pair : raw == null ? new String[0] : raw.split("&")) {
            String[] halves = pair.split("=", 2);
            query.put(halves[0], halves.length < 2 ? "" : URLDecoder.decode(halves[1], StandardCharsets.UTF_8));
        }
    }

    /** As in "GET /metrics". */
    String route() {
        return exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
    }

    /** Empty if it is absent. */
    String header(String name) {
        String value = exchange.getRequestHeaders().getFirst(name);
        return value == null ? "" : value;
    }

    /** Empty if it is absent. */
    String parameter(String name) {
        return query.getOrDefault(name, "");
    }

    long number(String name, long otherwise) {
        return parameter(name).isEmpty() ? otherwise : Long.parseLong(parameter(name));
    }

    String body() throws IOException {
        byte[] bytes = exchange.getRequestBody().readNBytes(LONGEST_BODY + 1);
        if (bytes.length > LONGEST_BODY) {
            throw new IllegalArgumentException("it is longer than " + LONGEST_BODY + " bytes");
        }
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
