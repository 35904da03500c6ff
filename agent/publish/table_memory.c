#include "publish/tables.h"

#include <math.h>

static const char *const TRENDS[] = {
    [RS_TREND_UNKNOWN] = "unknown", [RS_TREND_STEADY] = "steady", [RS_TREND_RISING] = "rising"};

/* Whether a rise is a leak is for the findings to say. */
static const char *trend(const rs_cursor *at) {
    rs_trend_state state = ((const rs_memory_part *)at->row)->trend.state;
    return TRENDS[state < RS_TREND_RISING ? state : RS_TREND_RISING];
}

static const char *part_name(const rs_cursor *at) {
    return rs_part_name(at->index);
}

static const rs_figure PART[] = {
    {"name", RS_COMPUTED(part_name), RS_TEXT, "[Which part](memory.md#the-parts).", RS_WORDS(RS_PART_NAMES)},
    {"resident_bytes", RS_VALUE(rs_memory_part, resident_bytes), RS_BYTES, "Resident memory of one part.",
     RS_OR_NULL, RS_METRIC("memory_part_resident_bytes{part=name}")},
    {"limit_bytes", RS_VALUE(rs_memory_part, limit_bytes), RS_BYTES, "The JVM's limit on that part.",
     RS_OR_NULL, RS_METRIC("memory_part_limit_bytes{part=name}")},
    {"growth_bytes_per_s", RS_VALUE(rs_memory_part, growth_bytes_per_s), RS_BYTES_PER_S,
     "Its rate during its rise, or else over the last minute.", RS_OR_NULL},
    {"trend", RS_COMPUTED(trend), RS_TEXT,
     "By the rule for the heap. Resident memory also rises as pages are first used.", RS_WORDS(TRENDS)},
    {0}};

#define GAUGE(resource, figure) RS_VALUE(rs_memory, resources[RS_RESOURCE_##resource].gauge.figure)

static const rs_figure MEMORY[] = {
    {"timestamp_ms", RS_VALUE(rs_memory, timestamp_ms), RS_TIMESTAMP,
     "When the figures were last renewed, or found not to have moved: at least once a minute."},
    {"resident_bytes", RS_VALUE(rs_memory, resident_bytes), RS_BYTES,
     "Resident memory of the process: the sum of the parts.", RS_METRIC("memory_resident_bytes")},
    {"swapped_bytes", RS_VALUE(rs_memory, swapped_bytes), RS_BYTES, "What is in swap, and so in no part."},
    {"limit_bytes", GAUGE(CONTAINER, limit), RS_BYTES, "The container's memory limit.", RS_OR_NULL,
     RS_METRIC("container_limit_bytes")},
    {"container_used_bytes", GAUGE(CONTAINER, used), RS_BYTES,
     "What all the container's processes use, less the page cache that the kernel can drop.", RS_OR_NULL,
     RS_METRIC("container_used_bytes")},
    {"metaspace_committed_bytes", GAUGE(METASPACE, used), RS_BYTES,
     "Committed metaspace, to which its limit applies.", RS_OR_NULL, RS_METRIC("metaspace_committed_bytes")},
    {"direct_allocated_bytes", GAUGE(DIRECT, used), RS_BYTES,
     "Direct buffers as the JDK and Netty count them, dead ones and untouched pages included.", RS_OR_NULL,
     RS_METRIC("direct_allocated_bytes")},
    {"threads", GAUGE(THREADS, used), RS_NUMBER, "Threads of the process, the JVM's own included.",
     RS_METRIC("process_threads")},
    {"thread_limit", GAUGE(THREADS, limit), RS_NUMBER, "The most threads that it could have.", RS_OR_NULL,
     RS_METRIC("process_thread_limit")},
    {"allocator", RS_VALUE(rs_memory, allocator), RS_TEXT, "`glibc`, `jemalloc` or `tcmalloc`."},
    {"cpu_ms", RS_VALUE(rs_memory, cpu_ns), RS_DURATION,
     "The part of `agent.cpu_ms` that these figures have taken."},
    {"parts", RS_ROWS(rs_memory, parts, part_count, PART), RS_PARTS, "Resident memory by part."},
    {0}};

RS_TABLE(memory, RS_MEMORY_CHANGED | RS_FOLLOWS_CLOCK, RS_OBJECT(rs_snapshot, memory, MEMORY), RS_PARTS,
         "[The process's memory](memory.md), and its limits.", RS_WHEN(rs_snapshot, memory.revision));

static void write_times(const rs_cursor *at, const char *key) {
    const rs_memory *memory = &at->snapshot->memory;
    const rs_series *series = &memory->parts[0].series;
    rs_json_array(at->json, key);
    for (uint32_t i = 0; i < series->count; i++)
        rs_json_known(at->json, NULL, memory->clock_origin_ms + llround(series->seconds[i] * 1000));
    rs_json_end_array(at->json);
}

static void write_parts(const rs_cursor *at, const char *key) {
    rs_json_object(at->json, key);
    for (rs_part part = 0; part <= RS_PART_OTHER; part++) {
        const rs_series *series = &at->snapshot->memory.parts[part].series;
        rs_json_array(at->json, rs_part_name(part));
        for (uint32_t i = 0; i < series->count; i++)
            rs_json_known(at->json, NULL, (int64_t)series->bytes[i]);
        rs_json_end_array(at->json);
    }
    rs_json_end_object(at->json);
}

static const rs_figure HISTORY[] = {{"timestamps_ms", RS_WRITTEN(write_times, "[]", NULL), RS_TIMESTAMP,
                                     "The time of each point, oldest first."},
                                    {"parts", RS_WRITTEN(write_parts, ".*[]", NULL), RS_BYTES,
                                     "By name, each part's resident bytes.", RS_OR_NULL},
                                    {0}};

RS_TABLE(memory_history, RS_MEMORY_CHANGED | RS_FOLLOWS_CLOCK, RS_GROUP(HISTORY), RS_PARTS,
         "Resident memory by part over time, with fewer points the older they are.",
         RS_WHEN(rs_snapshot, memory.revision));
