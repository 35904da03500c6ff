#include "scan/pause.h"

#include "hotspot/heap.h"
#include "hotspot/safepoint.h"
#include "mark/task.h"
#include "os/clock.h"

/* How long a scan waits for a concurrent collector to finish moving objects. */
#define REQUESTED_WAIT_NS (20 * RS_SECOND)
#define AUTOMATIC_WAIT_NS (200 * RS_MS)

enum { MOST_ATTEMPTS = 3 };
/* A pause in which the process had less than this part of a CPU says nothing about the next. */
enum { LEAST_CPU_PART = 4 };

typedef struct scan {
    rs_pause *pause;
    rs_safepoint safepoint;
    rs_task task;
    rs_candidates candidates;
    uint64_t pauses;     /* the collector's, when the safepoint was asked for */
    uint64_t waiting_ns; /* for a pause of the collector's that came first */
    bool unsettled;
    bool marked;
    rs_marking marking;
} scan;

static uint64_t less(uint64_t from, uint64_t part) {
    return from > part ? from - part : 0;
}

static bool begin(void *argument) {
    scan *run = argument;
    const rs_pause *pause = run->pause;
    rs_marking *marking = &run->marking;
    run->unsettled = !rs_heap_settled();
    if (run->unsettled)
        return false;
    bool waited = run->pauses != rs_heap_pause_count();
    run->waiting_ns = waited ? rs_now_ns() - run->safepoint.requested_ns : 0;
    marking->mark.deadline_ns = run->safepoint.requested_ns + (pause->after_collector ? run->waiting_ns : 0) +
                                less(pause->limit_ns, pause->leaving_ns + pause->total_stall_ns);
    marking->timestamp_ms = rs_wall_ms();
    for (uint32_t i = 0; i < marking->heap.regions; i++)
        marking->epochs[i] = rs_heap_epoch((int)i);
    marking->time_ns = rs_now_ns();
    rs_mark_need(&marking->mark, rs_heap_map_update(&marking->mark.map));
    return rs_mark_running(&marking->mark);
}

static bool take_root(const rs_root *root, void *argument) {
    scan *run = argument;
    return rs_marking_take_reported(root, &run->marking);
}

static void work(void *argument) {
    scan *run = argument;
    uint64_t began = rs_now_ns();
    rs_task_scan(&run->task, &run->candidates);
    run->pause->marking_ns = rs_now_ns() - began;
    run->marked = true;
}

static bool wait_until_settled(const rs_pause *pause, uint64_t until_ns) {
    while (!rs_heap_settled()) {
        if (*pause->plan.interrupt || rs_now_ns() > until_ns)
            return false;
        rs_sleep(RS_MS);
    }
    return true;
}

static const char *stop_once(rs_context *context, scan *run) {
    rs_pause *pause = run->pause;
    uint64_t cpu_before = rs_process_cpu_ns();
    run->pauses = rs_heap_pause_count();
    run->waiting_ns = pause->marking_ns = 0;
    const char *failure = rs_safepoint_run(context->jvmti, context->jni, &run->safepoint);
    pause->total_stall_ns += run->safepoint.stall_ns;
    pause->stall_ns = less(run->safepoint.stall_ns, run->waiting_ns);
    uint64_t most = LEAST_CPU_PART * (rs_process_cpu_ns() - cpu_before);
    if (pause->stall_ns > most) {
        pause->marking_ns = (uint64_t)((double)pause->marking_ns * (double)most / (double)pause->stall_ns);
        pause->stall_ns = most;
    }
    return failure;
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
    const char *failure = NULL;
    do {
        if (rs_now_ns() > until_ns || pause->total_stall_ns > less(pause->limit_ns, pause->leaving_ns) ||
            !wait_until_settled(pause, until_ns))
            return "the collector did not stop moving objects";
        failure = stop_once(context, run);
    } while (!failure && run->unsettled);
    return failure;
}

static const char *ending_text(scan *run) {
    rs_ending ending = atomic_load(&run->marking.mark.ending);
    run->pause->out_of_time = ending == RS_MARK_OUT_OF_TIME;
    return ending != RS_MARK_RUNNING || run->marked ? rs_ending_text(ending)
                                                    : "the JVM's heap walk ended early";
}

static const char *attempt(rs_context *context, scan *run) {
    rs_pause *pause = run->pause;
    rs_marking *marking = &run->marking;
    rs_mark *mark = &marking->mark;
    const char *failure = rs_marking_open(context->jvmti, context->jni, marking, pause->plan);
    if (failure)
        return failure;
    if (!rs_classes_read_all(&mark->classes))
        return mark->classes.out_of_room ? rs_ending_text(RS_MARK_OUT_OF_ROOM)
                                         : "a loaded class failed the layout self-check";
    marking->query.reported = pause->with_roots;
    if (!rs_heap_map_update(&mark->map) || !rs_heap_map_prepare(&mark->map, mark->plan.with_holders))
        return rs_ending_text(RS_MARK_OUT_OF_ROOM);
    rs_task_prepare_scan(&run->task, mark);
    failure = stop_and_mark(context, run);
    rs_task_finish(&run->task);
    /* With holders, each pass is half the work. */
    pause->marked_bytes =
        (rs_mark_live_bytes(mark, &mark->by_class) + rs_mark_live_bytes(mark, &mark->by_cell)) /
        (mark->plan.with_holders ? 2 : 1);
    failure = failure ? failure : ending_text(run);
    if (failure)
        return failure;
    /* Which words of a stack are references is a guess, unless the JVM has said. */
    marking->quality = pause->with_roots && !mark->guessed_frames ? RS_EXACT : RS_APPROXIMATE;
    marking->candidates = &run->candidates;
    bool taken =
        pause->sink.take_counts(marking) && (!mark->plan.with_holders || pause->sink.take_holders(marking));
    return taken ? NULL : "there is no memory for the results";
}

const char *rs_pause_scan(rs_context *context, rs_pause *pause) {
    JNIEnv *jni = context->jni;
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
        again = atomic_load(&run->marking.mark.ending) == RS_MARK_INVALID &&
                pause->total_stall_ns + pause->stall_ns < pause->limit_ns;
        (*jni)->PopLocalFrame(jni, NULL);
        rs_marking_close(&run->marking);
        rs_release(run, sizeof *run);
    }
    return failure;
}
