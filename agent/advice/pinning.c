/* Critical sections that hold up collections, or keep regions out of them. One finding for each method. */
#include "advice/finders.h"
#include "text/json.h"

#include <string.h>

#define MS UINT64_C(1000000)
#define MAX_PINNING_FINDINGS 4
#define NAMED_THREADS 8

/* Collections that waited matter if one waited for a very long section, or if they keep waiting. */
#define VERY_LONG_NS (500 * MS)
#define REPEATED_COLLECTIONS 3
#define REPEATED_NS (200 * MS)
#define REPEATED_SHARE 0.05
/* A pinned region matters once it has sat out several collections over some time. */
#define KEPT_NS (1000 * MS)

typedef struct culprit {
    const char *method;
    const rs_pin *threads[NAMED_THREADS]; /* the worst first */
    uint32_t thread_count;
    rs_pin_impact impact;
    uint64_t open_ns; /* the oldest of the open sections that do harm */
    uint16_t regions[RS_FINDING_REGIONS];
    uint32_t region_count;
} culprit;

/* A live humongous object is neither moved nor freed, pinned or not. */
static bool matters(const rs_snapshot *snapshot, uint16_t region) {
    return region < snapshot->heap.count &&
           !(snapshot->jvm.pins_regions && snapshot->heap.regions[region].kind == RS_KIND_HUMONGOUS);
}

static bool open_section_harms(const rs_snapshot *snapshot, const rs_pin *pin) {
    if (!pin->holding || !pin->region_count || pin->holding_ns < VERY_LONG_NS)
        return false;
    return snapshot->jvm.pins_regions ? pin->holding_collections > 0 : snapshot->pins.stalled_count > 0;
}

static void add_regions(const rs_snapshot *snapshot, const rs_pin *pin, culprit *sum) {
    for (uint32_t index = 0; index < pin->region_count; index++) {
        bool skip = !matters(snapshot, pin->regions[index]) || sum->region_count == RS_FINDING_REGIONS;
        for (uint32_t known = 0; known < sum->region_count; known++)
            skip |= sum->regions[known] == pin->regions[index];
        if (!skip)
            sum->regions[sum->region_count++] = pin->regions[index];
    }
}

static void add_row(const rs_snapshot *snapshot, const rs_pin *pin, culprit *sum) {
    rs_pin_impact impact = pin->impact;
    if (open_section_harms(snapshot, pin)) {
        uint32_t passed = snapshot->jvm.pins_regions ? pin->holding_collections : 0;
        rs_pin_impact_add(&impact, &(rs_pin_impact){passed, 1, pin->holding_ns, pin->holding_ns});
        sum->open_ns = pin->holding_ns > sum->open_ns ? pin->holding_ns : sum->open_ns;
    }
    if (!impact.sections)
        return;
    /* Every pinning thread sees the same collections pass, but each wait is put down to one thread. */
    if (snapshot->jvm.pins_regions)
        impact.collections -=
            impact.collections < sum->impact.collections ? impact.collections : sum->impact.collections;
    rs_pin_impact_add(&sum->impact, &impact);
    if (sum->thread_count < NAMED_THREADS)
        sum->threads[sum->thread_count] = pin;
    sum->thread_count++;
    add_regions(snapshot, pin, sum);
}

/* False if an earlier row has the same method. */
static bool sum_method(const rs_snapshot *snapshot, uint32_t first, culprit *sum) {
    const rs_pins *pins = &snapshot->pins;
    *sum = (culprit){.method = pins->list[first].method};
    for (uint32_t index = 0; index < pins->count; index++) {
        if (strcmp(pins->list[index].method, sum->method) != 0)
            continue;
        if (index < first)
            return false;
        add_row(snapshot, &pins->list[index], sum);
    }
    return sum->thread_count > 0;
}

static double share_of_span(const rs_snapshot *snapshot, uint64_t ns) {
    return ns >= snapshot->pins.span_ns ? 1 : (double)ns / (double)snapshot->pins.span_ns;
}

static bool worth_telling(const rs_snapshot *snapshot, const culprit *sum) {
    const rs_pin_impact *impact = &sum->impact;
    bool repeated = impact->collections >= REPEATED_COLLECTIONS;
    if (snapshot->jvm.pins_regions)
        return repeated && impact->held_ns >= KEPT_NS && sum->region_count;
    return impact->longest_ns >= VERY_LONG_NS || (repeated && impact->held_ns >= REPEATED_NS &&
                                                  share_of_span(snapshot, impact->held_ns) >= REPEATED_SHARE);
}

static void write_evidence(const rs_snapshot *snapshot, const culprit *sum, rs_finding *finding) {
    rs_json json = rs_json_into(finding->evidence, sizeof finding->evidence);
    rs_json_object(&json, NULL);
    rs_json_string(&json, "harm", snapshot->jvm.pins_regions ? "regions-kept" : "collections-held-up");
    rs_json_string(&json, "method", sum->method[0] ? sum->method : NULL);
    rs_json_uint(&json, "collections", sum->impact.collections);
    rs_json_uint(&json, "sections", sum->impact.sections);
    rs_json_ms(&json, "held_ms", sum->impact.held_ns);
    rs_json_ms(&json, "longest_ms", sum->impact.longest_ns);
    rs_json_ms(&json, "span_ms", snapshot->pins.span_ns);
    rs_json_bool(&json, "holding", sum->open_ns > 0);
    if (snapshot->jvm.pins_regions)
        rs_json_uint(&json, "pinned_bytes", sum->region_count * snapshot->heap.region_bytes);
    else if (sum->open_ns)
        rs_json_uint(&json, "stalled_threads", snapshot->pins.stalled_count);
    rs_json_uint(&json, "thread_count", sum->thread_count);
    rs_json_array(&json, "threads");
    /* A name takes up to six times its length once it is escaped. */
    for (uint32_t index = 0; index < sum->thread_count && index < NAMED_THREADS; index++)
        if (json.length + 6 * strlen(sum->threads[index]->thread) + 8 < json.capacity)
            rs_json_string(&json, NULL, sum->threads[index]->thread);
    rs_json_end_array(&json);
    rs_json_end_object(&json);
}

static void write_summary(const rs_snapshot *snapshot, const culprit *sum, rs_finding *finding) {
    char others[48] = "";
    char who[440];
    if (sum->thread_count > 1)
        (void)snprintf(others, sizeof others, " and %u more", sum->thread_count - 1);
    (void)snprintf(who, sizeof who, "%.200s on thread \"%.160s\"%s",
                   sum->method[0] ? sum->method : "native code", sum->threads[0]->thread, others);
    double longest_ms = (double)sum->impact.longest_ns / MS;
    uint32_t collections = sum->impact.collections;
    if (snapshot->jvm.pins_regions)
        (void)snprintf(finding->summary, sizeof finding->summary,
                       "JNI critical sections of up to %.0f ms in %s kept %u region%s pinned through %u "
                       "collector pauses.",
                       longest_ms, who, sum->region_count, sum->region_count == 1 ? "" : "s", collections);
    else if (sum->open_ns)
        (void)snprintf(finding->summary, sizeof finding->summary,
                       "A JNI critical section in %s has been open for %.0f ms. No collection can run, and "
                       "thread \"%.160s\" is stalled.",
                       who, (double)sum->open_ns / MS, snapshot->pins.stalled_thread);
    else
        (void)snprintf(finding->summary, sizeof finding->summary,
                       "%u collection%s had to wait for JNI critical sections of up to %.0f ms in %s.",
                       collections, collections == 1 ? "" : "s", longest_ms, who);
}

static const char *collector_remedy(const rs_jvm *jvm) {
    if (jvm->pins_regions)
        return "";
    if (jvm->release >= 22)
        return " Or run with -XX:+UseG1GC, which pins the one region and collects the rest.";
    if (jvm->collector == RS_COLLECTOR_ZGC)
        return " G1 on JDK 22 or later pins the one region and collects the rest.";
    return " G1 on JDK 22 or later pins the one region and collects the rest. Until then, if allocation "
           "fails with memory to spare: -XX:+UnlockDiagnosticVMOptions -XX:GCLockerRetryAllocationCount=100";
}

static void write_finding(const rs_snapshot *snapshot, const culprit *sum, rs_finding *finding) {
    double time_share = share_of_span(snapshot, sum->impact.held_ns);
    if (snapshot->jvm.pins_regions) {
        finding->effect = time_share * sum->region_count / snapshot->heap.count;
        finding->confidence = finding->effect >= 0.01 ? RS_CONFIDENCE_HIGH : RS_CONFIDENCE_MEDIUM;
    } else {
        /* A collection is asked for, on average, half way through the section that it waits for. */
        finding->effect = sum->open_ns ? time_share : time_share / 2;
        finding->confidence =
            sum->impact.collections >= REPEATED_COLLECTIONS ? RS_CONFIDENCE_HIGH : RS_CONFIDENCE_MEDIUM;
    }
    memcpy(finding->regions, sum->regions, sizeof finding->regions);
    finding->region_count = sum->region_count;
    write_summary(snapshot, sum, finding);
    write_evidence(snapshot, sum, finding);
    (void)snprintf(finding->action, sizeof finding->action,
                   "Give %.200s less to do in each call (64 KiB is plenty) or a direct ByteBuffer, and never "
                   "block between Get and Release.%s",
                   sum->method[0] ? sum->method : "the native code", collector_remedy(&snapshot->jvm));
}

void rs_find_pinning(const rs_snapshot *snapshot, rs_findings *findings) {
    uint32_t told = 0;
    for (uint32_t index = 0; index < snapshot->pins.count && told < MAX_PINNING_FINDINGS; index++) {
        culprit sum;
        if (!sum_method(snapshot, index, &sum) || !worth_telling(snapshot, &sum))
            continue;
        uint64_t key = 0;
        for (const char *letter = sum.method; *letter; letter++)
            key = key * 131 + (uint8_t)*letter;
        rs_finding *finding = rs_findings_add(findings, "pinning", key);
        if (!finding)
            return;
        write_finding(snapshot, &sum, finding);
        told++;
    }
}
