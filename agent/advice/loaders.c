/* class-loader-leak: many live class loaders of one class have each defined the same classes. */
#include "advice/blame.h"
#include "advice/culprits.h"
#include "advice/finders.h"
#include "advice/wording.h"
#include "text/json.h"

#include <math.h>

/* So many are a leak however they came about. Fewer may be copies of an application that were deployed side
 * by side, unless they came one after another, over a longer time than a server takes to start. */
#define MANY 10
#define SOME 4
#define FEWEST_RISES 3
#define SHORTEST_NS UINT64_C(600000000000)

/* How often the count has reached a new height since the start-up, and has stayed there. */
static uint32_t count_rises(const rs_history *history, uint64_t start_up_ns) {
    uint32_t rises = 0;
    uint32_t level = UINT32_MAX;
    for (uint32_t i = history->point_count; i-- > 0;) {
        const rs_point *point = &history->points[i];
        if (point->marked && point->repeated_loaders < level) {
            rises += level != UINT32_MAX;
            level = point->repeated_loaders;
        }
        if (point->time_ns - history->points[0].time_ns < start_up_ns)
            break;
    }
    return rises;
}

static void write_action(const rs_snapshot *snapshot, const rs_culprit *culprit, rs_finding *finding) {
    const rs_holder *holder = rs_holder_named(snapshot, culprit->names[0]);
    if (!culprit->name_count)
        RS_APPEND(
            finding->action,
            "No one holder keeps most of them. Look for threads that they started, and for thread-locals, "
            "JDBC drivers and listeners that they registered: `jcmd %d Thread.print` lists the threads.",
            snapshot->jvm.pid);
    else if (holder && holder->kind == RS_HOLDER_THREADS)
        RS_APPEND(
            finding->action,
            "When a loader is done with, end the threads that it started: call shutdown() on their executor. "
            "Each keeps the loader through %s.",
            holder->through[0] ? holder->through : "its Thread object");
    else if (culprit->cure)
        rs_append_cure(snapshot, culprit, finding);
    else
        RS_APPEND(finding->action,
                  "When a loader is done with, remove its objects and classes from %s. Each one keeps the "
                  "loader, with all of its classes and their static fields.",
                  culprit->names[0]);
}

void rs_find_class_loader_leak(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_repeated_loaders *repeated = &snapshot->scan.repeated_loaders;
    const rs_history *history = &snapshot->history;
    if (!snapshot->scan.number || repeated->loaders < SOME ||
        (repeated->loaders < MANY && count_rises(history, SHORTEST_NS) < FEWEST_RISES))
        return;
    rs_finding *finding = rs_findings_add(findings, "class-loader-leak", 0);
    if (!finding)
        return;
    rs_culprit culprit = rs_blame_loaders(snapshot, repeated->loaders);
    bool rising = count_rises(history, 0) >= FEWEST_RISES;
    if (snapshot->jvm.max_heap_bytes)
        finding->effect = fmin(1, (double)culprit.bytes / (double)snapshot->jvm.max_heap_bytes);
    finding->confidence = rising ? RS_CONFIDENCE_HIGH : RS_CONFIDENCE_MEDIUM;

    RS_APPEND(finding->summary, "%u live class loaders of class %s have each defined %s", repeated->loaders,
              rs_name_words(repeated->loader_class).text, rs_name_words(repeated->example_class).text);
    if (repeated->shared_names > 1)
        RS_APPEND(finding->summary, " and %u more of the same classes", repeated->shared_names - 1);
    RS_APPEND(finding->summary, "%s", rising ? ", and their number rises" : "");
    if (culprit.name_count) {
        RS_APPEND(finding->summary, ": %d are kept by ", (int)culprit.amount);
        rs_append_subject(&culprit, "", finding);
        RS_APPEND(finding->summary, ", with %s of heap", rs_bytes_words((double)culprit.bytes).text);
    }
    RS_APPEND(finding->summary, ".");
    write_action(snapshot, &culprit, finding);

    rs_json json = rs_json_into(finding->evidence, sizeof finding->evidence);
    rs_json_object(&json, NULL);
    rs_json_string(&json, "loader_class", repeated->loader_class);
    rs_json_uint(&json, "loaders", repeated->loaders);
    rs_json_string(&json, "class", repeated->example_class);
    rs_json_uint(&json, "repeated_classes", repeated->shared_names);
    rs_json_bool(&json, "rising", rising);
    rs_cite_culprit(snapshot, &culprit, finding, &json);
    rs_json_end_object(&json);
}
