package regionscope.api;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicInteger;

/** What one thread has chosen. It is kept without the agent too, so that one that comes later can be told. */
final class Choice extends WeakReference<Thread> {
    // The agent's RS_CHOICE values.
    static final byte BY_NAME = 1;
    static final byte SELECTED = 2;
    static final byte DESELECTED = 3;

    private static final Class<?> VIRTUAL_THREAD = virtualThreadClass();
    private static final ReferenceQueue<Thread> ENDED = new ReferenceQueue<>();
    private static final ConcurrentMap<Choice, Choice> ALL = new ConcurrentHashMap<>();
    /** Weak, or a pool's threads would keep this class's loader alive. */
    private static final ThreadLocal<WeakReference<Choice>> OWN = new ThreadLocal<>();

    private final int hash;
    private final boolean virtual;
    private final AtomicInteger value = new AtomicInteger(BY_NAME);
    private volatile ByteBuffer cell;

    private Choice(Thread thread) {
        super(thread, ENDED);
        hash = System.identityHashCode(thread);
        virtual = isVirtual(thread);
    }

    /** Null for a virtual thread without the agent: there may be millions, and they should cost nothing. */
    static Choice current() {
        Thread thread = Thread.currentThread();
        if (isVirtual(thread) && !Bridge.isLinked()) {
            return null;
        }
        WeakReference<Choice> own = OWN.get();
        Choice choice = own == null ? null : own.get();
        return choice != null ? choice : register(thread);
    }

    static void connectAll() {
        for (Choice choice : ALL.keySet()) {
            choice.connect();
        }
    }

    static void addSelectedVirtualThreads(List<Thread> threads) {
        for (Choice choice : ALL.keySet()) {
            Thread thread = choice.get();
            if (choice.virtual && choice.value() == SELECTED && thread != null && thread.isAlive()) {
                threads.add(thread);
            }
        }
    }

    byte value() {
        return (byte) value.get();
    }

    /**
     * Keeps one value, gives the agent another, and returns what the agent had. The two differ only inside a
     * selection that a copy of these classes in another class loader has opened.
     */
    byte set(byte own, byte shown) {
        byte before = value();
        ByteBuffer target = cell;
        if (target != null) {
            byte seen = target.get(0);
            before = seen == 0 ? before : seen;
            target.put(0, shown);
        } else if (virtual) {
            before = Bridge.chooseVirtual(shown);
        }
        // An ordered store, so that the compiler neither drops the plain one above nor moves it past the work.
        value.lazySet(own);
        if (target != cell) {
            show();
        }
        return before;
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public boolean equals(Object other) {
        Thread thread = get();
        return this == other || thread != null && other instanceof Choice && ((Choice) other).get() == thread;
    }

    /** Some pools clear thread-local variables between tasks, so the thread may have a choice already. */
    private static Choice register(Thread thread) {
        for (Reference<?> ended = ENDED.poll(); ended != null; ended = ENDED.poll()) {
            ALL.remove(ended);
        }
        Choice fresh = new Choice(thread);
        Choice choice = ALL.putIfAbsent(fresh, fresh);
        if (choice == null) {
            choice = fresh;
            if (Bridge.isLinked()) {
                choice.connect();
            }
        }
        OWN.set(new WeakReference<>(choice));
        return choice;
    }

    private void connect() {
        Thread thread = get();
        ByteBuffer found = virtual || thread == null ? null : Bridge.cellOf(thread);
        if (found == null) {
            return;
        }
        cell = found;
        if (value() != BY_NAME) {
            show();
        }
    }

    /** The agent's thread and the owner may both be here. Whoever stores last has seen the latest value. */
    private void show() {
        int shown;
        do {
            shown = value.get();
            cell.put(0, (byte) shown);
        } while (!value.compareAndSet(shown, shown));
    }

    private static boolean isVirtual(Thread thread) {
        return thread.getClass() == VIRTUAL_THREAD;
    }

    private static Class<?> virtualThreadClass() {
        try {
            return Class.forName("java.lang.VirtualThread", false, null);
        } catch (ClassNotFoundException | SecurityException olderJdk) {
            return null;
        }
    }
}
