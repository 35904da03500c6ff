/* Decides whether to survey, to scan or to wait, and says why. */
#include "hotspot/heap.h"
#include "hotspot/layout_probe.h"
#include "liveness/liveness.h"
#include "liveness/memory_budget.h"
#include "liveness/results.h"
#include "liveness/scanning.h"
#include "liveness/schedule.h"
#include "os/clock.h"
#include "os/limits.h"
#include "survey/survey.h"

/* A survey is starved if it has had less than this part of a CPU for so long. One below the application's
 * priority makes way for an urgent one sooner. */
enum { STARVED_PART = 40, SLOW_PART = 4 };
#define STARVED_NS (20 * RS_SECOND)
#define STARVED_TEXT "it was starved of CPU, or the collector never rested"
/* So is one for which the collector has stopped the JVM half of the time, and this long. */
#define STOPPED_NS (5 * RS_SECOND)
#define SLOW_NS (2 * RS_SECOND)

static struct {
    bool ready;
    rs_scanning scanning;
    rs_schedule schedule;
    uint64_t frames;                    /* on all stacks, at the last marking */
    bool urgent;                        /* the survey under way */
    bool counts;                        /* it is to publish live bytes, and not holders alone */
    bool brief;                         /* it is to publish them alone: see rs_schedule_brief */
    uint32_t counts_begun, counts_paid; /* its first pass, and its recounts */
    uint64_t paid_cpu_ns;
    uint64_t paused_ns; /* by the collector, before it began */
    bool starved;       /* it has been told to give up for that */
    bool crowded;       /* the last survey gave no figures, so the next does not yield to the application */
    bool unlabelled;    /* the last one's labels did not fit, so the next does without */
    bool no_figures;    /* the published reason is about figures, so new ones withdraw it */
    char no_holders[sizeof((rs_scan_plan *)0)->survey_reason]; /* why the survey under way measures none */
} stage;

static _Atomic bool interrupted;

static void turn_off(rs_snapshot *snapshot, const char *reason) {
    rs_feature_set(&snapshot->features, RS_FEATURE_SCAN, reason);
    rs_feature_set(&snapshot->features, RS_FEATURE_SURVEY, reason);
}

static bool is_off(const rs_snapshot *snapshot) {
    return snapshot->features.reason[RS_FEATURE_SCAN][0] != '\0';
}

/* What only a marking needs is looked up at the first one, not at start-up. */
static bool get_ready(rs_context *context) {
    jthread self = NULL;
    if (!stage.ready && !is_off(context->snapshot)) {
        if ((*context->jvmti)->GetCurrentThread(context->jvmti, &self) == JVMTI_ERROR_NONE)
            stage.scanning.thread = (*context->jni)->NewGlobalRef(context->jni, self);
        stage.ready = stage.scanning.thread && rs_roots_open(stage.scanning.thread);
        if (!stage.ready)
            turn_off(context->snapshot, "the JVM's roots failed the layout self-check");
    }
    if (stage.ready) {
        stage.scanning.cpus = rs_cpu_limit();
        stage.frames = rs_frame_count();
    }
    return stage.ready;
}

static uint64_t pause_limit(const rs_context *context) {
    int64_t chosen = context->options->pause_ns;
    return chosen >= 0 ? (uint64_t)chosen : context->snapshot->jvm.default_pause_ns;
}

/* Reading the process's CPU time takes longer the more threads it has, so it is left out at most refreshes.
 */
static rs_activity activity(const rs_snapshot *snapshot, bool with_cpu) {
    int64_t kept = snapshot->collections.known ? snapshot->collections.used_after_bytes : 0;
    return (rs_activity){rs_now_ns(),
                         rs_heap_pause_count(),
                         snapshot->heap.used_bytes,
                         with_cpu ? rs_process_cpu_ns() : 0,
                         kept > 0 ? (uint64_t)kept : 0,
                         snapshot->jvm.max_heap_bytes};
}

static uint64_t paused_ns(const rs_collections *collections) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < collections->group_count; i++)
        sum += collections->groups[i].pause_ns;
    return sum;
}

static bool is_starved(const rs_snapshot *snapshot, const rs_survey_state *survey) {
    uint64_t stopped_ns = paused_ns(&snapshot->collections) - stage.paused_ns;
    return (survey->wall_ns > STARVED_NS && survey->cpu_ns &&
            survey->cpu_ns < survey->wall_ns / STARVED_PART) ||
           (stopped_ns > STOPPED_NS && stopped_ns > survey->wall_ns / 2);
}

static void say_why(rs_snapshot *snapshot, bool no_figures, const char *failure) {
    rs_scan_plan *plan = &snapshot->scan.plan;
    (void)snprintf(plan->survey_reason, sizeof plan->survey_reason, "the last survey gave no %s: %s",
                   no_figures ? "figures" : "holders", failure);
    stage.no_figures = no_figures;
}

static void note_figures(rs_snapshot *snapshot, const rs_activity *now) {
    rs_schedule_counted(&stage.schedule, now, snapshot->scan.live_bytes);
    if (stage.no_figures)
        snapshot->scan.plan.survey_reason[0] = '\0';
}

static void take_survey_results(rs_snapshot *snapshot, const rs_survey_state *survey) {
    bool count_ended = survey->counts > stage.counts_paid;
    if (count_ended) {
        rs_schedule_pay_count(&stage.schedule, survey->counting_cpu_ns - stage.paid_cpu_ns);
        stage.counts_paid = survey->counts;
        stage.paid_cpu_ns = survey->counting_cpu_ns;
    }
    if (rs_results_take(snapshot)) {
        rs_activity now = activity(snapshot, false);
        snapshot->scan.duration_ns = now.now_ns - stage.schedule.began.now_ns;
        snapshot->scan.plan.surveys++;
        note_figures(snapshot, &now);
    }
    if (count_ended && survey->recount_failure && !stage.starved) {
        say_why(snapshot, true, survey->recount_failure);
        rs_schedule_missed(&stage.schedule);
    }
}

static void end_survey(rs_snapshot *snapshot, const rs_survey_state *survey, const char *failure) {
    rs_scan_plan *plan = &snapshot->scan.plan;
    rs_survey_finish();
    take_survey_results(snapshot, survey);
    bool uncounted = !survey->counted || survey->recount_failure;
    if (failure)
        say_why(snapshot, uncounted && stage.counts, failure);
    else if (!uncounted)
        memcpy(plan->survey_reason, stage.no_holders, sizeof plan->survey_reason);
    stage.no_figures &= uncounted;
    stage.crowded = failure != NULL;
    stage.unlabelled = stage.brief ? stage.unlabelled : survey->out_of_room && !survey->counted;
    rs_activity now = activity(snapshot, true);
    rs_schedule_surveyed(&stage.schedule, &now,
                         &(rs_survey_cost){.cpu_ns = survey->cpu_ns,
                                           .wall_ns = survey->wall_ns,
                                           .holders_cpu_ns = survey->cpu_ns - survey->counting_cpu_ns,
                                           .cpus = stage.scanning.cpus,
                                           .urgent = stage.urgent || stage.counts_begun > 1,
                                           .brief = stage.brief,
                                           .finished = !failure,
                                           .uncounted = uncounted});
}

/* Without a word, since something better takes its place. */
static void cancel_survey(rs_snapshot *snapshot) {
    rs_survey_state survey;
    if (!rs_survey_look(&survey))
        return;
    rs_survey_finish();
    take_survey_results(snapshot, &survey);
}

static void start_survey(rs_context *context, bool urgent, bool counts) {
    rs_snapshot *snapshot = context->snapshot;
    rs_memory_budget budget = rs_memory_budget_now(&snapshot->heap, 0);
    char lack[sizeof stage.no_holders];
    (void)snprintf(stage.no_holders, sizeof stage.no_holders, "%s",
                   stage.unlabelled ? "measuring the holders needed more memory than there is to spare" : "");
    bool with_holders =
        !stage.unlabelled && rs_memory_suffices(&budget, true, stage.no_holders, sizeof stage.no_holders);
    if (!with_holders && !counts)
        return;
    rs_activity now = activity(snapshot, false);
    stage.brief = urgent && rs_schedule_brief(&stage.schedule, &now);
    rs_survey_order order = {
        .expected_bytes = rs_schedule_expected(&stage.schedule, &now),
        .pressing = urgent || stage.crowded,
        .label_bytes = with_holders && !stage.brief ? budget.label_bytes : 0,
        .sink = {counts ? rs_results_sink.take_counts : NULL, rs_results_sink.take_holders}};
    uint64_t cpu_before = rs_thread_cpu_ns();
    stage.urgent = urgent;
    stage.counts = counts;
    stage.starved = false;
    stage.counts_begun = 1;
    stage.counts_paid = 0;
    stage.paid_cpu_ns = 0;
    stage.paused_ns = paused_ns(&snapshot->collections);
    rs_schedule_began(&stage.schedule, &now, urgent);
    const char *failure =
        rs_memory_suffices(&budget, false, lack, sizeof lack) ? rs_survey_start(context, &order) : lack;
    rs_feature_set(&snapshot->features, RS_FEATURE_SURVEY, failure);
    uint64_t cpu_ns = rs_thread_cpu_ns() - cpu_before;
    if (failure)
        end_survey(snapshot, &(rs_survey_state){.counts = 1, .cpu_ns = cpu_ns, .counting_cpu_ns = cpu_ns},
                   failure);
}

static void recount(const rs_snapshot *snapshot) {
    rs_memory_budget budget = rs_memory_budget_now(&snapshot->heap, 0);
    rs_activity now = activity(snapshot, false);
    if (!rs_memory_suffices(&budget, false, NULL, 0) ||
        !rs_survey_recount(rs_schedule_expected(&stage.schedule, &now)))
        return;
    rs_schedule_began(&stage.schedule, &now, true);
    stage.counts_begun++;
}

static bool scan(rs_context *context, const rs_scan_order *order) {
    rs_snapshot *snapshot = context->snapshot;
    cancel_survey(snapshot);
    rs_activity before = activity(snapshot, false);
    bool finished = rs_scan_run(&stage.scanning, context, order);
    rs_activity now = activity(snapshot, true);
    if (finished) {
        rs_schedule_began(&stage.schedule, &before, false);
        note_figures(snapshot, &now);
    }
    rs_schedule_scanned(&stage.schedule, &now, order->requested ? 0 : now.now_ns - before.now_ns, finished);
    return finished;
}

const char *rs_scan_now(rs_context *context, uint64_t max_pause_ns, bool with_holders) {
    if (!get_ready(context))
        return context->snapshot->features.reason[RS_FEATURE_SCAN];
    rs_scan_order order = {true, with_holders, max_pause_ns, stage.frames};
    return rs_scan_fits(&stage.scanning, context, &order) && scan(context, &order)
               ? NULL
               : context->snapshot->scan.plan.reason;
}

void rs_scan_interrupt(void) {
    interrupted = true;
    rs_survey_interrupt();
}

/* Scans as far as pause= allows, and leaves the rest to a survey. */
static void mark_unasked(rs_context *context, bool urgent) {
    rs_scan_order order = {false, true, pause_limit(context), stage.frames};
    order.with_holders = order.limit_ns && rs_scan_fits(&stage.scanning, context, &order);
    bool scanned = order.limit_ns && rs_scan_fits(&stage.scanning, context, &order) && scan(context, &order);
    if (!(scanned && order.with_holders) && !interrupted)
        start_survey(context, urgent && !scanned, !scanned);
}

static bool is_urgent(const rs_context *context) {
    rs_activity now = activity(context->snapshot, false);
    return rs_schedule_urgent(&stage.schedule, context->options, &now) && !interrupted;
}

static void watch_survey(rs_context *context, const rs_survey_state *survey) {
    rs_snapshot *snapshot = context->snapshot;
    take_survey_results(snapshot, survey);
    bool urgent = is_urgent(context);
    if (survey->ended) {
        end_survey(snapshot, survey, stage.starved && survey->failure ? STARVED_TEXT : survey->failure);
    } else if (is_starved(snapshot, survey)) {
        /* It may take long even to end, so it is not waited for. */
        stage.starved = true;
        rs_survey_interrupt();
        (void)snprintf(snapshot->scan.plan.survey_reason, sizeof snapshot->scan.plan.survey_reason,
                       "a survey is being given up: " STARVED_TEXT);
    } else if (urgent && !stage.urgent && survey->wall_ns > SLOW_NS &&
               survey->cpu_ns < survey->wall_ns / SLOW_PART) {
        cancel_survey(snapshot);
        start_survey(context, true, true);
    } else if (urgent && stage.counts && survey->counted && stage.counts_paid == stage.counts_begun) {
        recount(snapshot);
    }
}

static void consider(rs_context *context, bool in_turn) {
    rs_survey_state survey;
    if (rs_survey_look(&survey)) {
        watch_survey(context, &survey);
        return;
    }
    bool urgent = is_urgent(context);
    in_turn |= urgent;
    rs_activity now = activity(context->snapshot, in_turn);
    bool due = in_turn && !interrupted && rs_schedule_due(&stage.schedule, context->options, &now);
    if (!(due || urgent) || !get_ready(context))
        return;
    if (due)
        mark_unasked(context, urgent);
    else
        start_survey(context, true, true);
}

static void refresh(rs_context *context) {
    if (is_off(context->snapshot))
        return;
    uint64_t revision = context->snapshot->scan.revision;
    consider(context, context->options->scan == RS_SCAN_PERIODIC);
    rs_results_expire(context->snapshot, revision == context->snapshot->scan.revision);
}

static void digest(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    rs_survey_state survey;
    if (is_off(snapshot))
        return;
    if (context->options->scan == RS_SCAN_AUTO && snapshot->now_ns >= stage.schedule.next_ns) {
        consider(context, true);
        rs_results_expire(snapshot, false);
    }
    if (stage.scanning.cpus == 0)
        stage.scanning.cpus = rs_cpu_limit();
    rs_scan_order order = {.requested = true, .frames = stage.frames};
    snapshot->scan.plan.predicted_pause_ns = (int64_t)rs_scan_predict(&stage.scanning, context, &order);
    snapshot->scan.plan.pause_limit_ns = pause_limit(context);
    snapshot->scan.plan.surveying = rs_survey_look(&survey);
}

static void configure(rs_context *context) {
    if (context->options->scan == RS_SCAN_OFF)
        cancel_survey(context->snapshot);
}

static void start(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    interrupted = false;
    stage.scanning.interrupt = &interrupted;
    stage.schedule = rs_schedule_start(rs_now_ns());
    rs_results_clear(snapshot);
    const char *failure =
        snapshot->heap.count ? rs_layout_open(context->jni) : snapshot->features.reason[RS_FEATURE_REGIONS];
    turn_off(snapshot, failure            ? failure
                       : rs_stacks_open() ? NULL
                                          : "this JVM does not describe its threads");
}

static void stop(rs_context *context) {
    rs_survey_finish();
    if (context->exiting)
        return;
    rs_results_clear(context->snapshot);
    if (stage.scanning.thread)
        (*context->jni)->DeleteGlobalRef(context->jni, stage.scanning.thread);
    memset(&stage, 0, sizeof stage);
}

const rs_stage rs_liveness_stage = {
    .start = start, .configure = configure, .refresh = refresh, .digest = digest, .stop = stop};
