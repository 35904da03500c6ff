#include "survey/survey.h"

#include "os/clock.h"
#include "survey/trace.h"

typedef struct survey {
    rs_survey_order order;
    pthread_t thread;
    uint64_t began_ns, setup_cpu_ns;
    _Atomic bool counted;
    _Atomic bool ended; /* publishes the three below */
    bool out_of_room;
    const char *failure;
    uint64_t cpu_ns;
    rs_candidates candidates;
    rs_marking marking;
} survey;

static survey *current;
static _Atomic bool interrupt;

static const char *run_pass(survey *run, rs_pass pass) {
    rs_marking *marking = &run->marking;
    uint64_t expected = pass == RS_PASS_SETS ? rs_mark_live_bytes(&marking->mark, &marking->mark.by_class)
                                             : run->order.expected_bytes;
    rs_trace_outcome outcome = rs_trace(&marking->mark, pass, expected, marking->epochs);
    rs_ending ending = atomic_load(&marking->mark.ending);
    marking->timestamp_ms = rs_wall_ms();
    if (outcome == RS_TRACE_OVERTAKEN || ending == RS_MARK_OUT_OF_TIME)
        return "objects were moved or unlinked faster than it could follow them";
    run->out_of_room = ending == RS_MARK_OUT_OF_ROOM;
    if (run->out_of_room)
        return "its tables needed more memory than there is to spare";
    return outcome == RS_TRACE_WHOLE ? NULL : "it was stopped";
}

static const char *run_passes(survey *run) {
    static const char no_memory[] = "there is no memory for the results";
    const rs_marking_sink *sink = &run->order.sink;
    rs_marking *marking = &run->marking;
    marking->quality = RS_ESTIMATED;
    marking->candidates = &run->candidates;
    const char *failure = run_pass(run, run->order.label_bytes ? RS_PASS_PATHS : RS_PASS_PLAIN);
    if (failure || (sink->take_counts && !sink->take_counts(marking)))
        return failure ? failure : no_memory;
    run->counted = true;
    if (!run->order.label_bytes)
        return NULL;
    failure =
        rs_choose_candidates(&marking->mark, &run->candidates) ? run_pass(run, RS_PASS_SETS) : no_memory;
    return failure || sink->take_holders(marking) ? failure : no_memory;
}

static void *run_survey(void *argument) {
    survey *run = argument;
    if (!run->order.pressing)
        rs_lower_priority();
    run->failure = run_passes(run);
    /* Whoever is waiting for this thread does that at a higher priority. */
    if (!interrupt)
        rs_marking_close(&run->marking);
    run->cpu_ns = rs_thread_cpu_ns();
    rs_workers_add_cpu(run->cpu_ns);
    atomic_store_explicit(&run->ended, true, memory_order_release);
    return NULL;
}

static void free_survey(void) {
    rs_marking_close(&current->marking);
    rs_release(current, sizeof *current);
    current = NULL;
}

const char *rs_survey_start(rs_context *context, const rs_survey_order *order) {
    JNIEnv *jni = context->jni;
    const char *failure = "there is no memory for the marks";
    uint64_t cpu_before = rs_thread_cpu_ns();
    current = rs_reserve(sizeof *current);
    if (!current)
        return failure;
    interrupt = false;
    current->order = *order;
    current->began_ns = rs_now_ns();
    rs_mark_plan plan = {
        .workers = 1, .concurrent = true, .label_bytes = order->label_bytes, .interrupt = &interrupt};
    /* The classes are let go again: a survey must not keep the JVM from unloading them. */
    if ((*jni)->PushLocalFrame(jni, 16) == JNI_OK) {
        failure = rs_marking_open(context->jvmti, jni, &current->marking, plan);
        (*jni)->PopLocalFrame(jni, NULL);
    }
    (*jni)->ExceptionClear(jni);
    current->setup_cpu_ns = rs_thread_cpu_ns() - cpu_before;
    if (!failure && !rs_worker_start(&current->thread, "regionscope-map", run_survey, current))
        failure = "its thread could not be started";
    if (failure)
        free_survey();
    return failure;
}

bool rs_survey_look(rs_survey_state *state) {
    if (!current)
        return false;
    bool ended = atomic_load_explicit(&current->ended, memory_order_acquire);
    *state = (rs_survey_state){.ended = ended,
                               .counted = current->counted,
                               .out_of_room = ended && current->out_of_room,
                               .failure = ended ? current->failure : NULL,
                               .cpu_ns = current->setup_cpu_ns +
                                         (ended ? current->cpu_ns : rs_worker_cpu_ns(current->thread)),
                               .wall_ns = rs_now_ns() - current->began_ns};
    return true;
}

void rs_survey_interrupt(void) {
    interrupt = true;
}

void rs_survey_finish(void) {
    if (!current)
        return;
    rs_survey_interrupt();
    pthread_join(current->thread, NULL);
    free_survey();
}
