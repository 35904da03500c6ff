#include "scan/pause.h"

#include "hotspot/heap.h"
#include "hotspot/java_thread.h"
#include "hotspot/safepoint.h"
#include "liveness/results.h"
#include "mark/task.h"
#include "os/clock.h"
#include "scan/loaded.h"

/* How long a scan waits for a concurrent collector to finish moving objects. */
#define REQUESTED_WAIT_NS (20 * RS_SECOND)
#define AUTOMATIC_WAIT_NS (200 * RS_MS)

enum { MOST_ATTEMPTS = 3 };

typedef struct scan {
    rs_pause *pause;
    rs_safepoint safepoint;
    rs_task task;
    rs_basis basis;
    uint64_t pauses; /* the collector's, when the safepoint was asked for */
    bool unsettled;
    bool marked;
    int64_t timestamp_ms;
    rs_mark mark;
} scan;

static bool begin(void *argument) {
    scan *run = argument;
    rs_pause *pause = run->pause;
    run->unsettled = !rs_heap_settled();
    if (run->unsettled)
        return false;
    bool waited = run->pauses != rs_heap_pause_count();
    pause->waiting_ns = waited ? rs_now_ns() - run->safepoint.requested_ns : 0;
    uint64_t budget = pause->limit_ns > pause->leaving_ns ? pause->limit_ns - pause->leaving_ns : 0;
    run->mark.deadline_ns = run->safepoint.requested_ns + budget;
    run->timestamp_ms = rs_wall_ms();
    rs_basis_take(&run->basis);
    rs_heap_map_update(&run->mark.map);
    return true;
}

static bool take_root(uintptr_t address, void *argument) {
    scan *run = argument;
    return rs_mark_root(address, &run->mark.workers[0]);
}

static void work(void *argument) {
    scan *run = argument;
    uint64_t began = rs_now_ns();
    rs_task_run(&run->task);
    run->pause->marking_ns = rs_now_ns() - began;
    run->marked = true;
}

static bool wait_until_settled(const rs_pause *pause, uint64_t until_ns) {
    while (!rs_heap_settled()) {
        if (*pause->interrupt || rs_now_ns() > until_ns)
            return false;
        rs_sleep(RS_MS);
    }
    return true;
}

static const char *stop_and_mark(rs_context *context, scan *run) {
    rs_pause *pause = run->pause;
    uint64_t until_ns = rs_now_ns() + (pause->requested ? REQUESTED_WAIT_NS : AUTOMATIC_WAIT_NS);
    run->safepoint = (rs_safepoint){.with_roots = pause->with_roots,
                                    .thread = pause->thread,
                                    .argument = run,
                                    .begin = begin,
                                    .root = take_root,
                                    .work = work};
    do {
        if (rs_now_ns() > until_ns || !wait_until_settled(pause, until_ns))
            return "the collector did not stop moving objects";
        run->pauses = rs_heap_pause_count();
        pause->waiting_ns = 0;
        const char *failure = rs_safepoint_run(context->jvmti, &run->safepoint);
        pause->stall_ns = run->safepoint.stall_ns;
        if (failure)
            return failure;
    } while (run->unsettled);
    return NULL;
}

static const char *ending_text(scan *run) {
    switch (atomic_load(&run->mark.ending)) {
    case RS_MARK_RUNNING:
        return run->marked ? NULL : "the JVM's heap walk ended early";
    case RS_MARK_OUT_OF_TIME:
        run->pause->out_of_time = true;
        return "it reached the pause limit";
    case RS_MARK_OUT_OF_ROOM:
        return "its tables ran out of room";
    case RS_MARK_INTERRUPTED:
        return "the agent is stopping";
    default:
        return "an object held a reference that led to no object";
    }
}

static void describe(rs_scan *result, const scan *run) {
    const rs_mark *mark = &run->mark;
    /* Which words of a stack are references is a guess, unless the JVM has said. */
    result->quality = run->pause->with_roots && !mark->frames.count ? RS_EXACT : RS_APPROXIMATE;
    result->requested = run->pause->requested;
    result->timestamp_ms = run->timestamp_ms;
    result->pause_ns = run->pause->stall_ns;
    result->references.quality = result->quality;
    result->references.timestamp_ms = run->timestamp_ms;
    result->memory_bytes = rs_heap_map_cost((uint64_t)mark->map.used_bin_count << mark->map.bin_shift) +
                           rs_classes_bytes(&mark->classes) + mark->bytes.arena_used +
                           mark->frames.count * sizeof(uint64_t) + run->task.started * sizeof(rs_worker);
    result->worker_count = run->task.started;
    for (uint32_t i = 0; i < run->task.started; i++) {
        result->workers[i] = *mark->workers[i].stats;
        result->objects += result->workers[i].objects;
    }
}

static const char *attempt(rs_context *context, scan *run) {
    rs_mark *mark = &run->mark;
    mark->interrupt = run->pause->interrupt;
    const char *failure = rs_mark_open_loaded(context, mark, run->pause->workers, false);
    if (failure)
        return failure;
    rs_heap_map_update(&mark->map);
    rs_heap_map_prepare(&mark->map);
    rs_task_start(&run->task, mark, !run->pause->with_roots, rs_java_thread_of(context->jni));
    failure = stop_and_mark(context, run);
    rs_task_finish(&run->task);
    run->pause->marked_bytes = 0;
    for (uint32_t i = 0; i < mark->bytes.regions; i++)
        run->pause->marked_bytes += rs_totals_sum(&mark->bytes, i);
    failure = failure ? failure : ending_text(run);
    if (failure)
        return failure;
    rs_heap_stage.refresh(context);
    if (!rs_results_of_scan(context->snapshot, mark, run->task.objects, &run->basis))
        return "there is no memory for the results";
    describe(&context->snapshot->scan, run);
    return NULL;
}

const char *rs_pause_scan(rs_context *context, rs_pause *pause) {
    JNIEnv *jni = context->jni;
    uint64_t began = rs_now_ns();
    const char *failure = NULL;
    bool again = true;
    /* A concurrent collector that is clearing soft references can leave dead objects in reach for a moment.
     */
    for (int attempts = pause->requested ? MOST_ATTEMPTS : 1; attempts && again; attempts--) {
        scan *run = rs_reserve(sizeof *run);
        if (!run || (*jni)->PushLocalFrame(jni, 16) != JNI_OK) {
            (*jni)->ExceptionClear(jni);
            rs_release(run, sizeof *run);
            return "there is no memory for the marks";
        }
        run->pause = pause;
        failure = attempt(context, run);
        again = atomic_load(&run->mark.ending) == RS_MARK_INVALID;
        (*jni)->PopLocalFrame(jni, NULL);
        rs_mark_close(&run->mark);
        rs_release(run, sizeof *run);
    }
    if (!failure)
        context->snapshot->scan.duration_ns = rs_now_ns() - began;
    return failure;
}
