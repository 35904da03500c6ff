/* finalizer-backlog: objects are queued for their finalizer faster than its one thread gets through them. */
#include "advice/culprits.h"
#include "advice/finders.h"
#include "advice/wording.h"
#include "text/json.h"

#include <inttypes.h>
#include <math.h>

#define MANY_OBJECTS 10000
#define FEWEST_OBJECTS 10
/* Shares of the maximum heap. */
#define NOTABLE 0.02
#define LARGE 0.1
#define CRITICAL 0.5
/* Each collection queues a burst, which a finalizer that keeps up soon works off. */
#define LASTING_NS UINT64_C(2000000000)
#define LASTING_POINTS 3

/* Whether the backlog has stayed, at about its size or growing, through several markings. */
static bool has_lasted(const rs_history *history) {
    const rs_point *last = NULL;
    const rs_point *later = NULL;
    uint32_t markings = 0;
    for (uint32_t i = history->point_count; i-- > 0;) {
        const rs_point *point = &history->points[i];
        if (!point->marked)
            continue;
        if (later && (point->finalizable_objects < FEWEST_OBJECTS ||
                      later->finalizable_objects < point->finalizable_objects / 10 * 9))
            return false;
        last = last ? last : point;
        later = point;
        if (++markings >= LASTING_POINTS && last->time_ns - point->time_ns >= LASTING_NS)
            return true;
    }
    return false;
}

void rs_find_finalizer_backlog(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_finalizable *backlog = &snapshot->scan.finalizable;
    if (!snapshot->scan.number || !snapshot->jvm.max_heap_bytes || backlog->objects < FEWEST_OBJECTS)
        return;
    double share = fmin(1, (double)backlog->bytes / (double)snapshot->jvm.max_heap_bytes);
    bool lasted = has_lasted(&snapshot->history);
    bool matters = lasted ? share >= NOTABLE || backlog->objects >= MANY_OBJECTS
                          : share >= (snapshot->scan.requested ? NOTABLE : LARGE);
    rs_finding *finding = matters ? rs_findings_add(findings, "finalizer-backlog", 0) : NULL;
    if (!finding)
        return;
    const char *frame = rs_site_frame(snapshot, rs_site_of_class(snapshot, backlog->class_name));
    finding->effect = share;
    finding->severity = share >= CRITICAL ? RS_SEVERITY_CRITICAL : RS_SEVERITY_WARNING;
    finding->confidence = lasted ? RS_CONFIDENCE_HIGH : RS_CONFIDENCE_MEDIUM;
    RS_APPEND(finding->summary,
              "%" PRIu64
              " objects, mostly of class %s, wait for their finalizer and keep %s, %d%% of the maximum "
              "heap.%s",
              backlog->objects, backlog->class_name, rs_bytes_words((double)backlog->bytes).text,
              rs_percent(share), lasted ? " The Finalizer thread is blocked, or does not keep up." : "");
    RS_APPEND(finding->action,
              "Close each %s after use, and remove its finalize(). `jcmd %d Thread.print` shows what the "
              "Finalizer thread waits for.",
              rs_name_words(backlog->class_name).text, snapshot->jvm.pid);
    rs_append_site(snapshot, backlog->class_name, frame, finding);

    rs_json json = rs_json_into(finding->evidence, sizeof finding->evidence);
    rs_json_object(&json, NULL);
    rs_json_string(&json, "class", backlog->class_name);
    rs_json_uint(&json, "objects", backlog->objects);
    rs_json_uint(&json, "bytes", backlog->bytes);
    rs_json_bool(&json, "lasting", lasted);
    rs_json_string(&json, "site", frame);
    rs_json_end_object(&json);
}
