/* humongous-waste: G1 gives an object of over half a region whole regions, and cannot use the rest. */
#include "advice/evidence.h"
#include "advice/finders.h"
#include "text/java_names.h"

#include <inttypes.h>
#include <stdlib.h>

#define MIB (UINT64_C(1) << 20)
#define LEAST_WASTE (4 * MIB)
/* A region size removes the waste if it leaves less than this part of the objects' own bytes. */
#define TOLERABLE 0.15
/* G1 needs regions to work with, and slows down with very many. */
#define FEWEST_REGIONS 16
#define MOST_REGIONS 32768
/* By then an automatic scan has come, if one fits the pause limit. */
#define FIRST_SCAN_NS UINT64_C(15000000000)

typedef struct culprit {
    const char *name;
    uint64_t objects;
    uint64_t bytes; /* of its most wasteful object */
    uint64_t waste;
} culprit;

static bool on_g1(const rs_snapshot *snapshot) {
    return snapshot->jvm.collector == RS_COLLECTOR_G1 && snapshot->heap.count && snapshot->jvm.max_heap_bytes;
}

static bool matters(const rs_snapshot *snapshot, uint64_t waste) {
    return waste >= LEAST_WASTE &&
           (waste >= snapshot->jvm.max_heap_bytes / 20 || waste >= snapshot->heap.used_bytes / 10);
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
    uint64_t largest = snapshot->jvm.release >= 18 ? 512 * MIB : 32 * MIB;
    uint64_t best = present;
    uint64_t least = waste_with(&snapshot->scan, present);
    for (uint64_t size = MIB; size <= largest; size *= 2) {
        uint64_t regions = snapshot->jvm.max_heap_bytes / size;
        if (regions < FEWEST_REGIONS || regions > MOST_REGIONS)
            continue;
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
    uint64_t present = snapshot->heap.region_bytes / snapshot->heap.joined;
    uint64_t advised = best_region_size(snapshot, present, bytes);
    uint64_t left = waste_with(&snapshot->scan, advised);
    bool helps = advised != present && 2 * left <= waste;
    char name[RS_NAME_SIZE];
    finding->effect = (double)waste / (double)snapshot->jvm.max_heap_bytes;
    finding->confidence = RS_CONFIDENCE_HIGH;
    int length =
        snprintf(finding->summary, sizeof finding->summary,
                 "Humongous objects waste %" PRIu64 " MiB, %d%% of the maximum heap, in the unusable "
                 "ends of %" PRIu64 " MiB regions. %" PRIu64 " MiB of it comes from %" PRIu64
                 " object%s of class %s; the most wasteful has %" PRIu64 " bytes.",
                 (waste + MIB / 2) / MIB, rs_percent(finding->effect), present / MIB,
                 (worst->waste + MIB / 2) / MIB, worst->objects, worst->objects == 1 ? "" : "s",
                 rs_source_name(worst->name, name, sizeof name), worst->bytes);
    if (helps) {
        (void)snprintf(finding->summary + length, sizeof finding->summary - (size_t)length,
                       " Regions of %" PRIu64 " MiB would leave about %" PRIu64 " MiB.", advised / MIB,
                       (left + MIB / 2) / MIB);
        (void)snprintf(finding->action, sizeof finding->action, "-XX:G1HeapRegionSize=%" PRIu64 "m",
                       advised / MIB);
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
    rs_json_uint(&json, "objects", worst->objects);
    rs_json_uint(&json, "object_bytes", worst->bytes);
    rs_json_uint(&json, "class_waste_bytes", worst->waste);
    rs_json_uint(&json, "waste_bytes", waste);
    rs_json_uint(&json, "region_bytes", present);
    rs_json_known(&json, "advised_region_bytes", helps ? (int64_t)advised : RS_UNKNOWN);
    rs_json_known(&json, "predicted_waste_bytes", helps ? (int64_t)left : RS_UNKNOWN);
    rs_json_end_object(&json);
}

/* The region table shows the waste, but not whose it is, nor whether the objects are still live. */
void rs_find_unscanned_waste(const rs_snapshot *snapshot, rs_findings *findings) {
    int64_t waste = snapshot->heap.humongous_waste_bytes;
    if (!on_g1(snapshot) || snapshot->scan.number || snapshot->advice.placement.running_ns < FIRST_SCAN_NS ||
        waste < (int64_t)LEAST_WASTE || (uint64_t)waste < snapshot->jvm.max_heap_bytes / 10)
        return;
    rs_finding *finding = rs_findings_add(findings, "humongous-waste", 0);
    if (!finding)
        return;
    finding->effect = (double)waste / (double)snapshot->jvm.max_heap_bytes;
    (void)snprintf(finding->summary, sizeof finding->summary,
                   "Humongous objects, live or not, waste %" PRIu64 " MiB, %d%% of the maximum heap. A scan "
                   "would name their class and the region size that suits them.",
                   (uint64_t)waste / MIB, rs_percent(finding->effect));
    (void)snprintf(finding->action, sizeof finding->action, "regionscope scan %d",
                   snapshot->advice.placement.pid);
    (void)snprintf(finding->evidence, sizeof finding->evidence,
                   "{\"class\":null,\"waste_bytes\":%" PRId64 "}", waste);
}

void rs_find_humongous_waste(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_scan *scan = &snapshot->scan;
    if (!on_g1(snapshot))
        return;
    uint64_t bytes = 0;
    uint64_t waste = 0;
    for (uint32_t i = 0; i < scan->humongous_count; i++) {
        bytes += scan->humongous[i].bytes;
        waste += scan->humongous[i].waste_bytes;
    }
    if (!matters(snapshot, waste) || (double)waste <= TOLERABLE * (double)bytes)
        return;
    rs_finding *finding = rs_findings_add(findings, "humongous-waste", 0);
    culprit worst;
    if (finding && find_culprit(scan, &worst, finding))
        describe(snapshot, &worst, bytes, waste, finding);
    else if (finding)
        findings->count--;
}
