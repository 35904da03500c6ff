/* humongous-churn: the allocation of humongous objects starts many of the collections. */
#include "advice/culprits.h"
#include "advice/finders.h"
#include "advice/region_sizes.h"
#include "text/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define LEAST_SHARE 0.25
#define FEWEST_RECENT 5
#define FEWEST_IN_ALL 10
/* A region size ends the churn if it leaves no more than this share of the objects humongous. */
#define LEFT_OVER 0.1

typedef struct churn {
    uint64_t started, collections;
    uint64_t recent_pause_ns;
    bool recent; /* the counts are of the recent time, and not of the agent's whole life */
} churn;

/* The pauses of a marking cycle are part of the collection that started it. */
static churn count(const rs_collections *collections, bool recent) {
    churn result = {.recent = recent};
    for (uint32_t i = 0; i < collections->group_count; i++) {
        const rs_pause_group *group = &collections->groups[i];
        bool humongous = strstr(group->cause, "Humongous") != NULL;
        uint64_t pauses = group->kind == RS_COLLECTION_CONCURRENT ? 0
                          : recent                                ? group->recent_count
                                                                  : group->count;
        result.collections += pauses;
        result.started += humongous ? pauses : 0;
        result.recent_pause_ns += humongous ? group->recent_pause_ns : 0;
    }
    return result;
}

static bool is_many(const churn *found, uint64_t fewest) {
    return found->started >= fewest && (double)found->started >= LEAST_SHARE * (double)found->collections;
}

static uint32_t count_over(const rs_collections *collections, uint64_t bytes) {
    uint32_t over = 0;
    for (size_t i = 0; i < RS_COUNT(collections->humongous_sizes); i++)
        over += collections->humongous_sizes[i] > bytes;
    return over;
}

/* The size that all but the largest few keep within; 0 if none has been seen. */
static uint64_t usual_size(const rs_collections *collections) {
    uint64_t best = 0;
    for (size_t i = 0; i < RS_COUNT(collections->humongous_sizes); i++) {
        uint64_t bytes = collections->humongous_sizes[i];
        if (bytes && (!best || bytes < best) &&
            count_over(collections, bytes) <= LEFT_OVER * count_over(collections, 0))
            best = bytes;
    }
    return best;
}

static const rs_allocation_site *humongous_site(const rs_allocations *allocations) {
    for (uint32_t i = 0; i < allocations->count; i++) {
        if (allocations->sites[i].humongous)
            return &allocations->sites[i];
    }
    return NULL;
}

static void describe(const rs_snapshot *snapshot, const churn *found, rs_finding *finding) {
    const rs_collections *collections = &snapshot->collections;
    uint64_t present = rs_present_region_size(&snapshot->heap);
    uint64_t bytes = usual_size(collections);
    uint64_t advised =
        bytes ? rs_next_region_size(&snapshot->jvm, bytes > present / 2 ? 2 * bytes : present) : 0;
    const rs_allocation_site *site = humongous_site(&snapshot->allocations);
    const char *frame = rs_site_frame(snapshot, site);

    RS_APPEND(finding->summary, "Humongous allocation started %" PRIu64 " of %" PRIu64 " collections",
              found->started, found->collections);
    if (found->recent)
        RS_APPEND(finding->summary, " in the last %s",
                  rs_time_words((double)collections->recent_ns / 1e9).text);
    RS_APPEND(finding->summary, ". With regions of %" PRIu64 " MiB, an object of over %s is humongous",
              present / RS_MIB, rs_bytes_words((double)present / 2).text);
    if (bytes)
        RS_APPEND(finding->summary, "; these have up to %s", rs_bytes_words((double)bytes).text);
    RS_APPEND(finding->summary, ".");
    if (advised)
        RS_APPEND(finding->action, "-XX:G1HeapRegionSize=%" PRIu64 "m   # or reuse the objects.",
                  advised / RS_MIB);
    else
        RS_APPEND(finding->action, "%sReuse the objects, or split them into pieces under %" PRIu64 " bytes.",
                  bytes ? "No region size that suits this heap would hold them. " : "", present / 2);
    rs_append_site(snapshot, site ? site->class_name : NULL, frame, finding);

    rs_json json = rs_json_into(finding->evidence, sizeof finding->evidence);
    rs_json_object(&json, NULL);
    rs_json_uint(&json, "humongous_collections", found->started);
    rs_json_uint(&json, "collections", found->collections);
    rs_json_real(&json, "span_ms", found->recent ? (double)collections->recent_ns / 1e6 : NAN);
    rs_json_known(&json, "object_bytes", bytes ? (int64_t)bytes : RS_UNKNOWN);
    rs_json_uint(&json, "region_bytes", present);
    rs_json_known(&json, "advised_region_bytes", advised ? (int64_t)advised : RS_UNKNOWN);
    rs_json_string(&json, "class", site ? site->class_name : NULL);
    rs_json_string(&json, "site", frame);
    rs_json_end_object(&json);
}

void rs_find_humongous_churn(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_collections *collections = &snapshot->collections;
    churn found = count(collections, true);
    if (!rs_has_sized_regions(snapshot) || !collections->recent_ns || !found.started)
        return;
    if (!is_many(&found, FEWEST_RECENT)) {
        found = count(collections, false);
        if (!is_many(&found, FEWEST_IN_ALL))
            return;
    }
    rs_finding *finding = rs_findings_add(findings, "humongous-churn", 0);
    if (!finding)
        return;
    finding->effect = fmin(1, (double)found.recent_pause_ns / (double)collections->recent_ns);
    finding->confidence = RS_CONFIDENCE_HIGH;
    describe(snapshot, &found, finding);
}
