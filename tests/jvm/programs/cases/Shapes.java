package cases;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;

/** Leaks in an application's own structures, and healthy services that look like them. */
final class Shapes {
    private Shapes() {
    }

    static final class Panel {
        final byte[] model = new byte[Service.STEP_BYTES / 10];
    }

    static final class Bus {
        final List<Panel> listeners = new ArrayList<>();
    }

    static final class Theme {
        final Set<Panel> painted = new HashSet<>();
    }

    /** Each panel is registered in two places, and taken out of neither. */
    static class Listeners extends Service {
        static final Bus BUS = new Bus();
        static final Theme THEME = new Theme();

        void open(Panel panel) {
            BUS.listeners.add(panel);
            THEME.painted.add(panel);
        }

        void close(Panel panel) {
            BUS.listeners.remove(panel);
            THEME.painted.remove(panel);
        }

        @Override
        void step(long number) {
            for (int i = 0; i < 10; i++) {
                Panel panel = new Panel();
                open(panel);
                if (cured) {
                    close(panel);
                }
            }
        }
    }

    static final class ThreePlaces extends Listeners {
        final Map<Integer, Panel> byId = new TreeMap<>();

        @Override
        void open(Panel panel) {
            super.open(panel);
            byId.put(panel.hashCode(), panel);
        }

        @Override
        void close(Panel panel) {
            super.close(panel);
            byId.remove(panel.hashCode());
        }
    }

    static final class Item {
        final byte[] body = new byte[200];
        Item next;
    }

    /** The list grows at its head. */
    static final class Chain extends Service {
        static Item newest;

        @Override
        void step(long number) {
            for (int i = 0; i < 200; i++) {
                Item item = new Item();
                item.next = cured && i == 0 ? null : newest;
                newest = item;
            }
        }
    }

    static final class Session {
        final List<byte[]> log = new ArrayList<>();
    }

    /** The sessions stay the same in number. */
    static final class Logs extends Service {
        final Map<Long, Session> sessions = new HashMap<>();

        @Override
        void step(long number) {
            for (long user = 0; user < 200; user++) {
                Session session = sessions.computeIfAbsent(user, key -> new Session());
                session.log.add(new byte[230]);
                if (cured && session.log.size() > 20) {
                    session.log.remove(0);
                }
            }
        }
    }

    static final class Topic {
        final Queue<Panel> waiting = new ArrayDeque<>();
    }

    /** One of 40 topics has no consumer. */
    static final class Topics extends Service {
        final Map<Integer, Topic> topics = new HashMap<>();

        @Override
        void step(long number) {
            for (int i = 0; i < 50; i++) {
                Topic topic = topics.computeIfAbsent(i % 40 * (i < 40 ? 1 : 0), key -> new Topic());
                topic.waiting.add(new Panel());
                if ((cured || topic != topics.get(0)) && topic.waiting.size() > 3) {
                    topic.waiting.poll();
                }
            }
        }
    }

    static final class Lru {
        final Map<Long, byte[]> entries;

        Lru(int limit) {
            entries = new LinkedHashMap<Long, byte[]>() {
                private static final long serialVersionUID = 1;

                @Override
                protected boolean removeEldestEntry(Map.Entry<Long, byte[]> eldest) {
                    return size() > limit;
                }
            };
        }
    }

    /** The application's own class of cache has three users, and one gave it no real limit. */
    static final class OwnCaches extends Service {
        final Lru pages = new Lru(60);
        final Lru images = new Lru(60);
        final Lru quotes = new Lru(cured ? 60 : Integer.MAX_VALUE);

        @Override
        void step(long number) {
            for (Lru cache : new Lru[] {pages, images, quotes}) {
                cache.entries.put(number, new byte[STEP_BYTES]);
            }
        }
    }

    static final class Local extends Service {
        @Override
        void step(long number) {
            for (List<Panel> results = new ArrayList<>();; sleep(5)) {
                results.add(new Panel());
                if (cured && results.size() > 100) {
                    results.clear();
                }
            }
        }
    }

    /** A buffer that is flushed every 7 s fills four times as fast as the leak. */
    static final class BesideBuffer extends Service {
        final List<byte[]> buffer = new ArrayList<>();
        final Map<Long, byte[]> receipts = new HashMap<>();

        @Override
        void step(long number) {
            if (number % 140 == 0) {
                buffer.clear();
            }
            buffer.add(new byte[4 * STEP_BYTES]);
            receipts.put(cured ? number % 20 : number, new byte[STEP_BYTES]);
        }
    }

    /** A steady cache of 100 MiB. After 10 s one export reads too much, fails, and lets it go. */
    static final class Spike extends Service {
        static final List<byte[]> CACHE = new ArrayList<>();

        Spike() {
            while (CACHE.size() < 100_000) {
                CACHE.add(new byte[1024]);
            }
        }

        static void export() {
            List<Panel> result = new ArrayList<>();
            while (result.size() < (cured ? 1000 : 1_000_000)) {
                result.add(new Panel());
            }
        }

        @Override
        void step(long number) {
            if (number == 200) {
                daemon(Spike::export, "export").start();
            }
        }
    }

    /** Small objects in a heap that starts nearly full, so that the JVM soon does little but collect. */
    static final class Spiral extends Service {
        static final Map<Long, String> SESSIONS = new HashMap<>();

        Spiral() {
            while (SESSIONS.size() < (cured ? 500_000 : 1_650_000)) {
                add();
            }
        }

        void add() {
            SESSIONS.put((long) SESSIONS.size(), "session-" + SESSIONS.size());
        }

        @Override
        void step(long number) {
            for (int i = 0; !cured && i < 400; i++) {
                add();
            }
        }
    }

    static final class SoftValue extends SoftReference<byte[]> {
        final Long key;

        SoftValue(Long key, ReferenceQueue<byte[]> cleared) {
            super(new byte[100], cleared);
            this.key = key;
        }
    }

    /** Healthy: small soft values, whose entries go when the collector clears them. */
    static final class SoftCache extends Service {
        final Map<Long, SoftValue> values = new HashMap<>();
        final ReferenceQueue<byte[]> cleared = new ReferenceQueue<>();

        @Override
        void step(long number) {
            for (long i = 0; i < 500; i++) {
                Long key = number * 500 + i;
                values.put(key, new SoftValue(key, cleared));
            }
            for (Reference<?> gone = cleared.poll(); gone != null; gone = cleared.poll()) {
                values.remove(((SoftValue) gone).key);
            }
        }
    }

    /** Healthy: it gathers 120 MB in a minute, and lets it go. */
    static final class Batch extends Service {
        final List<Panel> batch = new ArrayList<>();

        @Override
        void step(long number) {
            for (int i = 0; i < 20; i++) {
                batch.add(new Panel());
            }
            if (number % 1200 == 1199) {
                batch.clear();
                System.out.println("over");
            }
        }
    }

    /** Healthy: a cache that takes a minute to reach its bound of 120 MB. */
    static final class Bounded extends Service {
        final Lru cache = new Lru(1200);

        @Override
        void step(long number) {
            cache.entries.put(number, new byte[2 * STEP_BYTES]);
            if (number == 1199) {
                System.out.println("over");
            }
        }
    }
}
