#include "survey/survey.h"

#include "os/clock.h"
#include "survey/trace.h"

#define NO_RECOUNT UINT64_MAX
#define TOO_LATE (UINT64_MAX - 1)

typedef struct survey {
    rs_survey_order order;
    pthread_t thread;
    uint64_t began_ns, setup_cpu_ns;
    _Atomic bool counted;
    _Atomic(const char *) recount_failure;
    _Atomic uint64_t recount_bytes; /* expected by the recount that is wanted, or one of the two above */
    _Atomic uint64_t
        most_expected; /* since the last count was asked for; only the agent's thread stores it */
    _Atomic uint64_t counting_cpu_ns;
    _Atomic uint32_t counts; /* publishes the one above, and recount_failure */
    _Atomic bool ended;      /* publishes the three below */
    bool out_of_room;
    const char *failure;
    uint64_t cpu_ns;
    rs_interlude recounting;
    rs_candidates candidates;
    rs_marking marking;
} survey;

static survey *current;
static _Atomic bool interrupt;

static const char no_memory[] = "there is no memory for the results";
static const char no_marks[] = "there is no memory for the marks";

static const char *run_pass(rs_marking *marking, rs_pass pass, uint64_t expected_bytes,
                            const rs_interlude *interlude) {
    rs_trace_outcome outcome = rs_trace(&marking->mark, pass, expected_bytes, marking->epochs, interlude);
    rs_ending ending = atomic_load(&marking->mark.ending);
    marking->timestamp_ms = rs_wall_ms();
    marking->quality = RS_ESTIMATED;
    if (outcome == RS_TRACE_OVERTAKEN || ending == RS_MARK_OUT_OF_TIME)
        return "objects were moved or unlinked faster than it could follow them";
    if (ending == RS_MARK_OUT_OF_ROOM)
        return "its tables needed more memory than there is to spare";
    return outcome == RS_TRACE_WHOLE ? NULL : "it was stopped";
}

static const char *count(const survey *run, rs_marking *marking, uint64_t expected_bytes) {
    const rs_marking_sink *sink = &run->order.sink;
    const char *failure = run_pass(marking, marking->mark.plan.label_bytes ? RS_PASS_PATHS : RS_PASS_PLAIN,
                                   expected_bytes, NULL);
    return failure || !sink->take_counts || sink->take_counts(marking) ? failure : no_memory;
}

static void end_count(survey *run, uint64_t cpu_ns) {
    run->counting_cpu_ns += cpu_ns;
    run->counts++;
}

/* With marks of its own, so that those of the holders are only a little older afterwards. */
static void recount_if_wanted(void *argument) {
    survey *run = argument;
    uint64_t expected_bytes = atomic_load_explicit(&run->recount_bytes, memory_order_relaxed);
    if (expected_bytes == NO_RECOUNT)
        return;
    uint64_t cpu_before = rs_thread_cpu_ns();
    rs_marking *marking = rs_reserve(sizeof *marking);
    bool opened = marking && rs_marking_open_beside(marking, &run->marking);
    run->recount_failure = opened ? count(run, marking, expected_bytes) : no_marks;
    if (marking)
        rs_mark_close(&marking->mark);
    rs_release(marking, sizeof *marking);
    run->recount_bytes = NO_RECOUNT;
    uint64_t cpu_ns = rs_thread_cpu_ns() - cpu_before;
    run->recounting.cpu_ns += cpu_ns;
    end_count(run, cpu_ns);
}

static const char *measure_holders(survey *run) {
    rs_marking *marking = &run->marking;
    marking->candidates = &run->candidates;
    if (!rs_choose_candidates(&marking->mark, &run->candidates))
        return no_memory;
    const char *failure = run_pass(
        marking, RS_PASS_SETS, rs_mark_live_bytes(&marking->mark, &marking->mark.by_class), &run->recounting);
    return failure || run->order.sink.take_holders(marking) ? failure : no_memory;
}

static const char *run_passes(survey *run) {
    const char *failure = count(run, &run->marking, run->order.expected_bytes);
    run->counted = !failure;
    end_count(run, rs_thread_cpu_ns());
    if (!failure && run->order.label_bytes)
        failure = measure_holders(run);
    run->out_of_room = atomic_load(&run->marking.mark.ending) == RS_MARK_OUT_OF_ROOM;
    for (uint64_t none = NO_RECOUNT; !atomic_compare_exchange_strong(&run->recount_bytes, &none, TOO_LATE);
         none = NO_RECOUNT)
        recount_if_wanted(run);
    return failure;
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
    const char *failure = no_marks;
    uint64_t cpu_before = rs_thread_cpu_ns();
    current = rs_reserve(sizeof *current);
    if (!current)
        return failure;
    interrupt = false;
    current->order = *order;
    current->began_ns = rs_now_ns();
    current->recount_bytes = NO_RECOUNT;
    current->most_expected = UINT64_MAX;
    current->recounting = (rs_interlude){recount_if_wanted, current, 0};
    rs_mark_plan plan = {.workers = 1,
                         .concurrent = true,
                         .label_bytes = order->label_bytes,
                         .interrupt = &interrupt,
                         .most_expected = &current->most_expected};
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
    uint32_t counts = current->counts;
    *state = (rs_survey_state){.ended = ended,
                               .counts = counts,
                               .counting_cpu_ns = current->setup_cpu_ns + current->counting_cpu_ns,
                               .counted = current->counted,
                               .recount_failure = current->recount_failure,
                               .out_of_room = ended && current->out_of_room,
                               .failure = ended ? current->failure : NULL,
                               .cpu_ns = current->setup_cpu_ns +
                                         (ended ? current->cpu_ns : rs_worker_cpu_ns(current->thread)),
                               .wall_ns = rs_now_ns() - current->began_ns};
    return true;
}

bool rs_survey_recount(uint64_t expected_bytes) {
    uint64_t none = NO_RECOUNT;
    current->most_expected = UINT64_MAX;
    return atomic_compare_exchange_strong(&current->recount_bytes, &none, expected_bytes);
}

void rs_survey_expect_at_most(uint64_t bytes) {
    if (bytes < current->most_expected)
        current->most_expected = bytes;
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
