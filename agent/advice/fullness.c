#include "advice/fullness.h"

#include "advice/timeline.h"

#include <math.h>
#include <string.h>

/* Shares of the maximum heap. A collector that runs beside the application needs more room to do so. */
#define CROWDED 0.85
#define CONCURRENT_CROWDED 0.8
/* Once live data fills a fixed old generation, every collection is a full one. */
#define CROWDED_TENURED 0.95
/* Shares of the time. */
#define BUSY 0.1
#define THRASHING 0.5
#define FEWEST_COLLECTIONS 3
#define SHORTEST_NS UINT64_C(5000000000)

int64_t rs_strong_bytes(const rs_snapshot *snapshot) {
    if (!snapshot->history.point_count)
        return RS_UNKNOWN;
    const rs_point *last = rs_last_point(&snapshot->history);
    return (int64_t)(last->live_bytes - last->soft_bytes);
}

bool rs_is_crowded(const rs_jvm *jvm, double bytes) {
    return bytes >= (jvm->concurrent ? CONCURRENT_CROWDED : CROWDED) * (double)jvm->max_heap_bytes ||
           (jvm->tenured_bytes && bytes >= CROWDED_TENURED * (double)jvm->tenured_bytes);
}

/* A larger heap would not spare the collections that somebody asks for, or that free other memory. */
static bool is_for_room(const char *cause) {
    static const char *const others[] = {"System.gc", "Diagnostic", "Heap Inspection", "Heap Dump", "Jvmti",
                                         "Metadata",  "CodeCache",  "WhiteBox",        "Periodic"};
    for (size_t i = 0; i < RS_COUNT(others); i++) {
        if (strstr(cause, others[i]))
            return false;
    }
    return true;
}

rs_collector_load rs_collector_load_of(const rs_snapshot *snapshot) {
    const rs_collections *collections = &snapshot->collections;
    rs_collector_load load = {0};
    for (uint32_t i = 0; collections->recent_ns && i < collections->group_count; i++) {
        const rs_pause_group *group = &collections->groups[i];
        if (group->kind == RS_COLLECTION_FULL && is_for_room(group->cause)) {
            load.full_count += group->recent_count;
            load.full_share += (double)group->recent_pause_ns / (double)collections->recent_ns;
        }
    }
    load.full_share = fmin(1, load.full_share);
    const rs_lost_time *lost = &collections->lost_in_minute;
    load.stalled_share =
        lost->span_ns ? fmin(1 - load.full_share, (double)lost->stalled_ns / (double)lost->span_ns) : 0;
    /* One long pause says little. */
    double share = load.stalled_share + (load.full_count >= FEWEST_COLLECTIONS ? load.full_share : 0);
    load.busy = share >= BUSY && collections->recent_ns >= SHORTEST_NS;
    load.thrashing = load.busy && share >= THRASHING;
    return load;
}

rs_words rs_fullness_words(const rs_snapshot *snapshot) {
    const rs_history *history = &snapshot->history;
    double max = (double)snapshot->jvm.max_heap_bytes;
    if (max <= 0 || (!history->point_count && snapshot->heap.used_quality == RS_UNAVAILABLE))
        return (rs_words){"no figures of the heap"};
    const rs_point *last = history->point_count ? rs_last_point(history) : NULL;
    double bytes = (double)(last ? last->live_bytes : snapshot->heap.used_bytes);
    bool exact =
        last ? last->marked && snapshot->scan.quality == RS_EXACT : snapshot->heap.used_quality == RS_EXACT;
    rs_words words = {""};
    RS_APPEND(words.text, "%s%s %s, %d%% of %s", exact ? "" : "about ", rs_bytes_words(bytes).text,
              last ? "live" : "used", rs_percent(bytes / max), rs_bytes_words(max).text);
    return words;
}
