/* native-growth: memory from malloc, or of no known kind, keeps growing. */
#include "advice/culprits.h"
#include "advice/finders.h"
#include "advice/resources.h"
#include "advice/wording.h"

#include <string.h>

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
        RS_APPEND(finding->action,
                  "A native library maps memory by itself, or brings its own allocator. See which mappings "
                  "grow with "
                  "pmap -x %d, and who makes them with async-profiler's -e mmap.",
                  snapshot->jvm.pid);
        return;
    }
    if (strcmp(allocator, "glibc") == 0)
        RS_APPEND(finding->action,
                  "First see whether glibc only keeps freed memory: if jcmd %d System.trim_native_heap gives "
                  "it back, "
                  "set MALLOC_ARENA_MAX=2 or -XX:TrimNativeHeapInterval=10000. Otherwise close ",
                  snapshot->jvm.pid);
    else
        RS_APPEND(finding->action, "Close ");
    RS_APPEND(finding->action,
              "whatever wraps native memory: streams, codecs, a database's handles. "
              "-XX:NativeMemoryTracking=summary "
              "shows the JVM's own share and Unsafe's, and %s finds the caller in a library.",
              strcmp(allocator, "glibc") == 0 ? "async-profiler's --nativemem"
                                              : "the allocator's heap profiler");
}

void rs_find_native_growth(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_memory *memory = &snapshot->memory;
    const rs_watched *native = &memory->resources[RS_RESOURCE_NATIVE];
    const rs_trend *trend = &native->trend;
    if (trend->state < RS_TREND_RISING || has_other_cause(memory))
        return;
    rs_culprit culprit =
        native->added > 0 ? rs_blame_resource(snapshot, RS_RESOURCE_NATIVE, native->added) : (rs_culprit){0};
    const rs_holder *holder = rs_holder_named(snapshot, culprit.names[0]);
    bool certain =
        holder ? trend->state == RS_TREND_LEAKING : rs_outlasts_warm_up(memory, RS_RESOURCE_NATIVE);
    rs_finding *finding = rs_resource_finding(memory, RS_RESOURCE_NATIVE, "native-growth", certain, findings);
    if (!finding)
        return;
    rs_part part =
        memory->parts[RS_PART_OTHER].growth_bytes_per_s > memory->parts[RS_PART_MALLOC].growth_bytes_per_s
            ? RS_PART_OTHER
            : RS_PART_MALLOC;
    rs_zlib_streams streams = holder ? rs_zlib_streams_of(holder) : (rs_zlib_streams){0};
    bool deflates = streams.deflaters * RS_DEFLATER_BYTES >= streams.inflaters * RS_INFLATER_BYTES;
    const char *class_name = deflates ? "java.util.zip.Deflater" : "java.util.zip.Inflater";
    long long objects = (long long)(deflates ? streams.deflaters : streams.inflaters);

    if (holder) {
        RS_APPEND(finding->summary, "The native memory of the %s objects in %s", strrchr(class_name, '.') + 1,
                  holder->name);
        rs_append_outlook(memory, RS_RESOURCE_NATIVE, finding);
        RS_APPEND(finding->summary, " There are %lld.", objects);
        RS_APPEND(finding->action,
                  "Call end() on each %s, or close() on the stream that made it, and remove it from %s when "
                  "it is done with.",
                  strrchr(class_name, '.') + 1, holder->name);
    } else {
        RS_APPEND(finding->summary,
                  part == RS_PART_MALLOC ? "Native memory from malloc" : "Native memory outside malloc");
        rs_append_outlook(memory, RS_RESOURCE_NATIVE, finding);
        if (certain)
            RS_APPEND(finding->summary, " No objects that the agent counts explain it.");
        write_next_steps(snapshot, part, finding);
    }

    rs_json json = rs_resource_evidence(memory, RS_RESOURCE_NATIVE, finding);
    rs_json_string(&json, "part", rs_part_name(part));
    rs_cite_culprit(snapshot, &culprit, finding, &json);
    rs_json_string(&json, "class", holder ? class_name : NULL);
    rs_json_known(&json, "objects", holder ? objects : RS_UNKNOWN);
    rs_json_end_object(&json);
}
