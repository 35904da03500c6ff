/* humongous-waste: G1 gives an object of over half a region whole regions, and cannot use the rest. */
#include "advice/finders.h"
#include "advice/live_step.h"
#include "advice/region_sizes.h"
#include "text/json.h"

#include <inttypes.h>
#include <stdlib.h>

/* The least waste that matters beside the maximum heap, and beside the used one. */
#define LEAST_WASTE (4 * RS_MIB)
#define LEAST_WASTE_OF_USED (16 * RS_MIB)
/* A region size removes the waste if it leaves less than this part of the objects' own bytes. */
#define TOLERABLE 0.15
/* Longer than between two surveys of a small heap, so that a start-up's buffers are not reported. */
#define LASTING_NS UINT64_C(12000000000)
/* The share of the maximum heap, live and wasted together, from which allocation may fail. */
#define NEARLY_FULL 0.85

typedef struct culprit {
    const char *name;
    uint64_t objects;
    uint64_t bytes; /* of its most wasteful object */
    uint64_t waste;
} culprit;

static bool matters(const rs_snapshot *snapshot, uint64_t waste) {
    return (waste >= LEAST_WASTE && waste >= snapshot->jvm.max_heap_bytes / 20) ||
           (waste >= LEAST_WASTE_OF_USED && waste >= snapshot->heap.used_bytes / 10);
}

/* Objects that are no longer humongous still leave the end of each region empty, if nothing smaller comes. */
static uint64_t waste_with(const rs_scan *scan, uint64_t region_bytes) {
    uint64_t waste = 0;
    for (uint32_t i = 0; i < scan->humongous_count; i++) {
        uint64_t bytes = scan->humongous[i].bytes;
        if (bytes > region_bytes / 2)
            waste += (region_bytes - bytes % region_bytes) % region_bytes;
        else if (bytes)
            waste += region_bytes % bytes / (region_bytes / bytes);
    }
    return waste;
}

/* The next larger size that removes the waste, or else the one of all that leaves least. */
static uint64_t best_region_size(const rs_snapshot *snapshot, uint64_t present, uint64_t object_bytes) {
    uint64_t best = present;
    uint64_t least = waste_with(&snapshot->scan, present);
    const rs_jvm *jvm = &snapshot->jvm;
    for (uint64_t size = rs_next_region_size(jvm, 0); size; size = rs_next_region_size(jvm, size)) {
        uint64_t waste = waste_with(&snapshot->scan, size);
        if (size > present && (double)waste <= TOLERABLE * (double)object_bytes)
            return size;
        if (waste < least) {
            least = waste;
            best = size;
        }
    }
    return best;
}

static bool find_culprit(const rs_scan *scan, culprit *result, rs_finding *finding) {
    uint64_t *by_class = calloc(scan->class_count, sizeof *by_class);
    if (!by_class)
        return false;
    uint32_t worst = scan->humongous[0].class_index;
    for (uint32_t i = 0; i < scan->humongous_count; i++) {
        uint32_t index = scan->humongous[i].class_index;
        by_class[index] += scan->humongous[i].waste_bytes;
        worst = by_class[index] > by_class[worst] ? index : worst;
    }
    *result = (culprit){.name = scan->classes[worst].name, .waste = by_class[worst]};
    free(by_class);

    uint64_t most = 0;
    for (uint32_t i = 0; i < scan->humongous_count; i++) {
        const rs_humongous *object = &scan->humongous[i];
        if (object->class_index != worst)
            continue;
        result->objects++;
        if (object->waste_bytes > most) {
            most = object->waste_bytes;
            result->bytes = object->bytes;
        }
        if (finding->region_count < RS_FINDING_REGIONS)
            finding->regions[finding->region_count++] = (uint16_t)object->region;
    }
    return true;
}

static void describe(const rs_snapshot *snapshot, const culprit *worst, uint64_t bytes, uint64_t waste,
                     rs_finding *finding) {
    uint64_t present = rs_present_region_size(&snapshot->heap);
    uint64_t advised = best_region_size(snapshot, present, bytes);
    uint64_t left = waste_with(&snapshot->scan, advised);
    bool helps = advised != present && 2 * left <= waste;
    double occupied = (double)snapshot->scan.live_bytes - (double)snapshot->scan.soft_bytes + (double)waste;
    if (occupied >= NEARLY_FULL * (double)snapshot->jvm.max_heap_bytes)
        finding->severity = RS_SEVERITY_CRITICAL;
    else if (!snapshot->scan.requested)
        finding->wait_ns = LASTING_NS;
    finding->effect = (double)waste / (double)snapshot->jvm.max_heap_bytes;
    finding->confidence = RS_CONFIDENCE_HIGH;
    int length =
        snprintf(finding->summary, sizeof finding->summary,
                 "Humongous objects waste %" PRIu64 " MiB, %d%% of the maximum heap, in the unusable "
                 "ends of %" PRIu64 " MiB regions. %" PRIu64 " MiB of it comes from %" PRIu64
                 " object%s of class %s; the most wasteful has %" PRIu64 " bytes.",
                 (waste + RS_MIB / 2) / RS_MIB, rs_percent(finding->effect), present / RS_MIB,
                 (worst->waste + RS_MIB / 2) / RS_MIB, worst->objects, worst->objects == 1 ? "" : "s",
                 rs_class_words(worst->name).text, worst->bytes);
    if (helps) {
        (void)snprintf(finding->summary + length, sizeof finding->summary - (size_t)length,
                       " Regions of %" PRIu64 " MiB would leave about %" PRIu64 " MiB.", advised / RS_MIB,
                       (left + RS_MIB / 2) / RS_MIB);
        (void)snprintf(finding->action, sizeof finding->action, "-XX:G1HeapRegionSize=%" PRIu64 "m",
                       advised / RS_MIB);
    } else {
        (void)snprintf(finding->action, sizeof finding->action,
                       "No region size that suits this heap halves the waste. Split the objects into pieces "
                       "under %" PRIu64 " bytes, or size them just under a multiple of %" PRIu64
                       " bytes, header included.",
                       present / 2, present);
    }
    rs_json json = rs_json_into(finding->evidence, sizeof finding->evidence);
    rs_json_object(&json, NULL);
    rs_json_string(&json, "class", worst->name);
    rs_json_string(&json, "quality", rs_quality_name(snapshot->scan.quality));
    rs_json_uint(&json, "objects", worst->objects);
    rs_json_uint(&json, "object_bytes", worst->bytes);
    rs_json_uint(&json, "class_waste_bytes", worst->waste);
    rs_json_uint(&json, "waste_bytes", waste);
    rs_json_uint(&json, "region_bytes", present);
    rs_json_known(&json, "advised_region_bytes", helps ? (int64_t)advised : RS_UNKNOWN);
    rs_json_known(&json, "predicted_waste_bytes", helps ? (int64_t)left : RS_UNKNOWN);
    rs_json_end_object(&json);
}

/* The region table shows waste that has arisen since the last marking, but not whose it is, nor whether the
 * objects are still live. */
static void find_unmarked_waste(const rs_snapshot *snapshot, rs_findings *findings) {
    int64_t waste = snapshot->heap.humongous_waste_bytes;
    int64_t added = waste - (int64_t)snapshot->history.marked_waste_bytes;
    if (added < (int64_t)LEAST_WASTE || (uint64_t)added < snapshot->jvm.max_heap_bytes / 10)
        return;
    rs_finding *finding = rs_findings_add(findings, "humongous-waste", 0);
    if (!finding)
        return;
    finding->effect = (double)waste / (double)snapshot->jvm.max_heap_bytes;
    finding->wait_ns = LASTING_NS;
    (void)snprintf(finding->summary, sizeof finding->summary,
                   "Humongous objects, live or not, waste %" PRIu64 " MiB, %d%% of the maximum heap. A scan "
                   "would name their class and the region size that suits them.",
                   (uint64_t)waste / RS_MIB, rs_percent(finding->effect));
    rs_append_live_step(finding, "Run it again, and then regionscope scan on its pid.", "regionscope scan %d",
                        snapshot->jvm.pid);
    (void)snprintf(finding->evidence, sizeof finding->evidence,
                   "{\"class\":null,\"waste_bytes\":%" PRId64 "}", waste);
}

void rs_find_humongous_waste(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_scan *scan = &snapshot->scan;
    if (!rs_has_sized_regions(snapshot))
        return;
    uint64_t bytes = 0;
    uint64_t waste = 0;
    for (uint32_t i = 0; i < scan->humongous_count; i++) {
        bytes += scan->humongous[i].bytes;
        waste += scan->humongous[i].waste_bytes;
    }
    if (!matters(snapshot, waste) || (double)waste <= TOLERABLE * (double)bytes) {
        find_unmarked_waste(snapshot, findings);
        return;
    }
    rs_finding *finding = rs_findings_add(findings, "humongous-waste", 0);
    culprit worst;
    if (finding && find_culprit(scan, &worst, finding))
        describe(snapshot, &worst, bytes, waste, finding);
    else if (finding)
        findings->count--;
}
