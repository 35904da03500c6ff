#include "publish/tables.h"

static const char *const FLAGS[] = {"unused", "collection-set", "humongous", "recently-allocated", "pinned"};
static const char *const PHASES[] = {"marking", "evacuating", "updating-references", "pause"};

static void write_bits(rs_json *json, const char *key, uint32_t bits, const char *const *names,
                       size_t count) {
    rs_json_array(json, key);
    for (size_t i = 0; i < count; i++) {
        if (bits >> i & 1)
            rs_json_string(json, NULL, names[i]);
    }
    rs_json_end_array(json);
}

static void write_flags(const rs_cursor *at, const char *key) {
    const rs_heap *heap = &at->snapshot->heap;
    uint32_t pinned = heap->count && at->snapshot->pins.followed ? RS_FLAG_PINNED : 0;
    write_bits(at->json, key, heap->known_flags | pinned, FLAGS, RS_COUNT(FLAGS));
}

static void write_phases(const rs_cursor *at, const char *key) {
    write_bits(at->json, key, at->snapshot->heap.known_status, PHASES, RS_COUNT(PHASES));
}

static rs_pause_group all_pauses(const rs_collections *collections) {
    rs_pause_group sum = {0};
    for (uint32_t i = 0; i < collections->group_count; i++) {
        sum.count += collections->groups[i].count;
        sum.pause_ns += collections->groups[i].pause_ns;
    }
    return sum;
}

static int64_t pauses(const rs_cursor *at) {
    return (int64_t)all_pauses(&at->snapshot->collections).count;
}

static int64_t pause_ns(const rs_cursor *at) {
    return (int64_t)all_pauses(&at->snapshot->collections).pause_ns;
}

static const char *pauses_since(const rs_cursor *at) {
    return at->snapshot->collections.since_jvm_start ? "jvm-start" : "agent-start";
}

static int64_t quality_of(const rs_collections *collections, int64_t figure) {
    return collections->known && figure != RS_UNKNOWN ? collections->quality : RS_UNAVAILABLE;
}

static int64_t used_after_quality(const rs_cursor *at) {
    return quality_of(&at->snapshot->collections, at->snapshot->collections.used_after_bytes);
}

static int64_t allocation_quality(const rs_cursor *at) {
    return quality_of(&at->snapshot->collections, at->snapshot->collections.allocation_bytes_per_s);
}

/* Live bytes are never shown above the bytes in use. */
static int64_t at_most_in_use(const rs_snapshot *snapshot, uint64_t bytes) {
    uint64_t most = snapshot->scan.most_live_bytes;
    most = snapshot->heap.used_bytes < most ? snapshot->heap.used_bytes : most;
    return (int64_t)(bytes < most ? bytes : most);
}

static int64_t live_bytes(const rs_cursor *at) {
    return at_most_in_use(at->snapshot, at->snapshot->scan.live_bytes);
}

static int64_t live_quality(const rs_cursor *at) {
    const rs_scan *scan = &at->snapshot->scan;
    return (uint64_t)live_bytes(at) < scan->live_bytes ? RS_ESTIMATED : scan->quality;
}

static int64_t soft_bytes(const rs_cursor *at) {
    return at_most_in_use(at->snapshot, at->snapshot->scan.soft_bytes);
}

static int64_t doubtful_bytes(const rs_cursor *at) {
    return at_most_in_use(at->snapshot, at->snapshot->scan.doubtful_bytes);
}

#define WITH_REGIONS RS_WHEN(rs_snapshot, heap.count)
#define ONCE_MARKED RS_WHEN(rs_snapshot, scan.number)
#define WITH_COLLECTIONS RS_WHEN(rs_snapshot, collections.known)

static const rs_figure HEAP[] = {
    {"region_bytes", RS_VALUE(rs_snapshot, heap.region_bytes), RS_BYTES, "Size of a region.", WITH_REGIONS,
     RS_METRIC("region_size_bytes")},
    {"joined", RS_VALUE(rs_snapshot, heap.joined), RS_NUMBER, "The collector's own regions in each.",
     WITH_REGIONS},
    {"used_bytes", RS_VALUE(rs_snapshot, heap.used_bytes), RS_BYTES, "Used heap, garbage included.",
     WITH_REGIONS, RS_METRIC("heap_used_bytes")},
    {"used_quality", RS_VALUE(rs_snapshot, heap.used_quality), RS_QUALITY, "Of `used_bytes`."},
    {"committed_bytes", RS_VALUE(rs_snapshot, heap.committed_bytes), RS_BYTES, "Committed heap.", RS_OR_NULL,
     RS_METRIC("heap_committed_bytes")},
    {"live_bytes", RS_COMPUTED(live_bytes), RS_BYTES,
     "Live heap at the last survey or scan, or the least that has been in use since.", ONCE_MARKED,
     RS_METRIC("heap_live_bytes")},
    {"live_quality", RS_COMPUTED(live_quality), RS_QUALITY, "Of `live_bytes`."},
    {"soft_bytes", RS_COMPUTED(soft_bytes), RS_BYTES, "Live bytes that only soft references keep.",
     ONCE_MARKED, RS_METRIC("heap_soft_bytes")},
    {"doubtful_bytes", RS_COMPUTED(doubtful_bytes), RS_BYTES, "Live bytes that only guessed roots keep.",
     ONCE_MARKED, RS_METRIC("heap_doubtful_bytes")},
    {"humongous_waste_bytes", RS_VALUE(rs_snapshot, heap.humongous_waste_bytes), RS_BYTES,
     "Unusable bytes behind humongous objects.", RS_OR_NULL, RS_METRIC("humongous_waste_bytes")},
    {"pauses", RS_COMPUTED(pauses), RS_NUMBER,
     "Collector pauses. One in which the JVM decided against collecting is not counted.", WITH_COLLECTIONS,
     RS_METRIC("gc_pauses_total")},
    {"pause_ms", RS_COMPUTED(pause_ns), RS_DURATION, "Length of those pauses.", WITH_COLLECTIONS,
     RS_METRIC("gc_pause_seconds_total")},
    {"pauses_since", RS_COMPUTED(pauses_since), RS_TEXT,
     "`jvm-start`, or `agent-start` if the agent was attached or a collection came before it.",
     WITH_COLLECTIONS},
    {"used_after_collection_bytes", RS_VALUE(rs_snapshot, collections.used_after_bytes), RS_BYTES,
     "Used heap when the last young or full collection, or the last cycle of Shenandoah or ZGC, had ended. "
     "It includes the garbage that this collection left.",
     WITH_COLLECTIONS, RS_METRIC("heap_used_after_collection_bytes")},
    {"used_after_collection_quality", RS_COMPUTED(used_after_quality), RS_QUALITY,
     "It is `estimated` on Shenandoah and ZGC, and on Parallel with `-XX:+UseNUMA`."},
    {"allocation_bytes_per_s", RS_VALUE(rs_snapshot, collections.allocation_bytes_per_s), RS_BYTES_PER_S,
     "Rate of allocation over the last minute. Memory counts when the collector hands it to a thread.",
     WITH_COLLECTIONS, RS_METRIC("allocation_bytes_per_second")},
    {"allocation_quality", RS_COMPUTED(allocation_quality), RS_QUALITY,
     "As `used_after_collection_quality`."},
    {"known_flags", RS_WRITTEN(write_flags, "[]", NULL), RS_TEXT, "The flags of regions that this JVM shows.",
     RS_WORDS(FLAGS)},
    {"known_status", RS_WRITTEN(write_phases, "[]", NULL), RS_TEXT, "The collector's phases that it shows.",
     RS_WORDS(PHASES)},
    {0}};

RS_TABLE(heap, RS_REFRESHED | RS_FOLLOWS_CLOCK, RS_GROUP(HEAP), RS_PARTS, "The heap as a whole.");
