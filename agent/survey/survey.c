#include "survey/survey.h"

#include "mark/cells.h"
#include "mark/worker.h"
#include "os/clock.h"
#include "survey/pacer.h"
#include "survey/trace.h"

/* Candidates are chosen anew after so many surveys, or if the live bytes should have grown by this part. Once
 * they have turned out not to fit, so many surveys do not even try the last one's. */
enum { MOST_REUSES = 16, GROWTH_PART = 10, SURVEYS_WITHOUT_REUSE = 3 };
/* The second pass's counts replace those of the first if they are this much newer. */
#define NEWER_NS RS_SECOND

typedef struct survey {
    rs_survey_order order;
    pthread_t thread;
    uint64_t began_ns, setup_cpu_ns;
    uint64_t counted_ns; /* the time of the last counts that went to the sink */
    _Atomic uint64_t expected_bytes;
    _Atomic bool counted;
    _Atomic bool ended; /* publishes the two below */
    bool out_of_room;
    const char *failure;
    rs_pacer pacer;
    rs_task task;
    rs_sketch sketch;
    rs_marking marking;
} survey;

/* What one survey leaves to the next. */
typedef struct choice {
    rs_candidates candidates;
    rs_sketch sketch; /* of the first pass that measured them */
    unsigned reuses_left, reuses_to_skip;
} choice;

static survey *current;
static choice *last_choice;
static _Atomic bool interrupt;

/* False if the pass has no result: the survey then has a failure. */
static bool run_pass(survey *run, rs_pass pass, const _Atomic uint64_t *expected, rs_trace_result *result) {
    rs_marking *marking = &run->marking;
    /* The second pass is a second opinion on the first. */
    bool has_second = pass == RS_PASS_PATHS && !run->order.take_waste;
    *result = rs_trace(&run->task, &(rs_trace_order){pass, expected, !has_second, marking->epochs});
    marking->time_ns = result->middle_ns;
    marking->timestamp_ms = rs_wall_ms() - (int64_t)((rs_now_ns() - result->middle_ns) / RS_MS);
    marking->quality = RS_ESTIMATED;
    if (result->outcome == RS_TRACE_OVERTAKEN || marking->mark.ending == RS_MARK_OUT_OF_TIME)
        run->failure = rs_ending_text(RS_MARK_STARTING_OVER);
    return result->outcome == RS_TRACE_WHOLE;
}

static bool need(survey *run, bool granted) {
    rs_mark_need(&run->marking.mark, granted);
    return granted && rs_worker_look(run->marking.mark.workers);
}

static bool give_counts(survey *run) {
    rs_marking *marking = &run->marking;
    const rs_marking_sink *sink = &run->order.sink;
    if (sink->take_counts && (!run->counted || marking->time_ns - run->counted_ns > NEWER_NS)) {
        if (!need(run, (marking->mark.pass != RS_PASS_SETS || rs_count_by_class(&marking->mark)) &&
                           sink->take_counts(marking)))
            return false;
        run->counted_ns = marking->time_ns;
    }
    run->counted = true;
    return true;
}

static bool measure_candidates(survey *run, const _Atomic uint64_t *expected, rs_trace_result *result) {
    rs_mark *mark = &run->marking.mark;
    if (!need(run, rs_install_candidates(mark, &last_choice->candidates)) ||
        !run_pass(run, RS_PASS_SETS, expected, result))
        return false;
    rs_sketch_cells(mark, &run->sketch);
    return give_counts(run);
}

static bool may_reuse(const survey *run) {
    uint64_t then = last_choice->sketch.live_bytes;
    bool skipping = last_choice->reuses_to_skip;
    last_choice->reuses_to_skip -= skipping;
    return !skipping && last_choice->reuses_left && run->expected_bytes <= then + then / GROWTH_PART;
}

/* With the last survey's candidates one pass is enough, unless that shows them not to fit any more. */
static bool find_holders(survey *run) {
    rs_mark *mark = &run->marking.mark;
    const _Atomic uint64_t *expected = &run->expected_bytes;
    _Atomic uint64_t found = 0;
    rs_trace_result result;
    if (may_reuse(run)) {
        last_choice->reuses_left--;
        if (!measure_candidates(run, expected, &result))
            return false;
        if (!rs_sketch_outgrown(&last_choice->sketch, &run->sketch))
            return true;
        last_choice->reuses_to_skip = SURVEYS_WITHOUT_REUSE;
        found = result.live_bytes;
        expected = &found;
    }
    last_choice->reuses_left = 0;
    if (!need(run, rs_mark_forget_labels(mark)) || !run_pass(run, RS_PASS_PATHS, expected, &result) ||
        (result.believed && !give_counts(run)))
        return false;
    found = result.live_bytes;
    if (!need(run, rs_choose_candidates(mark, &last_choice->candidates)) ||
        !measure_candidates(run, &found, &result))
        return false;
    last_choice->sketch = run->sketch;
    /* Candidates from a pass that missed much serve this once. */
    last_choice->reuses_left = result.live_bytes <= found + found / GROWTH_PART ? MOST_REUSES : 0;
    return true;
}

static bool find_waste(survey *run) {
    rs_mark *mark = &run->marking.mark;
    rs_trace_result result;
    rs_meter *meter = rs_meter_open(mark, run->order.waste_facts);
    bool done = need(run, meter) && run_pass(run, RS_PASS_PATHS, &run->expected_bytes, &result) &&
                need(run, run->order.take_waste(&run->marking, meter));
    mark->plan.inspector = NULL;
    rs_meter_close(meter);
    return done;
}

static void run_passes(survey *run) {
    rs_trace_result result;
    run->marking.candidates = &last_choice->candidates;
    bool done = run->order.take_waste ? find_waste(run)
                : run->order.with_holders
                    ? find_holders(run) && need(run, run->order.sink.take_holders(&run->marking))
                    : run_pass(run, RS_PASS_PLAIN, &run->expected_bytes, &result) && give_counts(run);
    rs_ending ending = run->marking.mark.ending;
    run->out_of_room = !done && ending == RS_MARK_OUT_OF_ROOM;
    run->failure = done || run->failure ? run->failure : rs_ending_text(ending);
}

static void *run_survey(void *argument) {
    survey *run = argument;
    if (!run->order.pressing)
        rs_lower_priority();
    rs_task_start(&run->task, &run->marking.mark);
    run_passes(run);
    rs_task_finish(&run->task);
    /* Whoever is waiting for this thread does that at a higher priority. */
    if (!interrupt)
        rs_marking_close(&run->marking);
    rs_pacer_count(&run->pacer);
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
    const char *failure = rs_ending_text(RS_MARK_OUT_OF_ROOM);
    uint64_t cpu_before = rs_thread_cpu_ns();
    last_choice = last_choice ? last_choice : rs_reserve(sizeof *last_choice);
    current = last_choice ? rs_reserve(sizeof *current) : NULL;
    if (!current)
        return failure;
    interrupt = false;
    current->order = *order;
    current->began_ns = rs_now_ns();
    current->expected_bytes = order->expected_bytes;
    rs_mark_plan plan = {.workers = order->workers,
                         .concurrent = true,
                         .with_holders = order->with_holders || order->take_waste,
                         .interrupt = &interrupt,
                         .pace = rs_pacer_pace,
                         .pacer = &current->pacer};
    /* The classes are let go again: a survey must not keep the JVM from unloading them. */
    if ((*jni)->PushLocalFrame(jni, 16) == JNI_OK) {
        failure = rs_marking_open(context->jvmti, jni, &current->marking, plan);
        (*jni)->PopLocalFrame(jni, NULL);
    }
    (*jni)->ExceptionClear(jni);
    current->setup_cpu_ns = rs_thread_cpu_ns() - cpu_before;
    rs_pacer_start(&current->pacer, current->setup_cpu_ns, &interrupt);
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
                               .paced = current->pacer.limited,
                               .cpu_ns = current->setup_cpu_ns + current->pacer.cpu_ns,
                               .wall_ns = rs_now_ns() - current->began_ns};
    return true;
}

void rs_survey_expect(uint64_t bytes, bool firm) {
    if (firm || bytes < current->expected_bytes)
        current->expected_bytes = bytes;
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

void rs_survey_forget(void) {
    rs_release(last_choice, sizeof *last_choice);
    last_choice = NULL;
}
