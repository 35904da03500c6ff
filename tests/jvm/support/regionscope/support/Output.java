package regionscope.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Drains one pipe of a child, so that the child never blocks on it. */
public final class Output {
    private static final int TAIL = 4000;
    private static final long END_WAIT_MILLIS = 10_000;

    private final StringBuilder text = new StringBuilder();
    private final Thread drainer;
    private int consumed;
    private boolean ended;

    public Output(InputStream pipe) {
        drainer = new Thread(() -> drain(pipe), "child-output");
        drainer.setDaemon(true);
        drainer.start();
    }

    public synchronized String text() {
        return text.toString();
    }

    public synchronized String tail() {
        return text.substring(Math.max(0, text.length() - TAIL));
    }

    /** Returns null if the pipe or the time ends first. */
    public synchronized String nextLine(Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        int end = text.indexOf("\n", consumed);
        while (end < 0 && !ended && deadline - System.nanoTime() > 0) {
            end = Await.uninterrupted(() -> {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
                return text.indexOf("\n", consumed);
            });
        }
        if (end < 0) {
            return null;
        }
        String line = text.substring(consumed, end);
        consumed = end + 1;
        return line;
    }

    /** Bounded, because a descendant of the child may keep the pipe open. */
    public void awaitEnd() {
        Await.uninterrupted(() -> {
            drainer.join(END_WAIT_MILLIS);
            return null;
        });
    }

    private void drain(InputStream pipe) {
        char[] buffer = new char[8192];
        try (Reader reader = new InputStreamReader(pipe, UTF_8)) {
            for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
                synchronized (this) {
                    text.append(buffer, 0, count);
                    notifyAll();
                }
            }
        } catch (IOException e) {
            // The pipe was closed along with the child.
        }
        synchronized (this) {
            ended = true;
            notifyAll();
        }
    }
}
