package regionscope.viewer.web;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Pattern;
import regionscope.viewer.Failure;

/**
 * Puts the files under /page/ together into one HTML document, which is both what `serve` sends and what `report`
 * writes. The modules go into an import map, so the browser links them as they are.
 */
final class Page {
    private static final String POLICY = "<!-- policy -->";
    private static final String RESOURCES = "<!-- resources -->";
    private static final Pattern IMPORT = Pattern.compile("from '\\./([\\w-]+\\.js)';");
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int SECRET_BYTES = 16;

    private final String skeleton = resource("index.html");
    private final String styles = resource("uPlot.min.css") + resource("theme.css") + resource("layout.css")
            + resource("widgets.css");
    private final String charts = resource("uPlot.iife.min.js");
    private final JsonObject modules = new JsonObject();

    Page() {
        addModule("main.js");
    }

    static String secret() {
        byte[] bytes = new byte[SECRET_BYTES];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** The page that asks its server for frames. */
    String served() {
        return html("'self'", "");
    }

    /** The page with its frames inside. It may connect to nothing. */
    String withArchive(JsonObject archive) {
        return html("'none'", "<script type=\"application/json\" id=\"archive\">"
                + archive.toString().replace("<", "\\u003c") + "</script>");
    }

    /** The script that starts the page comes last, so a file that was cut short keeps the line that says so. */
    private String html(String connect, String data) {
        String nonce = secret();
        return skeleton.replace(POLICY, """
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-%s'; \
                style-src 'unsafe-inline'; img-src data:; connect-src %s; base-uri 'none'; form-action 'none'">\
                """.formatted(nonce, connect)).replace(RESOURCES, """
                <style>%2$s</style>
                <script nonce="%1$s">%3$s</script>
                <script nonce="%1$s" type="importmap">{"imports":%4$s}</script>
                %5$s
                <script nonce="%1$s" type="module">import 'page/main.js';</script>\
                """.formatted(nonce, styles, charts, modules, data));
    }

    /** A data: URL has no folder, so relative imports become names that the map resolves. */
    private void addModule(String file) {
        if (modules.has("page/" + file)) {
            return;
        }
        String source = resource(file);
        String linked = IMPORT.matcher(source).replaceAll("from 'page/$1';") + "//# sourceURL=page/" + file;
        modules.addProperty("page/" + file, "data:text/javascript;base64,"
                + Base64.getEncoder().encodeToString(linked.getBytes(StandardCharsets.UTF_8)));
        IMPORT.matcher(source).results().forEach(found -> addModule(found.group(1)));
    }

    private static String resource(String file) {
        try (InputStream in = Page.class.getResourceAsStream("/page/" + file)) {
            if (in == null) {
                throw new Failure("this build lacks the page's file " + file + "; install npm, and build again");
            }
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw Failure.cannot("read the page's file " + file, e);
        }
    }
}
