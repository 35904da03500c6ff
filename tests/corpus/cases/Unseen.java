package cases;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.Timer;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.function.Predicate;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Leaks that were written after the rules. docs/benchmarks.md has the result of their first run. */
final class Unseen {
    private Unseen() {
    }

    static final class Upload {
        final byte[] body = new byte[Service.STEP_BYTES / 10];
        final long id;
        int attempts;

        Upload(long id) {
            this.id = id;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Upload && ((Upload) other).id == id;
        }

        @Override
        public int hashCode() {
            return 31 * Long.hashCode(id) + (Service.cured ? 0 : attempts);
        }
    }

    /** A key changes while it is in a set, so remove() misses it. */
    static final class MutableKeys extends Service {
        final Set<Upload> inFlight = new HashSet<>();

        @Override
        void step(long number) {
            for (int i = 0; i < 10; i++) {
                Upload upload = new Upload(number * 10 + i);
                inFlight.add(upload);
                upload.attempts++;
                inFlight.remove(upload);
            }
        }
    }

    /** Each failure has the one before as its cause. */
    static final class Retries extends Service {
        IOException lastFailure;

        @Override
        void step(long number) {
            for (int i = 0; i < 30; i++) {
                lastFailure = new IOException("no answer to " + "?".repeat(900), cured ? null : lastFailure);
            }
        }
    }

    /** Each reload adds its rules to the old ones, and does not replace them. */
    static final class Reloads extends Service {
        Predicate<Integer> allowed = port -> true;

        @Override
        void step(long number) {
            for (int i = 0; i < 10; i++) {
                boolean[] blocked = new boolean[STEP_BYTES / 10];
                Predicate<Integer> rules = port -> !blocked[port];
                allowed = cured ? rules : allowed.and(rules);
            }
        }
    }

    static final class JobLog extends Handler {
        final char[] lines = new char[Service.STEP_BYTES / 4];

        @Override
        public void publish(LogRecord record) {
            lines[0]++;
        }

        @Override
        public void flush() {
        }

        @Override
        public void close() {
        }
    }

    /** Each job adds a handler to a logger, which the JDK's log manager knows too. */
    static final class Logging extends Service {
        static final Logger LOG = Logger.getLogger("jobs");

        @Override
        void step(long number) {
            for (int i = 0; i < 2; i++) {
                Handler handler = new JobLog();
                LOG.addHandler(handler);
                if (cured) {
                    LOG.removeHandler(handler);
                }
            }
        }
    }

    /** Sixteen endpoints each keep every latency, in an array that grows by half. */
    static final class Latencies extends Service {
        final Endpoint[] endpoints = new Endpoint[16];

        Latencies() {
            Arrays.setAll(endpoints, i -> new Endpoint());
        }

        @Override
        void step(long number) {
            for (int i = 0; i < STEP_BYTES / Long.BYTES; i++) {
                endpoints[i % endpoints.length].record(number);
            }
        }
    }

    static final class Endpoint {
        long[] samples = new long[1024];
        int count;

        void record(long nanos) {
            if (count == samples.length && Service.cured) {
                count = 0;
            } else if (count == samples.length) {
                samples = Arrays.copyOf(samples, count + count / 2);
            }
            samples[count++] = nanos;
        }
    }

    /** An ObjectOutputStream remembers all that was written to it. */
    static final class Journal extends Service {
        final ObjectOutputStream out = new ObjectOutputStream(OutputStream.nullOutputStream());

        Journal() throws IOException {
        }

        @Override
        void step(long number) throws IOException {
            for (int i = 0; i < 10; i++) {
                out.writeObject(new byte[STEP_BYTES / 10]);
            }
            if (cured) {
                out.reset();
            }
        }
    }

    /** The caller waits for each future itself, and never takes it from the completion service. */
    static final class Thumbnails extends Service {
        final CompletionService<byte[]> jobs = new ExecutorCompletionService<>(pool(2));

        @Override
        void step(long number) throws Exception {
            scratch = jobs.submit(() -> new byte[STEP_BYTES]).get();
            if (cured) {
                jobs.take();
            }
        }
    }

    static final class Widget {
        final byte[] pixels = new byte[Service.STEP_BYTES / 10];
        final List<Widget> children = new ArrayList<>();
        final Widget parent;

        Widget(Widget parent) {
            this.parent = parent;
            if (parent != null) {
                parent.children.add(this);
            }
        }
    }

    /** Tooltips are hidden, and never taken from their parent. The one with the focus leads back to all. */
    static final class Tooltips extends Service {
        final Widget window = new Widget(null);
        Widget focused;

        @Override
        void step(long number) {
            for (int i = 0; i < 10; i++) {
                if (cured) {
                    window.children.remove(focused);
                }
                focused = new Widget(window);
            }
        }
    }

    /** Each connection has a Timer of its own, which is closed with it only in the twin. */
    static final class Heartbeats extends Service {
        final List<Timer> connections = new ArrayList<>();

        @Override
        void step(long number) {
            if (number % 2 == 0) {
                connect();
            }
        }

        private void connect() {
            connections.add(new Timer(true));
            if (cured && connections.size() > 5) {
                connections.remove(0).cancel();
            }
        }
    }
}
