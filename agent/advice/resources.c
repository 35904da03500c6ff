#include "advice/resources.h"

#include "advice/blame.h"
#include "advice/finders.h"
#include "advice/trend.h"
#include "advice/wording.h"

#include <math.h>
#include <string.h>

#define CRITICAL_SECONDS 86400.0
#define WARM_UP_SECONDS 240.0
#define WARM_UP_BYTES (100.0 * RS_MIB)
/* Of a limit that is near, with nothing rising towards it. */
#define STANDING_EFFECT 0.5

/* A thread takes at least this much: the touched pages of its stack, and the JVM's and the kernel's records.
 */
#define THREAD_BYTES (100 * 1024.0)

rs_room rs_room_of(const rs_memory *memory, rs_resource resource) {
    const rs_gauge *gauge = &memory->resources[resource].gauge;
    double own = gauge->limit < 0 ? INFINITY : fmax(0, (double)(gauge->limit - gauge->used));
    double spare = memory->spare_bytes < 0 ? INFINITY : (double)memory->spare_bytes;
    if (resource == RS_RESOURCE_THREADS)
        spare /= THREAD_BYTES;
    return (rs_room){fmin(own, spare), gauge->limit >= 0 && own <= spare};
}

static double live_objects(const rs_scan *scan, const char *class_name) {
    for (uint32_t i = 0; i < scan->class_count; i++) {
        if (strcmp(scan->classes[i].name, class_name) == 0)
            return (double)scan->classes[i].objects;
    }
    return 0;
}

rs_zlib_streams rs_live_zlib_streams(const rs_scan *scan) {
    return (rs_zlib_streams){live_objects(scan, "java.util.zip.Deflater"),
                             live_objects(scan, "java.util.zip.Inflater")};
}

double rs_live_cleaners(const rs_scan *scan) {
    return live_objects(scan, "jdk.internal.ref.CleanerImpl$PhantomCleanableRef") +
           live_objects(scan, "java.lang.ref.Finalizer");
}

/* The user could change none of its fields. */
static bool is_all_jdk(const rs_shared_holding *group) {
    for (size_t i = 0; i < RS_SHARED_NAMES; i++) {
        if (group->names[i][0] && !rs_belongs_to_jdk(group->names[i]))
            return false;
    }
    return true;
}

void rs_amounts_of(const rs_holders *holders, rs_resource resource, rs_amounts amounts) {
    memset(amounts, 0, sizeof(rs_amounts));
    for (uint32_t i = 0; i < holders->count; i++) {
        const rs_holder *holder = &holders->list[i];
        amounts[i] =
            resource == RS_RESOURCE_METASPACE ? (double)holder->loaders
            : resource == RS_RESOURCE_DIRECT
                ? (double)holder->native_bytes
                : rs_zlib_bytes((rs_zlib_streams){(double)holder->deflaters, (double)holder->inflaters});
    }
    for (uint32_t i = 0; resource == RS_RESOURCE_DIRECT && i < holders->shared_count; i++)
        amounts[RS_MAX_HOLDERS + i] =
            is_all_jdk(&holders->shared[i]) ? 0 : (double)holders->shared[i].native_bytes;
}

rs_culprit rs_blame_resource(const rs_snapshot *snapshot, rs_resource resource, double whole) {
    return rs_blame_amounts(snapshot, snapshot->memory.resources[resource].gains, whole);
}

bool rs_outlasts_warm_up(const rs_memory *memory, rs_resource resource) {
    const rs_trend *trend = &memory->resources[resource].trend;
    return trend->state == RS_TREND_LEAKING &&
           ((trend->span >= WARM_UP_SECONDS && trend->bytes >= WARM_UP_BYTES) ||
            trend->bytes > rs_room_of(memory, resource).amount);
}

static double seconds_left(const rs_memory *memory, rs_resource resource) {
    const rs_trend *trend = &memory->resources[resource].trend;
    return trend->state >= RS_TREND_RISING ? rs_room_of(memory, resource).amount / trend->bytes_per_s : NAN;
}

rs_finding *rs_resource_finding(const rs_memory *memory, rs_resource resource, const char *kind, bool certain,
                                rs_findings *findings) {
    rs_finding *finding = rs_findings_add(findings, kind, 0);
    if (!finding)
        return NULL;
    double left = seconds_left(memory, resource);
    finding->doubt = certain ? RS_NO_DOUBT : RS_DOUBT_RISING;
    finding->severity = left < CRITICAL_SECONDS ? RS_SEVERITY_CRITICAL : RS_SEVERITY_WARNING;
    finding->effect = isnan(left) ? STANDING_EFFECT : rs_urgency(left);
    finding->confidence = RS_CONFIDENCE_MEDIUM;
    return finding;
}

static rs_words amount_words(rs_resource resource, double amount) {
    rs_words words = {""};
    RS_APPEND(words.text, "%lld", llround(amount));
    return resource == RS_RESOURCE_THREADS ? words : rs_bytes_words(amount);
}

static rs_words rate_words(rs_resource resource, double per_s) {
    rs_words words = {""};
    bool slow = per_s * 60 < 2;
    RS_APPEND(words.text, "%lld %s", llround(fmax(1, per_s * (slow ? 3600 : 60))),
              slow ? "an hour" : "a minute");
    return resource == RS_RESOURCE_THREADS ? words : rs_rate_words(per_s);
}

void rs_append_outlook_and(const rs_memory *memory, rs_resource resource, const char *more,
                           rs_finding *finding) {
    const rs_watched *watched = &memory->resources[resource];
    const rs_gauge *container = &memory->resources[RS_RESOURCE_CONTAINER].gauge;
    rs_room room = rs_room_of(memory, resource);
    if (watched->trend.state < RS_TREND_RISING) {
        RS_APPEND(finding->summary, " is at %d%% of the limit of %s (%s).%s",
                  rs_percent((double)watched->gauge.used / (double)watched->gauge.limit),
                  amount_words(resource, (double)watched->gauge.limit).text, watched->gauge.limit_name, more);
        return;
    }
    rs_words rate = rate_words(resource, watched->trend.bytes_per_s);
    if (finding->doubt)
        RS_APPEND(finding->summary, " has risen by %s for %s", rate.text,
                  rs_time_words(watched->trend.span).text);
    else
        RS_APPEND(finding->summary, " grows by %s", rate.text);
    if (isfinite(room.amount)) {
        RS_APPEND(finding->summary, ": %s", finding->doubt ? "at that rate " : "");
        if (room.own)
            RS_APPEND(finding->summary, "the limit of %s (%s) is reached",
                      amount_words(resource, (double)watched->gauge.limit).text, watched->gauge.limit_name);
        else if (container->limit >= 0)
            RS_APPEND(finding->summary, "the container of %s is full",
                      rs_bytes_words((double)container->limit).text);
        else
            RS_APPEND(finding->summary, "the machine's memory is used up");
        RS_APPEND(finding->summary, " in about %s", rs_time_words(seconds_left(memory, resource)).text);
    }
    RS_APPEND(finding->summary, ".%s%s", more, finding->doubt ? " It may yet level off." : "");
}

void rs_append_outlook(const rs_memory *memory, rs_resource resource, rs_finding *finding) {
    rs_append_outlook_and(memory, resource, "", finding);
}

rs_json rs_resource_evidence(const rs_memory *memory, rs_resource resource, rs_finding *finding) {
    const rs_watched *watched = &memory->resources[resource];
    bool counts = resource == RS_RESOURCE_THREADS;
    rs_json json = rs_json_into(finding->evidence, sizeof finding->evidence);
    rs_json_object(&json, NULL);
    rs_json_known(&json, counts ? "threads" : "used_bytes", watched->gauge.used);
    rs_json_known(&json, counts ? "thread_limit" : "limit_bytes", watched->gauge.limit);
    if (watched->trend.state >= RS_TREND_RISING) {
        rs_json_real(&json, counts ? "threads_per_s" : "bytes_per_s", watched->trend.bytes_per_s);
        rs_json_real(&json, "seconds_until_full", seconds_left(memory, resource));
        rs_json_ms(&json, "span_ms", (uint64_t)(watched->trend.span * 1e9));
    }
    return json;
}

void rs_find_missing_memory_figures(const rs_snapshot *snapshot, rs_findings *findings) {
    const char *reason = snapshot->features.reason[RS_FEATURE_MEMORY];
    bool too_few = false;
    for (const rs_watched *it = snapshot->memory.resources; it < snapshot->memory.resources + RS_RESOURCES;
         it++)
        too_few |= it->series.count && it->trend.state == RS_TREND_UNKNOWN;
    rs_finding *finding = *reason || too_few ? rs_findings_add(findings, "native-growth", 0) : NULL;
    if (!finding)
        return;
    finding->doubt = RS_DOUBT_UNKNOWN;
    if (*reason)
        RS_APPEND(finding->summary,
                  "No trouble found in the heap, but the memory outside it cannot be told apart: %s.",
                  reason);
    else
        RS_APPEND(finding->summary, "Memory outside the heap has just reached a new height. The next seconds "
                                    "will tell whether it goes on.");
}
