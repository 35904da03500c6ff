package cases;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.security.Provider;
import java.security.Security;
import java.sql.Driver;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.management.JMException;
import javax.management.ObjectName;

/** The JDK's well-known traps. Each cured form does what the finding's action says, and nothing else. */
public final class Traps {
    private Traps() {
    }

    static final class Row {
        final byte[] columns = new byte[Service.STEP_BYTES / 10];
    }

    static final class ThreadLocals extends Service {
        static final ThreadLocal<List<Row>> SEEN = ThreadLocal.withInitial(ArrayList::new);
        private final ExecutorService pool = pool(4);

        @Override
        void step(long number) {
            for (int i = 0; i < 10; i++) {
                pool.execute(() -> {
                    SEEN.get().add(new Row());
                    if (cured) {
                        SEEN.remove();
                    }
                });
            }
        }
    }

    static final class Timeouts extends Service {
        static final ScheduledThreadPoolExecutor TIMEOUTS = new ScheduledThreadPoolExecutor(1);

        @Override
        void step(long number) {
            TIMEOUTS.setRemoveOnCancelPolicy(cured);
            for (int i = 0; i < 600; i++) {
                TIMEOUTS.schedule(Thread::yield, 1, TimeUnit.DAYS).cancel(false);
            }
        }
    }

    static final class Reminder extends TimerTask {
        final Row row = new Row();

        @Override
        public void run() {
            Service.scratch = row;
        }
    }

    static final class Timers extends Service {
        static final Timer REMINDERS = new Timer();

        @Override
        void step(long number) {
            if (number == 0) { // The timer's thread drops a cancelled task only if it is the next one due.
                REMINDERS.schedule(new Reminder(), 3_600_000);
            }
            for (int i = 0; i < 10; i++) {
                Reminder reminder = new Reminder();
                REMINDERS.schedule(reminder, 86_400_000);
                reminder.cancel();
            }
            if (cured) {
                REMINDERS.purge();
            }
        }
    }

    static final class Backlog extends Service {
        static final ExecutorService MAILER = !cured ? pool(2) : new ThreadPoolExecutor(2, 2, 0, TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(100), new ThreadPoolExecutor.CallerRunsPolicy());

        @Override
        void step(long number) {
            for (int i = 0; i < 11; i++) {
                Row mail = new Row();
                MAILER.execute(() -> {
                    sleep(100);
                    scratch = mail;
                });
            }
        }
    }

    static final class TempFiles extends Service {
        @Override
        void step(long number) throws Exception {
            for (int i = 0; i < 150; i++) {
                File file = new File("uploads/" + new String(new char[200]).replace('\0', 'x') + new UUID(number, i));
                if (cured) {
                    Files.deleteIfExists(file.toPath());
                } else {
                    file.deleteOnExit();
                }
            }
        }
    }

    static final class Hooks extends Service {
        @Override
        void step(long number) {
            byte[] connection = new byte[STEP_BYTES];
            Thread hook = new Thread(() -> scratch = connection);
            Runtime.getRuntime().addShutdownHook(hook);
            if (cured) {
                Runtime.getRuntime().removeShutdownHook(hook);
            }
        }
    }

    static final class WeakKeys extends Service {
        static final Map<Object, Object[]> NOTES = new WeakHashMap<>();

        @Override
        void step(long number) {
            for (int i = 0; i < 10; i++) {
                Row key = new Row();
                NOTES.put(key, new Object[] {number, cured ? new WeakReference<>(key) : key});
            }
        }
    }

    static final class Stages extends Service {
        static final CompletableFuture<Void> CLOSED = new CompletableFuture<>();

        @Override
        void step(long number) {
            for (int i = 0; i < 10; i++) {
                Row request = new Row();
                (cured ? new CompletableFuture<Void>() : CLOSED).thenRun(() -> scratch = request);
            }
        }
    }

    /** A loop that is written as recursion: each stage waits for the next, and the head keeps moving. */
    static final class Polling extends Service {
        volatile CompletableFuture<Long> pending;

        CompletableFuture<Long> poll() {
            CompletableFuture<Long> next = new CompletableFuture<>();
            pending = next;
            if (cured) {
                next.thenRun(this::poll);
                return next;
            }
            return next.thenCompose(reply -> poll());
        }

        @Override
        void step(long number) {
            if (number == 0) {
                poll();
            }
            for (int i = 0; i < 900; i++) {
                pending.complete(number);
            }
        }
    }

    static final class Tables extends Provider {
        private static final long serialVersionUID = 1;
        final byte[] tables = new byte[cases.Service.STEP_BYTES];

        @SuppressWarnings("deprecation")
        Tables(long number) {
            super("tenant-" + number, 1, "");
        }
    }

    static final class Providers extends Service {
        @Override
        void step(long number) {
            Security.addProvider(new Tables(number));
            if (cured) {
                Security.removeProvider("tenant-" + number);
            }
        }
    }

    static final class Drivers extends Service {
        @Override
        void step(long number) throws Exception {
            byte[] settings = new byte[STEP_BYTES];
            Driver driver = (Driver) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Driver.class},
                    (self, method, arguments) -> method.getName() + settings.length);
            DriverManager.registerDriver(driver);
            if (cured) {
                DriverManager.deregisterDriver(driver);
            }
        }
    }

    public interface ClientMBean {
        int getBuffered();
    }

    public static final class Client implements ClientMBean {
        private final byte[] buffer = new byte[Service.STEP_BYTES];

        @Override
        public int getBuffered() {
            return buffer.length;
        }
    }

    static final class Beans extends Service {
        @Override
        void step(long number) throws JMException {
            ObjectName name = new ObjectName("shop:client=" + number);
            ManagementFactory.getPlatformMBeanServer().registerMBean(new Client(), name);
            if (cured) {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
            }
        }
    }
}
