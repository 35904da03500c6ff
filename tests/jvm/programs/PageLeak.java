import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A shop that never forgets a cart, beside a catalogue that stays as it is. It stops taking carts before the heap is
 * full, and ends with its standard input.
 *
 * <p>Usage: {@code PageLeak KiB-a-second}. With 0 it is idle.
 */
public final class PageLeak {
    private static final int PRODUCTS = 20_000;
    private static final int LINES = 4;
    private static final int KIB = 1024;
    private static final int TURNS_A_SECOND = 20;

    private static final Map<Integer, Cart> CARTS = new HashMap<>();
    private static final Map<String, long[]> CATALOGUE = new HashMap<>();
    private static volatile Object page;

    private static final class Cart {
        final List<byte[]> lines = new ArrayList<>();
        final byte[] receipt = new byte[KIB];
    }

    public static void main(String[] args) throws IOException {
        int carts = Integer.parseInt(args[0]) / (LINES + 1) / TURNS_A_SECOND;
        if (carts > 0) {
            for (int i = 0; i < PRODUCTS; i++) {
                CATALOGUE.put("product " + i, new long[64]);
            }
            Thread server = new Thread(() -> serve(carts), "http-1");
            server.setDaemon(true);
            server.start();
        }
        System.out.println("ready");
        System.in.read(new byte[1]);
    }

    private static void serve(int carts) {
        long most = Runtime.getRuntime().maxMemory() / 3 * 2 / (LINES + 1) / KIB;
        try {
            for (;; Thread.sleep(1000 / TURNS_A_SECOND)) {
                for (int i = 0; i < carts; i++) {
                    Cart cart = fill();
                    page = new int[4 * KIB];
                    if (CARTS.size() < most) {
                        CARTS.put(CARTS.size(), cart);
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Cart fill() {
        Cart cart = new Cart();
        for (int i = 0; i < LINES; i++) {
            cart.lines.add(new byte[KIB]);
        }
        return cart;
    }
}
