/* heap-pressure: live data leaves the collector too little room, or full collections take much of the time.
 */
#include "advice/culprits.h"
#include "advice/finders.h"
#include "advice/wording.h"
#include "text/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Shares of the maximum heap. A collector that runs beside the application needs more room to do so. */
#define CROWDED 0.85
#define CONCURRENT_CROWDED 0.8
#define NEARLY_FULL 0.92
/* Once live data fills a fixed old generation, every collection is a full one. */
#define CROWDED_TENURED 0.95
/* Shares of the time. */
#define BUSY 0.1
#define THRASHING 0.5
#define FEWEST_COLLECTIONS 3
#define SHORTEST_NS UINT64_C(5000000000)
/* The advised heap leaves half of the room for long-lived data free. */
#define HEADROOM 2.0
#define LEAST_STEP 1.5
/* Past this, references take twice the bytes, so that a slightly larger heap holds less. */
#define COMPRESSED_LIMIT (31 * 1024 * RS_MIB)

typedef struct pressure {
    int64_t live_bytes; /* without what is held softly; RS_UNKNOWN before a marking */
    bool crowded, busy;
    uint64_t full_count;
    double full_share;
} pressure;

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

static pressure measure(const rs_snapshot *snapshot) {
    const rs_collections *collections = &snapshot->collections;
    const rs_scan *scan = &snapshot->scan;
    const rs_jvm *jvm = &snapshot->jvm;
    pressure result = {.live_bytes = RS_UNKNOWN};
    if (scan->number) {
        /* A collection since the marking may have shown that less is live. */
        double live = fmax(0, (double)scan->live_bytes - (double)scan->soft_bytes);
        live = fmin(live, (double)snapshot->history.least_used_bytes);
        result.live_bytes = (int64_t)live;
        result.crowded =
            live >= (jvm->concurrent ? CONCURRENT_CROWDED : CROWDED) * (double)jvm->max_heap_bytes ||
            live >= CROWDED_TENURED * (double)jvm->tenured_bytes;
    }
    for (uint32_t i = 0; collections->recent_ns && i < collections->group_count; i++) {
        const rs_pause_group *group = &collections->groups[i];
        if (group->kind == RS_COLLECTION_FULL && is_for_room(group->cause)) {
            result.full_count += group->recent_count;
            result.full_share += (double)group->recent_pause_ns / (double)collections->recent_ns;
        }
    }
    result.full_share = fmin(1, result.full_share);
    result.busy = result.full_count >= FEWEST_COLLECTIONS && result.full_share >= BUSY &&
                  collections->recent_ns >= SHORTEST_NS;
    return result;
}

static uint64_t advised_heap(const rs_jvm *jvm, int64_t live_bytes) {
    double present = (double)jvm->max_heap_bytes;
    double live = live_bytes >= 0 ? (double)live_bytes : (double)jvm->tenured_bytes;
    double needed = live * present / (double)jvm->tenured_bytes;
    double bytes = fmax(HEADROOM * needed, LEAST_STEP * present);
    if (bytes > COMPRESSED_LIMIT && LEAST_STEP * fmax(needed, present) <= COMPRESSED_LIMIT)
        return COMPRESSED_LIMIT;
    uint64_t step = bytes > 4096 * RS_MIB ? 1024 * RS_MIB : bytes > 512 * RS_MIB ? 128 * RS_MIB : 32 * RS_MIB;
    return (uint64_t)ceil(bytes / (double)step) * step;
}

static void write_summary(const rs_snapshot *snapshot, const pressure *found, const rs_holder *holder,
                          rs_finding *finding) {
    const rs_jvm *jvm = &snapshot->jvm;
    double live = (double)found->live_bytes;
    if (found->crowded) {
        RS_APPEND(finding->summary, "Live data takes %s, %d%% of the maximum heap", rs_bytes_words(live).text,
                  rs_percent(live / (double)jvm->max_heap_bytes));
        if (jvm->tenured_bytes < jvm->max_heap_bytes)
            RS_APPEND(finding->summary, " and %d%% of the old generation",
                      rs_percent(live / (double)jvm->tenured_bytes));
        RS_APPEND(finding->summary, ", which leaves the collector too little room.");
    }
    if (found->full_count && (found->busy || rs_percent(found->full_share)))
        RS_APPEND(finding->summary, "%s%" PRIu64 " full collection%s took %d%% of the last %s.",
                  finding->summary[0] ? " " : "", found->full_count, found->full_count == 1 ? "" : "s",
                  rs_percent(found->full_share),
                  rs_time_words((double)snapshot->collections.recent_ns / 1e9).text);
    /* So many collections keep a survey from finishing, and the figure may be well behind. */
    if (!found->crowded && found->live_bytes >= 0)
        RS_APPEND(finding->summary, " When last counted, live data took %s, %d%% of the maximum heap.",
                  rs_bytes_words(live).text, rs_percent(live / (double)jvm->max_heap_bytes));
    if (holder)
        RS_APPEND(finding->summary, " The largest holder is %s, with %s.", holder->name,
                  rs_bytes_words((double)holder->bytes).text);
}

void rs_find_heap_pressure(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_jvm *jvm = &snapshot->jvm;
    if (!jvm->max_heap_bytes || !jvm->tenured_bytes)
        return;
    pressure found = measure(snapshot);
    rs_finding *finding = found.crowded || found.busy ? rs_findings_add(findings, "heap-pressure", 0) : NULL;
    if (!finding)
        return;
    double fullness = (double)found.live_bytes / (double)jvm->max_heap_bytes;
    const rs_holder *holder = rs_holder_of_bytes(snapshot);
    uint64_t advised = advised_heap(jvm, found.live_bytes);
    finding->effect = fmax(found.crowded ? fullness : 0, found.full_share);
    finding->severity =
        fullness >= NEARLY_FULL || (found.busy && (found.crowded || found.full_share >= THRASHING))
            ? RS_SEVERITY_CRITICAL
            : RS_SEVERITY_WARNING;
    finding->confidence = found.crowded ? RS_CONFIDENCE_HIGH : RS_CONFIDENCE_MEDIUM;
    write_summary(snapshot, &found, holder, finding);
    bool whole_gib = advised % (1024 * RS_MIB) == 0;
    RS_APPEND(finding->action, "-Xmx%" PRIu64 "%c", advised / RS_MIB / (whole_gib ? 1024 : 1),
              whole_gib ? 'g' : 'm');
    if (holder)
        rs_finding_holder_regions(finding, holder);

    rs_json json = rs_json_into(finding->evidence, sizeof finding->evidence);
    rs_json_object(&json, NULL);
    rs_json_known(&json, "live_bytes", found.live_bytes);
    rs_json_uint(&json, "max_heap_bytes", jvm->max_heap_bytes);
    rs_json_uint(&json, "tenured_bytes", jvm->tenured_bytes);
    rs_json_known(&json, "full_collections",
                  snapshot->collections.known ? (int64_t)found.full_count : RS_UNKNOWN);
    rs_json_real(&json, "full_collection_share", snapshot->collections.known ? found.full_share : NAN);
    rs_json_ms(&json, "span_ms", snapshot->collections.recent_ns);
    rs_json_string(&json, "holder", holder ? holder->name : NULL);
    rs_json_known(&json, "retained_bytes", holder ? (int64_t)holder->bytes : RS_UNKNOWN);
    rs_json_uint(&json, "advised_heap_bytes", advised);
    rs_json_end_object(&json);
}
