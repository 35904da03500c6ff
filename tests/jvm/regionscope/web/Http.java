package regionscope.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import regionscope.support.Await;

/** A reply from a server that a test started. The request is written by hand: the JDK's clients set Host themselves. */
record Http(int status, String head, String body) {
    /** @param headers names and values in turn */
    static Http get(URI url, String... headers) {
        return send("GET", url, "", headers);
    }

    static Http send(String method, URI url, String body, String... headers) {
        var all = new LinkedHashMap<>(Map.of("Host", url.getAuthority(),
                "Content-Length", String.valueOf(body.getBytes(UTF_8).length)));
        for (int i = 0; i < headers.length; i += 2) {
            all.put(headers[i], headers[i + 1]);
        }
        String query = url.getRawQuery() == null ? "" : "?" + url.getRawQuery();
        var request = new StringBuilder(method + " " + url.getRawPath() + query + " HTTP/1.0\r\n");
        all.forEach((name, value) -> request.append(name).append(": ").append(value).append("\r\n"));
        try (var socket = new Socket(url.getHost(), url.getPort())) {
            socket.setSoTimeout((int) Await.DEADLINE.toMillis());
            socket.getOutputStream().write((request + "\r\n" + body).getBytes(UTF_8));
            String[] reply = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Http(Integer.parseInt(reply[0].split(" ")[1]), reply[0], reply[1]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
