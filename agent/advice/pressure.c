/* heap-pressure: live data leaves the collector too little room, or full collections and stalls take much of
 * the time.
 */
#include "advice/blame.h"
#include "advice/culprits.h"
#include "advice/finders.h"
#include "advice/fullness.h"

#include <inttypes.h>
#include <math.h>

#define NEARLY_FULL 0.92 /* of the maximum heap */
/* The advised heap leaves half of the room for long-lived data free. */
#define HEADROOM 2.0
#define LEAST_STEP 1.5
/* Past this, references take twice the bytes, so that a slightly larger heap holds less. */
#define COMPRESSED_LIMIT (31 * 1024 * RS_MIB)

typedef struct pressure {
    int64_t live_bytes; /* without what is held softly; RS_UNKNOWN before any figures */
    bool crowded;
    rs_collector_load load;
    rs_culprit culprit;
} pressure;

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

static void append_load(const rs_snapshot *snapshot, const rs_collector_load *load, rs_finding *finding) {
    if (load->full_count)
        RS_APPEND(finding->summary, "%" PRIu64 " full collection%s", load->full_count,
                  load->full_count == 1 ? "" : "s");
    if (rs_percent(load->stalled_share))
        RS_APPEND(finding->summary, "%s",
                  load->full_count      ? " and waits for memory"
                  : finding->summary[0] ? "waits for memory"
                                        : "Waits for memory");
    RS_APPEND(finding->summary, " took %d%% of the last %s",
              rs_percent(load->full_share + load->stalled_share),
              rs_time_words((double)snapshot->collections.recent_ns / 1e9).text);
}

static void write_summary(const rs_snapshot *snapshot, const pressure *found, rs_finding *finding) {
    const rs_jvm *jvm = &snapshot->jvm;
    double live = (double)found->live_bytes;
    if (found->culprit.name_count) {
        rs_append_subject(&found->culprit, "", finding);
        RS_APPEND(finding->summary, " holds %s, and live data",
                  rs_bytes_words((double)found->culprit.bytes).text);
    }
    if (found->live_bytes >= 0) {
        RS_APPEND(finding->summary, "%s takes %s, %d%% of the maximum heap",
                  finding->summary[0] ? "" : "Live data", rs_bytes_words(live).text,
                  rs_percent(live / (double)jvm->max_heap_bytes));
        if (jvm->tenured_bytes < jvm->max_heap_bytes)
            RS_APPEND(finding->summary, " and %d%% of the old generation",
                      rs_percent(live / (double)jvm->tenured_bytes));
        RS_APPEND(finding->summary, ": ");
    }
    if (found->load.busy)
        append_load(snapshot, &found->load, finding);
    else
        RS_APPEND(finding->summary, "the collector has too little room");
    RS_APPEND(finding->summary, ".");
}

void rs_find_heap_pressure(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_jvm *jvm = &snapshot->jvm;
    if (!jvm->max_heap_bytes || !jvm->tenured_bytes)
        return;
    pressure found = {.live_bytes = rs_strong_bytes(snapshot), .load = rs_collector_load_of(snapshot)};
    found.crowded = rs_is_crowded(jvm, (double)found.live_bytes);
    rs_finding *finding =
        found.crowded || found.load.busy ? rs_findings_add(findings, "heap-pressure", 0) : NULL;
    if (!finding)
        return;
    found.culprit = rs_blame_bytes(snapshot);
    double fullness = (double)found.live_bytes / (double)jvm->max_heap_bytes;
    uint64_t advised = advised_heap(jvm, found.live_bytes);
    finding->effect = fmax(found.crowded ? fullness : 0, found.load.full_share + found.load.stalled_share);
    finding->severity = fullness >= NEARLY_FULL || (found.load.busy && found.crowded) || found.load.thrashing
                            ? RS_SEVERITY_CRITICAL
                            : RS_SEVERITY_WARNING;
    finding->confidence = found.crowded ? RS_CONFIDENCE_HIGH : RS_CONFIDENCE_MEDIUM;
    write_summary(snapshot, &found, finding);
    bool whole_gib = advised % (1024 * RS_MIB) == 0;
    RS_APPEND(finding->action, "-Xmx%" PRIu64 "%c", advised / RS_MIB / (whole_gib ? 1024 : 1),
              whole_gib ? 'g' : 'm');

    bool known = snapshot->collections.known;
    rs_json json = rs_json_into(finding->evidence, sizeof finding->evidence);
    rs_json_object(&json, NULL);
    rs_json_known(&json, "live_bytes", found.live_bytes);
    rs_json_uint(&json, "max_heap_bytes", jvm->max_heap_bytes);
    rs_json_uint(&json, "tenured_bytes", jvm->tenured_bytes);
    rs_json_known(&json, "full_collections", known ? (int64_t)found.load.full_count : RS_UNKNOWN);
    rs_json_real(&json, "full_collection_share", known ? found.load.full_share : NAN);
    rs_json_real(&json, "stalled_share", snapshot->collections.stalls_known ? found.load.stalled_share : NAN);
    rs_json_ms(&json, "span_ms", snapshot->collections.recent_ns);
    rs_cite_culprit(snapshot, &found.culprit, finding, &json);
    rs_json_uint(&json, "advised_heap_bytes", advised);
    rs_json_end_object(&json);
}
