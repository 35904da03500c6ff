package cases;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;

/** More leaks in an application's own structures, which the rules were tried on. */
final class Variants {
    private Variants() {
    }

    static final class Symbols {
        final Map<String, String> interned = new ConcurrentHashMap<>();
    }

    static final class Parser {
        final Symbols symbols = new Symbols();
    }

    /** Small strings, three fields deep. */
    static final class Interning extends Service {
        static final Parser PARSER = new Parser();

        @Override
        void step(long number) {
            for (int i = 0; i < 450; i++) {
                String word = "request-" + (cured ? 0 : number) + "-" + i;
                PARSER.symbols.interned.putIfAbsent(word, word);
            }
        }
    }

    /** One array, which doubles. */
    static final class Transcript extends Service {
        final StringBuilder text = new StringBuilder();

        @Override
        void step(long number) {
            text.setLength(cured ? 0 : text.length());
            text.append("x".repeat(STEP_BYTES));
        }
    }

    /** A consumer's thread has the queue too, and is too slow. */
    static final class SlowConsumer extends Service {
        final BlockingQueue<byte[]> events = new LinkedBlockingQueue<>(cured ? 100 : Integer.MAX_VALUE);

        SlowConsumer() {
            BlockingQueue<byte[]> queue = events;
            daemon(() -> {
                for (;; sleep(25)) {
                    scratch = queue.poll();
                }
            }, "consumer").start();
        }

        @Override
        void step(long number) {
            for (int i = 0; i < 12; i++) {
                events.offer(new byte[STEP_BYTES / 10]);
            }
        }
    }

    static final class Dialog {
        final List<byte[]> images = new ArrayList<>(List.of(new byte[Service.STEP_BYTES]));
        final Runnable onChange = images::clear;
    }

    /** Each listener keeps a list of its dialog's. */
    static final class Dialogs extends Service {
        final List<Runnable> observers = new CopyOnWriteArrayList<>();

        @Override
        void step(long number) {
            Dialog dialog = new Dialog();
            observers.add(() -> dialog.onChange.run());
            if (cured) {
                observers.clear();
            }
        }
    }

    /** Maps within a map, for a fixed number of tenants, beside a table that is built anew every five seconds. */
    static final class Tenants extends Service {
        final Map<Integer, Map<Long, byte[]>> tokens = new HashMap<>();
        List<byte[]> rates;

        @Override
        void step(long number) {
            if (number % 100 == 0) {
                List<byte[]> fresh = new ArrayList<>();
                while (fresh.size() < 2000 + number % 300 * 5) {
                    fresh.add(new byte[5000]);
                }
                rates = fresh;
            }
            for (int tenant = 0; tenant < 25; tenant++) {
                tokens.computeIfAbsent(tenant, key -> new HashMap<>()).put(cured ? 0 : number, new byte[2000]);
            }
        }
    }

    static final class Edit {
        final byte[] before = new byte[1000];
        Edit previous;
        Edit next;
    }

    /** A list that is linked both ways, and held at both ends. */
    static final class Undo extends Service {
        Edit oldest = new Edit();
        Edit latest = oldest;

        @Override
        void step(long number) {
            if (cured) {
                oldest = latest;
                oldest.previous = null;
            }
            for (int i = 0; i < 50; i++) {
                latest.next = new Edit();
                latest.next.previous = latest;
                latest = latest.next;
            }
        }
    }

    static final class Branch {
        final byte[] value = new byte[450];
        Branch left;
        Branch right;
    }

    static final class Tree extends Service {
        private final Random random = new Random(1);
        Branch root = new Branch();

        @Override
        void step(long number) {
            root = cured ? new Branch() : root;
            for (int i = 0; i < 100; i++) {
                Branch at = root;
                while (at.left != null && at.right != null) {
                    at = random.nextBoolean() ? at.left : at.right;
                }
                if (at.left == null) {
                    at.left = new Branch();
                } else {
                    at.right = new Branch();
                }
            }
        }
    }

    /** Two leaks at once. Either is a right answer, and the field that has both is not. */
    static final class Twins extends Service {
        static final Books BOOKS = new Books();

        @Override
        void step(long number) {
            BOOKS.sales.put(cured ? 0 : number, new byte[STEP_BYTES * 3 / 5]);
            BOOKS.refunds.put(cured ? 0 : number, new long[STEP_BYTES / 20]);
        }
    }

    static final class Books {
        final Map<Long, byte[]> sales = new HashMap<>();
        final Map<Long, long[]> refunds = new HashMap<>();
    }
}
