/* The tables about the JVM and the agent itself. */
#include "os/account.h"
#include "os/clock.h"
#include "os/workers.h"
#include "publish/keep_schedule.h"
#include "publish/tables.h"

static const char *const STATES[] = {
    [RS_RUNNING] = "running", [RS_STOPPED] = "stopped", [RS_EXITED] = "exited"};

static bool nearly_full(const rs_cursor *at) {
    return rs_heap_nearly_full(at->snapshot);
}

static bool container_nearly_full(const rs_cursor *at) {
    return rs_container_nearly_full(at->snapshot);
}

static const rs_figure JVM[] = {
    {"pid", RS_VALUE(rs_snapshot, jvm.pid), RS_IDENTIFIER, "In the JVM's own namespace."},
    {"start_ticks", RS_VALUE(rs_run, process.start_ticks), RS_IDENTIFIER,
     "From `/proc`. With the pid and the next two, it tells this process from any other.", RS_OR_NULL},
    {"boot_id", RS_VALUE(rs_run, process.boot_id), RS_TEXT, "The kernel's.", RS_OR_NULL},
    {"pid_namespace", RS_VALUE(rs_run, process.pid_namespace), RS_TEXT, "The JVM's.", RS_OR_NULL},
    {"version", RS_VALUE(rs_snapshot, jvm.version), RS_TEXT, "The JDK's.", RS_OR_NULL},
    {"tested", RS_VALUE(rs_snapshot, jvm.tested), RS_BOOLEAN,
     "False above JDK 27. What the agent cannot check on such a JVM turns itself off."},
    {"collector", RS_VALUE(rs_snapshot, jvm.collector_name), RS_TEXT, "Such as `G1` or `ZGC`.", RS_OR_NULL},
    {"max_heap_bytes", RS_VALUE(rs_snapshot, jvm.max_heap_bytes), RS_BYTES, "The heap's limit.", RS_OR_NULL,
     RS_METRIC("heap_max_bytes")},
    {"main", RS_VALUE(rs_run, main), RS_TEXT, "The main class or jar, without arguments.", RS_OR_NULL},
    {"container_nearly_full", RS_COMPUTED(container_nearly_full), RS_BOOLEAN,
     "Whether 80% of the container's memory limit is in use."},
    {"state", RS_VALUE(rs_run, state), RS_TEXT, "It stays `running` in the file of a JVM that was killed.",
     RS_WORDS(STATES)},
    {"heap_nearly_full", RS_COMPUTED(nearly_full), RS_BOOLEAN,
     "Whether the last collection left 80% of the room for long-lived data in use."},
    {"out_of_memory", RS_VALUE(rs_snapshot, out_of_memory.timestamp_ms), RS_BOOLEAN,
     "Whether the agent saw an `OutOfMemoryError`."},
    {0}};

RS_TABLE(jvm, RS_DIGESTED, RS_GROUP(JVM), RS_PARTS, "Which JVM this is.");

static const char *version(const rs_cursor *at) {
    (void)at;
    return RS_VERSION;
}

static int64_t cpu_ns(const rs_cursor *at) {
    (void)at;
    return (int64_t)(rs_thread_cpu_ns() + rs_workers_cpu_ns());
}

static int64_t memory_bytes(const rs_cursor *at) {
    (void)at;
    return (int64_t)rs_account_held();
}

static int64_t peak_memory_bytes(const rs_cursor *at) {
    (void)at;
    return (int64_t)rs_account_peak();
}

static int64_t keep_period_ns(const rs_cursor *at) {
    (void)at;
    return RS_QUIET_KEEP_NS;
}

static void write_options(const rs_cursor *at, const char *key) {
    at->run->write_options(at->json, key, at->run->options);
}

static const rs_figure AGENT[] = {
    {"version", RS_COMPUTED(version), RS_TEXT, "The agent's release."},
    {"cpu_ms", RS_COMPUTED(cpu_ns), RS_DURATION,
     "CPU time of the agent's own threads. Signal handlers and hooks on the JVM's threads are not in it.",
     RS_METRIC("agent_cpu_seconds_total")},
    {"memory_bytes", RS_COMPUTED(memory_bytes), RS_BYTES, "The memory that the agent has taken.",
     RS_METRIC("agent_memory_bytes")},
    {"peak_memory_bytes", RS_COMPUTED(peak_memory_bytes), RS_BYTES, "The most that it has had at a time.",
     RS_METRIC("agent_peak_memory_bytes")},
    {"keep_period_ms", RS_COMPUTED(keep_period_ns), RS_WHOLE_DURATION,
     "The longest time between two writes of `file=`."},
    {"options", RS_WRITTEN(write_options, ".*", NULL), RS_TEXT, "The value of each [option](options.md)."},
    {0}};

RS_TABLE(agent, RS_DIGESTED | RS_FOLLOWS_CLOCK, RS_GROUP(AGENT), RS_PARTS, "The agent itself.");

static const char *const FEATURE_NAMES[] = {
    [RS_FEATURE_REGIONS] = "regions", [RS_FEATURE_SCAN] = "scan",
    [RS_FEATURE_SURVEY] = "survey",   [RS_FEATURE_MEMORY] = "memory",
    [RS_FEATURE_THREADS] = "threads", [RS_FEATURE_SAMPLING] = "sampling",
    [RS_FEATURE_FIELDS] = "fields",   [RS_FEATURE_METHODS] = "methods",
    [RS_FEATURE_PINS] = "pins",       [RS_FEATURE_NATIVES] = "natives",
    [RS_FEATURE_API] = "api",         [RS_FEATURE_PAGES] = "pages",
    [RS_FEATURE_APPLY] = "apply",     [RS_FEATURE_MIRROR] = "mirror",
    [RS_FEATURE_FILE] = "file",       [RS_FEATURE_ALLOCATIONS] = "allocations"};
_Static_assert(RS_COUNT(FEATURE_NAMES) == RS_FEATURE_COUNT, "every feature has a name");

static const char *reason(const rs_cursor *at) {
    return at->snapshot->features.reason[at->index];
}

static bool available(const rs_cursor *at) {
    return !reason(at)[0];
}

static const rs_figure FEATURE[] = {
    {"available", RS_COMPUTED(available), RS_BOOLEAN, "Whether it works in full."},
    {"reason", RS_COMPUTED(reason), RS_TEXT, "If not, why.", RS_OR_NULL},
    {0}};

static void write_features(const rs_cursor *at, const char *key) {
    rs_json_object(at->json, key);
    for (uint32_t i = 0; i < RS_FEATURE_COUNT; i++)
        rs_figure_write_row(at, FEATURE_NAMES[i], FEATURE, NULL, i);
    rs_json_end_object(at->json);
}

RS_TABLE(features, RS_DIGESTED, RS_WRITTEN(write_features, ".*", FEATURE), RS_PARTS,
         "Each feature, by its name.", RS_WORDS(FEATURE_NAMES));
