/* Critical sections that hold up collections, or keep regions out of them. One finding for each method. */
#include "advice/finders.h"
#include "advice/wording.h"
#include "text/json.h"
#include "text/long_names.h"

#include <inttypes.h>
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
/* An allocation that needs a full collection is tried a few times, and fails if a section is open at each.
 * However short they are, that is likely once most collections meet one and the heap is this full. */
#define STARVED_COLLECTIONS 5
#define STARVED_HEAP 0.8
#define ENOUGH_RETRIES 1000
#define RETRY_FLAGS "-XX:+UnlockDiagnosticVMOptions -XX:GCLockerRetryAllocationCount=1000"

typedef struct starvation {
    uint64_t postponed, collections; /* recent ones */
    const rs_pin *pin; /* of the method that has spent most time in sections; NULL without starvation */
} starvation;

typedef struct culprit {
    const char *method;
    const rs_pin *threads[NAMED_THREADS]; /* the worst first */
    uint32_t thread_count;
    rs_pin_impact impact;
    uint64_t open_ns; /* the oldest of the open sections that do harm */
    uint16_t regions[RS_FINDING_REGIONS];
    uint32_t region_count;
    const starvation *starves; /* NULL unless this is its method */
} culprit;

static bool retries_would_help(const rs_jvm *jvm) {
    return jvm->section_retries >= 0 && jvm->section_retries < ENOUGH_RETRIES;
}

static uint64_t held_in(const rs_pins *pins, const char *method) {
    uint64_t held_ns = 0;
    for (uint32_t index = 0; index < pins->count; index++)
        held_ns += strcmp(pins->list[index].method, method) == 0 ? pins->list[index].held_ns : 0;
    return held_ns;
}

/* Now and then a full collection gets through and empties the heap, which only starts the next round. */
static uint64_t fullest_lately(const rs_snapshot *snapshot) {
    const rs_history *history = &snapshot->history;
    int64_t used = snapshot->collections.used_after_bytes;
    uint64_t most = used > 0 ? (uint64_t)used : 0;
    for (const rs_point *point = history->points; point < history->points + history->point_count; point++) {
        if (snapshot->now_ns - point->time_ns <= snapshot->collections.recent_ns && point->live_bytes > most)
            most = point->live_bytes;
    }
    return most;
}

static starvation find_starvation(const rs_snapshot *snapshot) {
    const rs_collections *collections = &snapshot->collections;
    starvation result = {0};
    for (uint32_t index = 0; index < collections->group_count; index++) {
        const rs_pause_group *group = &collections->groups[index];
        uint64_t count = group->kind == RS_COLLECTION_CONCURRENT ? 0 : group->recent_count;
        result.collections += count;
        result.postponed += strstr(group->cause, "GCLocker") ? count : 0;
    }
    double full = STARVED_HEAP * (double)snapshot->jvm.max_heap_bytes;
    const rs_scan *scan = &snapshot->scan;
    double kept = (double)scan->live_bytes - (double)scan->soft_bytes - (double)scan->doubtful_bytes;
    if (!retries_would_help(&snapshot->jvm) || result.postponed < STARVED_COLLECTIONS ||
        result.postponed * 2 < result.collections || (double)fullest_lately(snapshot) < full || kept >= full)
        return result;
    uint64_t most = 0;
    for (uint32_t index = 0; index < snapshot->pins.count; index++) {
        uint64_t held_ns = held_in(&snapshot->pins, snapshot->pins.list[index].method);
        if (held_ns > most) {
            most = held_ns;
            result.pin = &snapshot->pins.list[index];
        }
    }
    return result;
}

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
    if (!impact.sections && !sum->starves)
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
static bool sum_method(const rs_snapshot *snapshot, const starvation *starved, uint32_t first, culprit *sum) {
    const rs_pins *pins = &snapshot->pins;
    const char *method = pins->list[first].method;
    bool starves = starved->pin && strcmp(starved->pin->method, method) == 0;
    *sum = (culprit){.method = method, .starves = starves ? starved : NULL};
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
    return sum->starves || impact->longest_ns >= VERY_LONG_NS ||
           (repeated && impact->held_ns >= REPEATED_NS &&
            share_of_span(snapshot, impact->held_ns) >= REPEATED_SHARE);
}

static void write_evidence(const rs_snapshot *snapshot, const culprit *sum, rs_finding *finding) {
    rs_json json = rs_json_into(finding->evidence, sizeof finding->evidence);
    rs_json_object(&json, NULL);
    rs_json_string(&json, "harm",
                   sum->starves                 ? "allocation-starved"
                   : snapshot->jvm.pins_regions ? "regions-kept"
                                                : "collections-held-up");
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
    if (sum->starves) {
        rs_json_uint(&json, "postponed_collections", sum->starves->postponed);
        rs_json_known(&json, "soft_bytes",
                      snapshot->scan.number ? (int64_t)snapshot->scan.soft_bytes : RS_UNKNOWN);
    }
    rs_json_uint(&json, "thread_count", sum->thread_count);
    rs_json_array(&json, "threads");
    /* A name takes up to six times its length once it is escaped. */
    for (uint32_t index = 0; index < sum->thread_count && index < NAMED_THREADS; index++)
        if (json.length + 6 * strlen(sum->threads[index]->thread) + 8 < json.capacity)
            rs_json_string(&json, NULL, sum->threads[index]->thread);
    rs_json_end_array(&json);
    rs_json_end_object(&json);
}

static void write_starvation(const rs_snapshot *snapshot, const starvation *starved, const char *who,
                             rs_finding *finding) {
    RS_APPEND(finding->summary,
              "Allocation can fail with memory to spare: the heap has been %d%% full after collections, and "
              "JNI critical "
              "sections in %s postponed %" PRIu64 " of the last %" PRIu64 ".",
              rs_percent((double)fullest_lately(snapshot) / (double)snapshot->jvm.max_heap_bytes), who,
              starved->postponed, starved->collections);
    if (snapshot->scan.soft_bytes >= snapshot->jvm.max_heap_bytes / 100)
        RS_APPEND(finding->summary, " Only soft references hold %s, which a full collection would free.",
                  rs_bytes_words((double)snapshot->scan.soft_bytes).text);
}

static void write_summary(const rs_snapshot *snapshot, const culprit *sum, rs_finding *finding) {
    char others[48] = "";
    char method[200];
    char thread[160];
    char who[440];
    if (sum->thread_count > 1)
        (void)snprintf(others, sizeof others, " and %u more", sum->thread_count - 1);
    (void)snprintf(who, sizeof who, "%s on thread \"%s\"%s",
                   rs_name_copy(method, sizeof method, sum->method[0] ? sum->method : "native code"),
                   rs_name_copy(thread, sizeof thread, sum->threads[0]->thread), others);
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
                       "thread \"%s\" is stalled.",
                       who, (double)sum->open_ns / MS,
                       rs_name_copy(thread, sizeof thread, snapshot->pins.stalled_thread));
    else if (sum->starves)
        write_starvation(snapshot, sum->starves, who, finding);
    else
        (void)snprintf(finding->summary, sizeof finding->summary,
                       "%u collection%s had to wait for JNI critical sections of up to %.0f ms in %s.",
                       collections, collections == 1 ? "" : "s", longest_ms, who);
}

/* Shorter sections do not cure starvation, so there the flag comes first. */
static void write_action(const rs_jvm *jvm, const culprit *sum, rs_finding *finding) {
    const char *method = sum->method[0] ? sum->method : "the native code";
    if (sum->starves && !sum->open_ns)
        RS_APPEND(finding->action, RETRY_FLAGS "   # or give %s a direct ByteBuffer.", method);
    else
        RS_APPEND(finding->action,
                  "Give %s less to do in each call (64 KiB is plenty) or a direct ByteBuffer, and never "
                  "block between Get and Release.",
                  method);
    if (jvm->pins_regions)
        return;
    RS_APPEND(finding->action, "%s",
              jvm->release >= 22
                  ? " Or run with -XX:+UseG1GC, which pins the one region and collects the rest."
                  : " G1 on JDK 22 or later pins the one region and collects the rest.");
    if (!sum->starves && retries_would_help(jvm))
        RS_APPEND(finding->action, " If allocation fails with memory to spare: " RETRY_FLAGS);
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
    if (sum->starves) {
        finding->effect = (double)sum->starves->postponed / (double)sum->starves->collections;
        finding->confidence = RS_CONFIDENCE_HIGH;
    }
    if (sum->starves || (sum->open_ns && !snapshot->jvm.pins_regions))
        finding->severity = RS_SEVERITY_CRITICAL;
    memcpy(finding->regions, sum->regions, sizeof finding->regions);
    finding->region_count = sum->region_count;
    write_summary(snapshot, sum, finding);
    write_evidence(snapshot, sum, finding);
    write_action(&snapshot->jvm, sum, finding);
}

void rs_find_pinning(const rs_snapshot *snapshot, rs_findings *findings) {
    uint32_t told = 0;
    starvation starved = find_starvation(snapshot);
    for (uint32_t index = 0; index < snapshot->pins.count && told < MAX_PINNING_FINDINGS; index++) {
        culprit sum;
        if (!sum_method(snapshot, &starved, index, &sum) || !worth_telling(snapshot, &sum))
            continue;
        rs_finding *finding = rs_findings_add(findings, "pinning", rs_finding_key(sum.method));
        if (!finding)
            return;
        write_finding(snapshot, &sum, finding);
        told++;
    }
}
