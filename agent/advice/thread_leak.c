/* thread-leak: ever more threads are running. */
#include "advice/finders.h"
#include "advice/resources.h"
#include "advice/wording.h"

#include <math.h>
#include <string.h>

/* A server's pool may grow to some hundreds with its load, and is then full. */
#define LARGEST_USUAL_POOL 500
#define EXPLAINS 0.3

/* The application's innermost frame, or else a library's, or NULL. */
static const char *starting_frame(const rs_snapshot *snapshot) {
    const rs_memory *memory = &snapshot->memory;
    const char *of_library = NULL;
    for (uint32_t i = 0; i < memory->starter_depth; i++) {
        if (rs_is_application(&snapshot->application, memory->starter[i]))
            return memory->starter[i];
        if (!of_library && !rs_belongs_to_jdk(memory->starter[i]))
            of_library = memory->starter[i];
    }
    return of_library;
}

static bool starts_through(const rs_memory *memory, const char *prefix) {
    for (uint32_t i = 0; i < memory->starter_depth; i++) {
        if (strncmp(memory->starter[i], prefix, strlen(prefix)) == 0)
            return true;
    }
    return false;
}

static void write_action(const rs_snapshot *snapshot, bool named, const char *frame, rs_finding *finding) {
    const rs_memory *memory = &snapshot->memory;
    const char *place = frame ? frame : "the code that starts them";
    if (!named)
        RS_APPEND(finding->action,
                  "No Java threads of one name explain it, so a native library may start them: "
                  "cat /proc/%d/task/*/comm lists their names.",
                  snapshot->jvm.pid);
    else if (starts_through(memory, "java.util.Timer."))
        RS_APPEND(finding->action, "In %s, share one Timer, or cancel() each when it is done with.", place);
    else if (starts_through(memory, "java.util.concurrent."))
        RS_APPEND(finding->action,
                  "In %s, share one executor with a bounded number of threads, or shutdown() each when it is "
                  "done with.",
                  place);
    else
        RS_APPEND(finding->action,
                  "In %s, let each thread end, or use one bounded pool. To see what they wait for: jcmd %d "
                  "Thread.print",
                  place, snapshot->jvm.pid);
}

void rs_find_thread_leak(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_memory *memory = &snapshot->memory;
    const rs_watched *threads = &memory->resources[RS_RESOURCE_THREADS];
    const rs_trend *trend = &threads->trend;
    bool full = rs_is_nearly_used_up(memory, RS_RESOURCE_THREADS);
    if (!full && trend->state < RS_TREND_RISING)
        return;
    double room = rs_room_of(memory, RS_RESOURCE_THREADS).amount;
    bool certain =
        full || (trend->state == RS_TREND_LEAKING && trend->bytes > fmin(LARGEST_USUAL_POOL, room));
    rs_finding *finding = rs_resource_finding(memory, RS_RESOURCE_THREADS, "thread-leak", certain, findings);
    if (!finding)
        return;
    const rs_name_group *group = &memory->threads;
    bool named = group->gained && group->gained >= EXPLAINS * group->all_gained &&
                 group->count >= EXPLAINS * trend->bytes;
    const char *frame = named ? starting_frame(snapshot) : NULL;

    RS_APPEND(finding->summary, "The number of threads");
    if (named)
        RS_APPEND(finding->summary, " named %s%s%s", group->pattern, frame ? " that are started in " : "",
                  frame ? frame : "");
    RS_APPEND(finding->summary, ", now %lld,",
              named ? (long long)group->count : (long long)threads->gauge.used);
    rs_append_outlook(memory, RS_RESOURCE_THREADS, finding);
    if (named || certain)
        write_action(snapshot, named, frame, finding);

    rs_json json = rs_resource_evidence(memory, RS_RESOURCE_THREADS, finding);
    rs_json_string(&json, "thread_pattern", named ? group->pattern : NULL);
    rs_json_string(&json, "started_in", frame);
    rs_json_end_object(&json);
}
