import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Random;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

/**
 * Usage: {@code Wasteful ROWS}. Each field of its rows wastes memory in one way, or in none. It answers the commands
 * "cure FIELD", "gc", "churn" (makes garbage from now on) and "scatter" (puts strings far from their arrays).
 */
public final class Wasteful {
    static final class Row {
        Object few;
        Object half;
        Object wide;
        Object sharingArrays;
        Object listed;
        Object files;
        Object emptyMap;
        Object emptyIterated;
        Object emptyCleared;
        Object emptyList;
        Object emptyWrapped;
        Object emptyOthers;
        Object spareList;
        Object spareMap;
        Object spareOthers;
        Object spareDeque;
        Object spareBuilder;
        Object unique;
        Object uniqueSharingArrays;
        Object interned;
        Object fitting;
        Object subclass;
    }

    /** It may have a use that its entries do not show. */
    static final class Tags extends ArrayList<String> {
        private static final long serialVersionUID = 1;
    }

    private static final Map<String, UnaryOperator<Object>> CURES = new HashMap<>();
    private static final Map<Object, Object> POOL = new HashMap<>();
    private static Row[] rows;
    private static volatile Object scratch;

    private Wasteful() {
    }

    public static void main(String[] args) throws Exception {
        rows = new Row[Integer.parseInt(args[0])];
        Arrays.setAll(rows, i -> new Row());
        strings();
        emptyCollections();
        spareCapacity();
        nothing();
        cure("unique");
        System.out.println("ready");
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            if (line.startsWith("cure ")) {
                cure(line.substring("cure ".length()));
            } else if (line.equals("scatter")) {
                scatter();
            } else if (line.equals("churn")) {
                churn();
            } else {
                System.gc();
            }
            System.out.println("= 0");
        }
    }

    private static void strings() throws ReflectiveOperationException {
        String[] originals = {copy(String.format("%80d", 1)), copy(String.format("%80d", 2))};
        fill("few", i -> "one of two hundred words: " + i % 200, Wasteful::intern);
        fill("half", i -> "each of these comes twice: " + i / 2, Wasteful::intern);
        fill("wide", i -> "\u6771\u4eac\u90fd\u5343\u4ee3\u7530\u533a " + i % 50, Wasteful::intern);
        fill("sharingArrays", i -> new String(originals[i % 2]), Wasteful::intern);
        fill("listed", i -> Arrays.asList("tag " + i % 7, "label " + i % 1000), old -> {
            Wasteful.<List<Object>>as(old).replaceAll(Wasteful::intern);
            return old;
        });
        fill("files", i -> new File("/var/lib/shop/part-" + i % 10), old -> new File((String) intern(old.toString())));
    }

    private static void emptyCollections() throws ReflectiveOperationException {
        fill("emptyMap", i -> i % 2 == 0 ? new HashMap<>() : new LinkedHashMap<>(), old -> null);
        fill("emptyIterated", i -> {
            Map<Object, Object> map = i % 2 == 0 ? new HashMap<>() : new ConcurrentHashMap<>();
            scratch = map.entrySet().size() + map.keySet().size() + map.values().size();
            return map;
        }, old -> null);
        fill("emptyCleared", i -> {
            Collection<Object> items = with(i % 2 == 0 ? new HashSet<>() : new ArrayList<>(), 1 + i % 20);
            items.clear();
            return items;
        }, old -> null);
        fill("emptyList", i -> with(new ArrayList<>(), i % 4 == 0 ? 10 : 0),
                old -> ((List<?>) old).isEmpty() ? Collections.emptyList() : old);
        fill("emptyWrapped", i -> i % 2 == 0 ? Collections.unmodifiableSet(new HashSet<>())
                : Collections.synchronizedMap(new HashMap<>()), old -> null);
        fill("emptyOthers", i -> Arrays.asList(new LinkedList<>(), new TreeSet<>(), new Vector<>(), new Hashtable<>(),
                new ArrayDeque<>(), new IdentityHashMap<>(), new PriorityQueue<>(), new Properties()).get(i % 8),
                old -> null);
    }

    private static void spareCapacity() throws ReflectiveOperationException {
        fill("spareList", i -> with(new ArrayList<>(), 1 + i % 12), old -> {
            ((ArrayList<?>) old).trimToSize();
            return old;
        });
        fill("spareMap", i -> with(new HashMap<>(), 1 + i % 4),
                old -> with(new HashMap<>((int) Math.ceil(sizeOf(old) / 0.75)), sizeOf(old)));
        fill("spareOthers", i -> with(i % 3 == 0 ? new ConcurrentHashMap<>(40)
                : i % 3 == 1 ? new Hashtable<>(40) : new IdentityHashMap<>(), 1 + i % 4), old -> {
                    int size = sizeOf(old);
                    return with(old instanceof Hashtable ? new Hashtable<>(size * 4 / 3 + 1)
                            : old instanceof IdentityHashMap ? new IdentityHashMap<>(size)
                            : new ConcurrentHashMap<>(size, 0.75f, 1), size);
                });
        fill("spareDeque", i -> {
            ArrayDeque<Object> deque = with(new ArrayDeque<>(30), i % 3);
            deque.addFirst(0);
            return deque;
        }, old -> new ArrayDeque<>((Collection<?>) old));
        fill("spareBuilder", i -> i % 2 == 0 ? new StringBuilder(100).append("narrow ").append(i)
                : new StringBuffer(60).append("\u6771\u4eac ").append(i), old -> {
                    if (old instanceof StringBuffer) {
                        ((StringBuffer) old).trimToSize();
                    } else {
                        ((StringBuilder) old).trimToSize();
                    }
                    return old;
                });
    }

    private static void nothing() throws ReflectiveOperationException {
        fill("unique", i -> "the only one with the number " + i, Wasteful::intern);
        fill("uniqueSharingArrays", i -> new String((String) rows[i].unique), Wasteful::intern);
        fill("interned", i -> ("shared " + i % 100).intern(), Wasteful::intern);
        fill("fitting", i -> with(new ArrayList<>(4), 4), old -> old);
        fill("subclass", i -> new Tags(), old -> old);
    }

    private static void fill(String name, IntFunction<Object> maker, UnaryOperator<Object> cure)
            throws ReflectiveOperationException {
        Field field = Row.class.getDeclaredField(name);
        for (int i = 0; i < rows.length; i++) {
            field.set(rows[i], maker.apply(i));
        }
        CURES.put(name, cure);
    }

    private static void cure(String name) throws ReflectiveOperationException {
        Field field = Row.class.getDeclaredField(name);
        for (Row row : rows) {
            field.set(row, CURES.get(name).apply(field.get(row)));
        }
        POOL.clear();
    }

    /** Gives a field's strings new objects, in random order, and leaves their arrays where they are. */
    private static void scatter() {
        List<Row> shuffled = new ArrayList<>(Arrays.asList(rows));
        Collections.shuffle(shuffled, new Random(1));
        for (Row row : shuffled) {
            row.few = new String((String) row.few);
            row.half = new String((String) row.half);
        }
    }

    /** Keeps replacing strings with equal ones, so that every collection has some of the waste to move. */
    private static void churn() {
        Thread thread = new Thread(() -> {
            for (int i = 0;; i = (i + 1) % rows.length) {
                rows[i].few = copy((String) rows[i].few);
                rows[i].unique = new String((String) rows[i].unique);
                scratch = new byte[2000];
                if (i % 100 == 0) {
                    LockSupport.parkNanos(500_000);
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    private static String copy(String text) {
        return new String(text.toCharArray());
    }

    private static Object intern(Object text) {
        return POOL.computeIfAbsent(text, first -> first);
    }

    @SuppressWarnings("unchecked")
    private static <T> T as(Object value) {
        return (T) value;
    }

    private static int sizeOf(Object map) {
        return ((Map<?, ?>) map).size();
    }

    private static <T extends Collection<Object>> T with(T items, int count) {
        for (int i = 0; i < count; i++) {
            items.add(i);
        }
        return items;
    }

    private static Map<Object, Object> with(Map<Object, Object> map, int count) {
        for (int i = 0; i < count; i++) {
            map.put(i, i);
        }
        return map;
    }
}
