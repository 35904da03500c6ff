/* native-growth: memory from malloc, or of no known kind, keeps growing. */
#include "advice/blame.h"
#include "advice/culprits.h"
#include "advice/finders.h"
#include "advice/live_step.h"
#include "advice/resources.h"
#include "advice/wording.h"

#include <string.h>

/* Objects with a cleaner explain a rise from this number on, if each would then have at least so much. */
#define FEWEST_OWNERS 32
#define LEAST_OWNED_BYTES 1024.0

/* Threads and classes have their records in malloc, and glibc keeps what dead buffers have given back. */
static bool has_other_cause(const rs_memory *memory) {
    static const struct {
        rs_resource resource;
        double malloc_bytes; /* the most that one of it brings along */
    } causes[] = {{RS_RESOURCE_THREADS, 64 * 1024.0}, {RS_RESOURCE_METASPACE, 2}, {RS_RESOURCE_DIRECT, 0.5}};
    for (size_t i = 0; i < RS_COUNT(causes); i++) {
        if (memory->resources[causes[i].resource].trend.bytes_per_s * causes[i].malloc_bytes >=
            memory->resources[RS_RESOURCE_NATIVE].trend.bytes_per_s)
            return true;
    }
    return false;
}

static void write_next_steps(const rs_snapshot *snapshot, rs_part part, rs_finding *finding) {
    const char *allocator = snapshot->memory.allocator;
    if (part == RS_PART_OTHER) {
        RS_APPEND(
            finding->action,
            "A native library maps memory by itself, or brings its own allocator. See which mappings grow ");
        rs_append_live_step(finding, "in its next run with pmap -x", "with pmap -x %d", snapshot->jvm.pid);
        RS_APPEND(finding->action, ", and who makes them with async-profiler's -e mmap.");
        return;
    }
    if (strcmp(allocator, "glibc") == 0) {
        RS_APPEND(finding->action, "First see whether glibc only keeps freed memory: ");
        rs_append_live_step(finding, "if, in its next run, jcmd's", "if jcmd %d", snapshot->jvm.pid);
        RS_APPEND(finding->action, " System.trim_native_heap gives it back, set MALLOC_ARENA_MAX=2 or "
                                   "-XX:TrimNativeHeapInterval=10000. Otherwise close ");
    } else {
        RS_APPEND(finding->action, "Close ");
    }
    RS_APPEND(finding->action,
              "whatever wraps native memory: streams, codecs, a database's handles. "
              "-XX:NativeMemoryTracking=summary "
              "shows the JVM's own share and Unsafe's, and %s finds the caller in a library.",
              strcmp(allocator, "glibc") == 0 ? "async-profiler's --nativemem"
                                              : "the allocator's heap profiler");
}

static void write_zlib(const rs_snapshot *snapshot, rs_finding *finding, rs_json *json) {
    const rs_memory *memory = &snapshot->memory;
    rs_culprit culprit =
        rs_blame_resource(snapshot, RS_RESOURCE_NATIVE, memory->resources[RS_RESOURCE_NATIVE].added);
    rs_zlib_streams streams = rs_live_zlib_streams(&snapshot->scan);
    bool deflates = streams.deflaters * RS_DEFLATER_BYTES >= streams.inflaters * RS_INFLATER_BYTES;
    const char *class_name = deflates ? "java.util.zip.Deflater" : "java.util.zip.Inflater";
    const char *name = strrchr(class_name, '.') + 1;
    long long objects = (long long)(deflates ? streams.deflaters : streams.inflaters);
    RS_APPEND(finding->summary, "The native memory of %s objects%s%s", name, culprit.name_count ? " in " : "",
              culprit.names[0]);
    rs_words alive = {""};
    RS_APPEND(alive.text, " %lld of them are alive.", objects);
    rs_append_outlook_and(memory, RS_RESOURCE_NATIVE, alive.text, finding);
    RS_APPEND(finding->action,
              "Call end() on each %s when it is done with, or close() on the stream that made it", name);
    RS_APPEND(finding->action, "%s%s.", culprit.name_count ? ", and remove it from " : "", culprit.names[0]);
    rs_cite_culprit(snapshot, &culprit, finding, json);
    rs_json_string(json, "class", class_name);
    rs_json_known(json, "objects", objects);
}

/* A cleaner does not say whose it is. The likely owner has no fewer objects than have come, and no more than
 * there are cleaners; and a shorter name than the action that it registers. NULL if there is none. */
static const rs_class_total *owner_of_cleaners(const rs_snapshot *snapshot) {
    const rs_watched *native = &snapshot->memory.resources[RS_RESOURCE_NATIVE];
    const rs_scan *scan = &snapshot->scan;
    if (native->cleaners_added < FEWEST_OWNERS || native->added < native->cleaners_added * LEAST_OWNED_BYTES)
        return NULL;
    double cleaners = rs_live_cleaners(scan);
    const rs_class_total *owner = NULL;
    for (const rs_class_total *it = scan->classes; it < scan->classes + scan->class_count; it++) {
        if ((double)it->objects >= native->cleaners_added && (double)it->objects <= cleaners &&
            it->name[0] != '[' && !rs_belongs_to_jdk(it->name) &&
            (!owner || strlen(it->name) < strlen(owner->name)))
            owner = it;
    }
    return owner;
}

static void write_owners(const rs_snapshot *snapshot, const rs_class_total *owner, rs_finding *finding,
                         rs_json *json) {
    const rs_holders *holders = &snapshot->scan.holders;
    rs_amounts amounts = {0};
    for (uint32_t i = 0; i < holders->count; i++) {
        for (uint32_t k = 0; k < holders->list[i].class_count; k++)
            amounts[i] += strcmp(holders->list[i].classes[k].name, owner->name) == 0
                              ? (double)holders->list[i].classes[k].objects
                              : 0;
    }
    rs_culprit culprit = rs_blame_amounts(snapshot, amounts, (double)owner->objects);
    RS_APPEND(finding->summary, "Native memory, most likely that of the %s objects%s%s,", owner->name,
              culprit.name_count ? " in " : "", culprit.names[0]);
    rs_words alive = {""};
    RS_APPEND(alive.text, " %llu of them are alive, and objects with a cleaner or a finalizer multiply.",
              (unsigned long long)owner->objects);
    rs_append_outlook_and(&snapshot->memory, RS_RESOURCE_NATIVE, alive.text, finding);
    RS_APPEND(finding->action, "Close each %s when it is done with%s%s.", owner->name,
              culprit.name_count ? ", and remove it from " : "", culprit.names[0]);
    rs_cite_culprit(snapshot, &culprit, finding, json);
    rs_json_string(json, "class", owner->name);
    rs_json_uint(json, "objects", owner->objects);
}

static void write_unexplained(const rs_snapshot *snapshot, rs_part part, rs_finding *finding, rs_json *json) {
    RS_APPEND(finding->summary, "Native memory %s malloc", part == RS_PART_MALLOC ? "from" : "outside");
    bool lasting = snapshot->memory.resources[RS_RESOURCE_NATIVE].trend.state == RS_TREND_LEAKING;
    rs_append_outlook_and(&snapshot->memory, RS_RESOURCE_NATIVE,
                          lasting ? " No objects that the agent counts explain it." : "", finding);
    write_next_steps(snapshot, part, finding);
    if (finding->doubt)
        RS_APPEND(finding->action, " The compilers' warm-up looks the same, but ends within a few minutes.");
    rs_json_null(json, "holder");
}

void rs_find_native_growth(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_memory *memory = &snapshot->memory;
    const rs_watched *native = &memory->resources[RS_RESOURCE_NATIVE];
    if (native->trend.state < RS_TREND_RISING || has_other_cause(memory))
        return;
    bool by_zlib = native->fate == RS_FATE_KEPT;
    bool certain =
        by_zlib ? native->trend.state == RS_TREND_LEAKING : rs_outlasts_warm_up(memory, RS_RESOURCE_NATIVE);
    rs_finding *finding = rs_resource_finding(memory, RS_RESOURCE_NATIVE, "native-growth", certain, findings);
    if (!finding)
        return;
    bool outside =
        memory->parts[RS_PART_OTHER].growth_bytes_per_s > memory->parts[RS_PART_MALLOC].growth_bytes_per_s;
    rs_part part = outside ? RS_PART_OTHER : RS_PART_MALLOC;
    rs_json json = rs_resource_evidence(memory, RS_RESOURCE_NATIVE, finding);
    rs_json_string(&json, "part", rs_part_name(part));
    const rs_class_total *owner = by_zlib ? NULL : owner_of_cleaners(snapshot);
    if (by_zlib)
        write_zlib(snapshot, finding, &json);
    else if (owner)
        write_owners(snapshot, owner, finding, &json);
    else
        write_unexplained(snapshot, part, finding, &json);
    rs_json_end_object(&json);
}
