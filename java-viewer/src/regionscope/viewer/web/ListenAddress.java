package regionscope.viewer.web;

import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import regionscope.viewer.Failure;

/** Parses where to listen. */
public final class ListenAddress {
    private static final Pattern FORM = Pattern.compile("(?:(\\[[^]]+]|[^:/\\s]*):)?(\\d{1,5})");
    private static final int LAST_PORT = 65_535;

    private ListenAddress() {
    }

    /** A port alone is on loopback. ":PORT" is on every interface, as with Prometheus's own programs. */
    public static InetSocketAddress parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            throw Failure.usage("'" + text + "' is not an address; give PORT or HOST:PORT, as in 127.0.0.1:9464");
        }
        int port = checked(Integer.parseInt(form.group(2)));
        String host = form.group(1);
        if (host == null) {
            return loopback(port);
        }
        var address = host.isEmpty() ? new InetSocketAddress(port) : new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            throw Failure.usage("the host '" + host + "' is not known; give one of this machine's addresses");
        }
        return address;
    }

    static InetSocketAddress loopback(int port) {
        return new InetSocketAddress("127.0.0.1", checked(port));
    }

    private static int checked(int port) {
        if (port < 0 || port > LAST_PORT) {
            throw Failure.usage(port + " is not a port; give 1 to " + LAST_PORT + ", or 0 for any free one");
        }
        return port;
    }
}
