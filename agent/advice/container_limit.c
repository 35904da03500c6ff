/* container-limit: the kernel will kill the JVM, or would once the heap had grown to its maximum. */
#include "advice/finders.h"
#include "advice/live_step.h"
#include "advice/resources.h"
#include "advice/wording.h"

#include <math.h>

/* With the heap grow the collector's tables and remembered sets, by up to this share of it. */
#define HEAP_OVERHEAD 0.1
#define FULL 0.98
/* The advised heap leaves this much for what a warm-up adds: a share of the limit, and at least some bytes.
 */
#define MARGIN 0.1
#define LEAST_MARGIN_BYTES (48.0 * RS_MIB)
#define HEAP_STEP_BYTES (8.0 * RS_MIB)
/* A heap needs room to work in: this many times its live data, and some bytes in any case. */
#define HEAP_FOR_LIVE 1.5
#define SMALLEST_HEAP_BYTES (16.0 * RS_MIB)
/* Other findings name a cause, and so go first. */
#define AFTER_CAUSES 0.5

typedef struct budget {
    double limit, used;
    double rest;         /* of what is used, all but this JVM's heap */
    double projected;    /* with a full heap */
    double fitting_heap; /* 0 if no heap that is large enough would fit */
    double needed_limit; /* for the present maximum */
} budget;

static budget budget_of(const rs_snapshot *snapshot) {
    const rs_memory *memory = &snapshot->memory;
    const rs_gauge *gauge = &memory->resources[RS_RESOURCE_CONTAINER].gauge;
    double to_come = (double)memory->heap_to_come_bytes;
    double max_heap = (double)snapshot->jvm.max_heap_bytes;
    budget it = {.limit = (double)gauge->limit, .used = (double)gauge->used};
    it.rest = fmax(0, it.used - (max_heap - to_come));
    it.projected = it.used + to_come * (1 + HEAP_OVERHEAD);
    double margin = fmax(MARGIN * it.limit, LEAST_MARGIN_BYTES);
    double heap =
        floor((it.limit - margin - it.rest) / (1 + HEAP_OVERHEAD) / HEAP_STEP_BYTES) * HEAP_STEP_BYTES;
    double least = fmax(SMALLEST_HEAP_BYTES,
                        HEAP_FOR_LIVE * (double)(snapshot->scan.live_bytes - snapshot->scan.soft_bytes));
    it.fitting_heap = heap >= least && heap < max_heap ? heap : 0;
    it.needed_limit = fmax(it.projected / (1 - MARGIN), it.projected + LEAST_MARGIN_BYTES);
    return it;
}

/* The part outside the heap that grows fastest, if it has a good share of the container's rise; else NULL. */
static const char *growing_part(const rs_memory *memory) {
    const char *name = NULL;
    double fastest = memory->resources[RS_RESOURCE_CONTAINER].trend.bytes_per_s / RS_PART_COUNT * 2;
    for (rs_part part = RS_PART_COLLECTOR; part <= RS_PART_OTHER; part++) {
        if (memory->parts[part].growth_bytes_per_s > fastest) {
            fastest = memory->parts[part].growth_bytes_per_s;
            name = rs_part_name(part);
        }
    }
    return name;
}

static void write_rise(const rs_snapshot *snapshot, const budget *it, const char *part, rs_finding *finding) {
    const rs_memory *memory = &snapshot->memory;
    const rs_trend *trend = &memory->resources[RS_RESOURCE_CONTAINER].trend;
    RS_APPEND(finding->summary,
              "The container's memory %s by %s, %s%s: %sit reaches its limit of %s in about %s.",
              finding->doubt ? "has been rising" : "grows", rs_rate_words(trend->bytes_per_s).text,
              part ? "mostly in " : "outside this JVM", part ? part : "",
              finding->doubt ? "at that rate " : "", rs_bytes_words(it->limit).text,
              rs_time_words(rs_room_of(memory, RS_RESOURCE_CONTAINER).amount / trend->bytes_per_s).text);
    if (part)
        rs_append_live_step(finding, "Stop that growth: regionscope memory on this file shows the parts.",
                            "Stop that growth: regionscope memory %d shows the parts.", snapshot->jvm.pid);
    else
        RS_APPEND(finding->action,
                  "Look for other processes in the container, and for files in its tmpfs or /dev/shm.");
    if (it->fitting_heap > 0 && !finding->doubt)
        RS_APPEND(finding->action, " What is in use now would fit with -Xmx%lldm.",
                  llround(it->fitting_heap / RS_MIB));
}

static void write_misfit(const rs_snapshot *snapshot, const budget *it, rs_finding *finding) {
    if (it->used >= FULL * it->limit)
        RS_APPEND(finding->summary,
                  "The container is nearly full: %s of its %s are in use, and %s of that is not the heap.",
                  rs_bytes_words(it->used).text, rs_bytes_words(it->limit).text,
                  rs_bytes_words(it->rest).text);
    else
        RS_APPEND(finding->summary,
                  "A heap of %s is too large for the container's %s: once it is all in use, it and the rest "
                  "may take %s. "
                  "Besides the heap %s are in use already, and the collector's tables grow with it.",
                  rs_bytes_words((double)snapshot->jvm.max_heap_bytes).text, rs_bytes_words(it->limit).text,
                  rs_bytes_words(it->projected).text, rs_bytes_words(it->rest).text);
    RS_APPEND(finding->summary, " At the limit the kernel kills the JVM, with no OutOfMemoryError.");
    if (it->fitting_heap > 0)
        RS_APPEND(finding->action, "Start the JVM with -Xmx%lldm (-XX:MaxRAMPercentage=%d), or raise",
                  llround(it->fitting_heap / RS_MIB), (int)(100 * it->fitting_heap / it->limit));
    else
        RS_APPEND(finding->action, "No heap that is large enough would fit: raise");
    RS_APPEND(finding->action, " the container's limit to %lld MiB.",
              (long long)ceil(it->needed_limit / RS_MIB));
}

void rs_find_container_limit(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_memory *memory = &snapshot->memory;
    const rs_watched *container = &memory->resources[RS_RESOURCE_CONTAINER];
    if (container->gauge.limit <= 0)
        return;
    budget it = budget_of(snapshot);
    bool misfit = it.projected >= FULL * it.limit;
    bool leaks = container->trend.state == RS_TREND_LEAKING;
    bool rises = leaks || (!misfit && container->trend.state == RS_TREND_RISING);
    bool certain = misfit || rs_outlasts_warm_up(memory, RS_RESOURCE_CONTAINER);
    rs_finding *finding = misfit || rises ? rs_resource_finding(memory, RS_RESOURCE_CONTAINER,
                                                                "container-limit", certain, findings)
                                          : NULL;
    if (!finding)
        return;
    finding->effect *= AFTER_CAUSES;
    if (!rises)
        finding->severity = it.used >= FULL * it.limit ? RS_SEVERITY_CRITICAL : RS_SEVERITY_WARNING;
    const char *part = rises ? growing_part(memory) : NULL;
    if (rises)
        write_rise(snapshot, &it, part, finding);
    else
        write_misfit(snapshot, &it, finding);

    rs_json json = rs_resource_evidence(memory, RS_RESOURCE_CONTAINER, finding);
    rs_json_string(&json, "part", part);
    rs_json_uint(&json, "max_heap_bytes", snapshot->jvm.max_heap_bytes);
    rs_json_uint(&json, "projected_bytes", (uint64_t)it.projected);
    rs_json_known(&json, "advised_heap_bytes", it.fitting_heap > 0 ? (int64_t)it.fitting_heap : RS_UNKNOWN);
    rs_json_end_object(&json);
}
