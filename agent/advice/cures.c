#include "advice/cures.h"

#include <string.h>

#define THREAD_LOCALS "java.lang.Thread.threadLocals"
#define METERS                                                                                              \
    "Each new name or tag makes a meter that %s keeps. Keep ids, paths and other open-ended values out of " \
    "them, or call remove() on the registry when a meter is done with."
#define CACHE(builder)                                                                                  \
    "Build %s with " builder ".maximumSize() or expireAfterWrite(). If it should have few keys, check " \
    "their equals() and hashCode()."
#define PROVIDERS                                                                                          \
    "Create each security Provider once and reuse it, and call Security.removeProvider() for one that is " \
    "done with."

/* The first that fits is taken. */
static const rs_cure cures[] = {
    {"thread-local", THREAD_LOCALS, NULL, "A ThreadLocal's data",
     "Call remove() on %s in a finally block when each task ends: a pool's threads live on, and keep their "
     "values."},
    {"cancelled-tasks", NULL, "java.util.concurrent.ScheduledThreadPoolExecutor$ScheduledFutureTask", NULL,
     "Cancel the tasks in %s that are no longer needed, and call setRemoveOnCancelPolicy(true) on the "
     "executor: otherwise a cancelled task stays until its time."},
    {"timer", "java.util.Timer", NULL, NULL,
     "Cancel the tasks in %s that are no longer needed, and then call purge() on the Timer: otherwise a "
     "cancelled task stays until its time."},
    {"executor-queue", "java.util.concurrent.ThreadPoolExecutor.workQueue", NULL, NULL,
     "Tasks come to %s faster than they are run. Make it a ThreadPoolExecutor with an ArrayBlockingQueue and "
     "CallerRunsPolicy: the queue of Executors.newFixedThreadPool() has no bound."},
    {"delete-on-exit", "java.io.DeleteOnExitHook.files", NULL, "The list of files given to deleteOnExit()",
     "Replace File.deleteOnExit() with Files.delete() when each file is done with: every name stays until "
     "the "
     "JVM exits."},
    {"shutdown-hooks", "java.lang.ApplicationShutdownHooks.hooks", NULL, "The list of shutdown hooks",
     "Call Runtime.removeShutdownHook() when what a hook would close has been closed, or add one hook for "
     "all."},
    {"providers", "javax.crypto.JceSecurity.", NULL, "The list of security providers", PROVIDERS},
    {"providers", "sun.security.jca.Provider", NULL, "The list of security providers", PROVIDERS},
    {"drivers", "java.sql.DriverManager.registeredDrivers", NULL, "The list of JDBC drivers",
     "Register each driver once, and call DriverManager.deregisterDriver() for one that is done with."},
    {"mbeans", "com.sun.jmx.mbeanserver.", NULL, "The MBean server",
     "Call MBeanServer.unregisterMBean() when the object behind an MBean is closed."},
    {"object-stream", "java.io.ObjectOutputStream", NULL, NULL,
     "Call reset() on the ObjectOutputStream in %s after each message: it keeps all that was written to it, "
     "and so does its reader."},
    {"meters", "com.codahale.metrics.MetricRegistry", NULL, NULL, METERS},
    {"meters", "io.micrometer.core.instrument.MeterRegistry", NULL, NULL, METERS},
    {"guava-cache", "com.google.common.cache.", NULL, NULL, CACHE("CacheBuilder")},
    {"caffeine-cache", "com.github.benmanes.caffeine.cache.", NULL, NULL, CACHE("Caffeine")},
    {"sessions", "org.apache.catalina.session.ManagerBase.sessions", NULL, NULL,
     "HTTP sessions pile up. Call getSession(false) where a request needs none, shorten <session-timeout> or "
     "setMaxInactiveInterval(), and invalidate() them at logout."},
    {"unread-queue", "org.apache.activemq.broker.region.Queue.", NULL, NULL,
     "A queue's messages are not consumed. Give it a consumer, send with setTimeToLive(), or set a "
     "memoryLimit "
     "in its policyEntry."},
    {"znodes", "org.apache.zookeeper.server.NodeHashMapImpl.nodes", NULL, NULL,
     "Every znode stays in memory. Have the clients delete() theirs, or create them as EPHEMERAL or with a "
     "TTL."},
    {"memoize", "clojure.core$memoize$", NULL, NULL,
     "A function made by memoize keeps every result. Do without it where the arguments do not repeat, or use "
     "clojure.core.memoize/lru."},
    {"weak-keys", NULL, "java.util.WeakHashMap$Entry", NULL,
     "An entry of a WeakHashMap stays while anything refers to its key, and its own value counts. Take that "
     "reference out of the values in %s, or make it a WeakReference."},
    {"future-stages", NULL, "java.util.concurrent.CompletableFuture$", NULL,
     "Each stage that waits for a CompletableFuture stays until that completes, and the one in %s never "
     "does. "
     "Give each piece of work a future of its own. In a loop, start the next round with thenRun(), and do "
     "not "
     "return it from thenCompose()."},
};

static bool starts_with(const char *name, const char *start) {
    return strncmp(name, start, strlen(start)) == 0;
}

static bool has_field(const rs_cure *cure, const char *name) {
    return cure->field && starts_with(name, cure->field);
}

static bool fits(const rs_cure *cure, const rs_holder *holder) {
    if (has_field(cure, holder->pool[0] ? THREAD_LOCALS : holder->name) ||
        has_field(cure, holder->value_class))
        return true;
    for (uint32_t i = 0; cure->class_name && i < holder->class_count; i++) {
        if (starts_with(holder->classes[i].name, cure->class_name))
            return true;
    }
    return false;
}

const rs_cure *rs_cure_for(const rs_holder *holder) {
    for (size_t i = 0; i < RS_COUNT(cures); i++) {
        if (fits(&cures[i], holder))
            return &cures[i];
    }
    return NULL;
}

const rs_cure *rs_cure_for_field(const char *name) {
    for (size_t i = 0; i < RS_COUNT(cures); i++) {
        if (has_field(&cures[i], name))
            return &cures[i];
    }
    return NULL;
}
