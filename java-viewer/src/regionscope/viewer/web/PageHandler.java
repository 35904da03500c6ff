package regionscope.viewer.web;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import regionscope.viewer.Failure;
import regionscope.viewer.jvm.Control;
import regionscope.viewer.source.Source;

/** What `serve` answers, and only to those who have its token. */
final class PageHandler implements Server.Handler {
    private static final Pattern QUOTED_OR_COMMA = Pattern.compile("\\\\(.)|(,)", Pattern.DOTALL);

    private final String token = Page.secret();
    private final Page page = new Page();
    private final Source source;
    private final History history;
    private final Watcher watcher;
    private final Scraper scraper;

    PageHandler(Source source, History history, Watcher watcher, Scraper scraper) {
        this.source = source;
        this.history = history;
        this.watcher = watcher;
        this.scraper = scraper;
    }

    /** The page's path and query. A cookie would not do: browsers send those to every port of a host. */
    String location() {
        return "/?token=" + token;
    }

    @Override
    public Response answer(Request request) throws IOException {
        if (!same(request.parameter("token"), token) && !same(request.header("Authorization"), "Bearer " + token)) {
            return Response.text(HttpURLConnection.HTTP_FORBIDDEN,
                    "The token is missing or wrong. Open the whole address that regionscope serve printed.");
        }
        return switch (request.route()) {
            case "GET /" -> Response.ok("text/html", page.served());
            case "GET /frame" -> Response.ok("application/json", frame(request));
            case "GET /metrics" -> scraper.scrape();
            case "POST /scan" -> ask(Control::scan, request.body());
            case "POST /holders" -> ask(Control::holders, request.body());
            case "POST /allocations" -> ask(Control::sampleAllocations, request.body());
            case "POST /accesses" -> {
                control().sampleNow();
                yield Response.text(HttpURLConnection.HTTP_OK, "");
            }
            case "POST /threads" -> selectThreads(request.body());
            default -> Response.text(HttpURLConnection.HTTP_NOT_FOUND, "There is no " + request.route() + ".");
        };
    }

    private static boolean same(String given, String secret) {
        return MessageDigest.isEqual(secret.getBytes(StandardCharsets.UTF_8), given.getBytes(StandardCharsets.UTF_8));
    }

    private String frame(Request request) {
        Set<Long> have = Arrays.stream(request.parameter("have").split(",")).filter(id -> !id.isEmpty())
                .map(Long::valueOf).collect(Collectors.toSet());
        // The state is taken first, so that "exited" never comes without the last frame.
        JsonObject state = watcher.state();
        JsonObject reply = history.reply(request.number("at", Long.MAX_VALUE), Long.signum(request.number("step", 0)),
                have, request.number("since", 0), request.number("edition", 0));
        reply.add("source", state);
        return reply.toString();
    }

    private Response ask(BiConsumer<Control, Duration> request, String milliseconds) {
        request.accept(control(), Duration.ofMillis(Integer.parseInt(milliseconds.strip())));
        return Response.text(HttpURLConnection.HTTP_OK, "");
    }

    /** Answers with the selection that results. */
    private Response selectThreads(String pattern) {
        // A bare comma would end this option and start any other.
        String quoted = QUOTED_OR_COMMA.matcher(pattern).replaceAll("\\\\$1$2");
        control().send("threads=" + quoted);
        return Response.ok("application/json", source.latest().table("selection").json().toString());
    }

    private Control control() {
        return source.control().orElseThrow(() -> new Failure("the target is a file; serve the JVM's pid to steer it"));
    }
}
