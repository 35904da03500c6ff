package regionscope.viewer.web;

import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import regionscope.viewer.Failure;
import regionscope.viewer.source.Source;

/** Serves the page, or only the metrics, until it is interrupted. */
@Command(name = "serve", description = "Serve the web page on loopback, or Prometheus metrics.")
public final class ServeCommand implements Runnable {
    @Spec
    private CommandSpec spec;
    @Parameters(index = "0", arity = "0..1", paramLabel = "TARGET",
            description = "A pid, a counter file or a recording. With --metrics, none means every JVM with the agent.")
    private String target;
    @Option(names = {"-p", "--port"}, paramLabel = "PORT", description = "The page's port. Default: any free one.")
    private Integer port;
    @Option(names = "--metrics", paramLabel = "ADDRESS",
            description = "Serve only aggregate metrics, with no token, at PORT (on loopback), HOST:PORT or :PORT.")
    private String metrics;

    @Override
    public void run() {
        if (metrics == null) {
            servePage();
        } else {
            serveMetrics();
        }
        new Semaphore(0).acquireUninterruptibly();
    }

    private void servePage() {
        if (target == null) {
            throw Failure.usage("the target is missing; give a pid, a counter file or a recording, or use --metrics");
        }
        InetSocketAddress address = ListenAddress.loopback(port == null ? 0 : port);
        Source source = Source.open(target);
        History history = History.forServing(source.live());
        var watcher = new Watcher(source, history);
        watcher.read(Duration.ZERO);
        var handler = new PageHandler(source, history, watcher, Scraper.of(target, source));
        announce(new Server(address, handler).url() + handler.location());
        watcher.follow();
    }

    private void serveMetrics() {
        if (port != null) {
            throw Failure.usage("--port is for the page, which --metrics does not serve; put the port in its ADDRESS");
        }
        InetSocketAddress address = ListenAddress.parse(metrics);
        Scraper scraper = target == null ? Scraper.ofMachine() : Scraper.of(target, Source.open(target));
        var server = new Server(address, request -> "GET /metrics".equals(request.route()) ? scraper.scrape()
                : Response.text(HttpURLConnection.HTTP_NOT_FOUND, "Only /metrics is served here."));
        announce(server.url() + "/metrics");
    }

    /** The URL is alone on standard output, for scripts. */
    private void announce(String url) {
        spec.commandLine().getOut().println(url);
        spec.commandLine().getOut().flush();
        spec.commandLine().getErr().println("Serving until you press Ctrl-C.");
    }
}
