import java.util.concurrent.CountDownLatch;

/** Usage: {@code YieldWork THREADS YIELDS}. Virtual threads that do nothing but yield. */
public final class YieldWork {
    public static void main(String[] args) throws InterruptedException {
        int threads = Integer.parseInt(args[0]);
        int yields = Integer.parseInt(args[1]);
        CountDownLatch ended = new CountDownLatch(threads);
        for (int i = 0; i < threads; i++) {
            Thread.startVirtualThread(() -> {
                for (int n = 0; n < yields; n++) {
                    Thread.yield();
                }
                ended.countDown();
            });
        }
        ended.await();
    }
}
