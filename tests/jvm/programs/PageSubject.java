import java.io.IOException;
import java.util.Random;

/**
 * Something to look at in the web page: threads with hostile names that chase references all over the heap,
 * humongous arrays that waste half of their regions, and a trickle of garbage. It ends with its standard input.
 *
 * <p>Usage: {@code PageSubject [MiB of linked objects [humongous arrays]]}.
 */
public final class PageSubject {
    private static final String[] NAMES = {
        "<img src=x onerror=alert(1)>",
        "\u001b[31mred\u001b]0;title\u0007",
        "</script><script>alert(2)</script>",
        "one,two=three",
    };
    private static final int LINKS_PER_MIB = 4096;
    private static final int HUMONGOUS_BYTES = 520 * 1024;
    private static final int STEPS = 50_000;
    private static final int REST_MS = 30;

    private static byte[][] humongous;
    private static volatile Object garbage;

    private static final class Link {
        final byte[] padding = new byte[216];
        Link next;
        Link far;
    }

    public static void main(String[] args) throws IOException {
        Link[] links = new Link[(args.length > 0 ? Integer.parseInt(args[0]) : 16) * LINKS_PER_MIB];
        humongous = new byte[args.length > 1 ? Integer.parseInt(args[1]) : 40][HUMONGOUS_BYTES];
        for (int i = 0; i < links.length; i++) {
            links[i] = new Link();
        }
        // Settles them in the order of their making, before there are references to follow.
        System.gc();
        Random random = new Random(1);
        for (int i = 0; i < links.length; i++) {
            links[i].next = links[(int) ((i + 7919L * 13) % links.length)];
            links[i].far = links[random.nextInt(links.length)];
        }
        for (int i = 0; i < NAMES.length; i++) {
            Link start = links[i];
            Thread thread = new Thread(() -> chase(start), NAMES[i]);
            thread.setDaemon(true);
            thread.start();
        }
        System.out.println("ready");
        System.in.read(new byte[1]);
    }

    private static void chase(Link start) {
        try {
            for (Link link = start;; Thread.sleep(REST_MS)) {
                for (int step = 0; step < STEPS; step++) {
                    link = link.next;
                }
                garbage = new Object[] {link, new byte[64 * 1024]};
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
