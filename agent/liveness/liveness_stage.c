/* Decides whether to scan, to survey or to wait, and says why. */
#include "hotspot/heap.h"
#include "hotspot/layout.h"
#include "hotspot/roots.h"
#include "liveness/liveness.h"
#include "liveness/results.h"
#include "liveness/schedule.h"
#include "os/clock.h"
#include "os/limits.h"
#include "scan/forecast.h"
#include "scan/pause.h"
#include "survey/survey.h"

#include <inttypes.h>

#define DEFAULT_PAUSE_NS (50 * RS_MS)
/* Marks are taken only if twice their size, and this much, is to spare. */
#define MEMORY_MARGIN ((uint64_t)16 << 20)

static struct {
    bool ready;
    jobject thread;
    double cpus;
    uint64_t survey_setup_ns;
    rs_forecast forecast;
    rs_schedule schedule;
} stage;

static _Atomic bool interrupted;

#define EXPLAIN(snapshot, ...)                                                                      \
    ((void)snprintf((snapshot)->scan.plan.reason, sizeof(snapshot)->scan.plan.reason, __VA_ARGS__), \
     (snapshot)->scan.plan.reason)

static void turn_off(rs_snapshot *snapshot, const char *reason) {
    rs_feature_set(&snapshot->features, RS_FEATURE_SCAN, reason);
    rs_feature_set(&snapshot->features, RS_FEATURE_SURVEY, reason);
}

static bool is_off(const rs_snapshot *snapshot) {
    return snapshot->features.reason[RS_FEATURE_SCAN][0] != '\0';
}

/* What only a scan needs is looked up at the first one, not at start-up. */
static bool get_ready(rs_context *context) {
    jthread self = NULL;
    if (stage.ready || is_off(context->snapshot))
        return stage.ready;
    if ((*context->jvmti)->GetCurrentThread(context->jvmti, &self) == JVMTI_ERROR_NONE)
        stage.thread = (*context->jni)->NewGlobalRef(context->jni, self);
    stage.ready = stage.thread && rs_roots_open(stage.thread);
    if (!stage.ready)
        turn_off(context->snapshot, "the JVM's roots failed the layout self-check");
    return stage.ready;
}

static uint64_t pause_limit(const rs_context *context) {
    const rs_jvm *jvm = &context->snapshot->jvm;
    if (context->options->pause_ns >= 0)
        return (uint64_t)context->options->pause_ns;
    if (jvm->collector == RS_COLLECTOR_SHENANDOAH || jvm->collector == RS_COLLECTOR_ZGC)
        return 0;
    return jvm->pause_goal_ns ? jvm->pause_goal_ns / 4 : DEFAULT_PAUSE_NS;
}

static rs_load current_load(const rs_context *context, bool requested) {
    const rs_snapshot *snapshot = context->snapshot;
    uint32_t workers = stage.cpus < 1                ? 1
                       : stage.cpus > RS_MAX_WORKERS ? RS_MAX_WORKERS
                                                     : (uint32_t)stage.cpus;
    if (context->options->workers && context->options->workers < workers)
        workers = context->options->workers;
    /* ZGC updates stacks lazily and frees dead pages beside a safepoint, so guessed roots are not safe there.
     */
    return (rs_load){.bytes = rs_weighted_bytes(&snapshot->heap),
                     .threads = rs_thread_count(),
                     .workers = workers,
                     .with_roots = requested || snapshot->jvm.collector == RS_COLLECTOR_ZGC,
                     .revokes_locks = snapshot->jvm.release < 17};
}

static rs_activity activity(const rs_snapshot *snapshot) {
    return (rs_activity){rs_now_ns(), rs_heap_pause_count(), snapshot->heap.used_bytes, rs_process_cpu_ns()};
}

static uint64_t whole_ms(uint64_t nanoseconds) {
    return (nanoseconds + RS_MS - 1) / RS_MS;
}

static const char *lack_of_memory(rs_snapshot *snapshot) {
    uint64_t regions = 0;
    for (uint32_t i = 0; i < snapshot->heap.count; i++)
        regions += snapshot->heap.regions[i].used != 0;
    /* The matrix of a heap whose regions all point to each other. */
    uint64_t needed =
        2 * rs_heap_map_cost(snapshot->heap.used_bytes) + regions * snapshot->heap.count * 8 + MEMORY_MARGIN;
    uint64_t spare = rs_spare_memory();
    if (needed <= spare)
        return NULL;
    return EXPLAIN(snapshot, "marking the heap needs %" PRIu64 " MiB to spare, and there are %" PRIu64,
                   needed >> 20, spare >> 20);
}

static const char *over_limit(rs_snapshot *snapshot, const char *what, const rs_load *load,
                              const rs_pause *pause) {
    uint64_t predicted = rs_forecast_pause(&stage.forecast, load);
    uint64_t advised = whole_ms(2 * (predicted > pause->limit_ns ? predicted : pause->limit_ns)) + 10;
    return EXPLAIN(snapshot,
                   "%s: it would pause the JVM for about %" PRIu64 " ms, over the limit of %" PRIu64
                   " ms; allow it with %s%" PRIu64 "ms",
                   what, whole_ms(predicted), whole_ms(pause->limit_ns),
                   pause->requested ? "--max-pause " : "pause=", advised);
}

/* Returns NULL, or why there is no result. */
static const char *scan(rs_context *context, bool requested, uint64_t limit_ns) {
    rs_snapshot *snapshot = context->snapshot;
    rs_load load = current_load(context, requested);
    rs_pause pause = {.requested = requested,
                      .with_roots = load.with_roots,
                      .workers = load.workers,
                      .limit_ns = limit_ns,
                      .leaving_ns = rs_forecast_overhead(&stage.forecast, &load) / 2,
                      .thread = stage.thread,
                      .interrupt = &interrupted};
    if (rs_forecast_pause(&stage.forecast, &load) > limit_ns) {
        const char *reason =
            over_limit(snapshot, requested ? "the scan did not start" : "no automatic scan", &load, &pause);
        if (!requested)
            rs_forecast_fade(&stage.forecast);
        return reason;
    }
    if (lack_of_memory(snapshot))
        return snapshot->scan.plan.reason;

    rs_survey_cancel();
    uint64_t began = rs_now_ns();
    const char *failure = rs_pause_scan(context, &pause);
    rs_activity now = activity(snapshot);
    uint64_t own_ns = pause.stall_ns - pause.waiting_ns;
    rs_schedule_scanned(&stage.schedule, &now, requested ? 0 : now.now_ns - began, !failure);
    if (!failure) {
        rs_forecast_learn(&stage.forecast, &load, own_ns, pause.marking_ns);
        snapshot->scan.plan.reason[0] = '\0';
        snapshot->scan.plan.scans++;
        return NULL;
    }
    snapshot->scan.plan.abandoned += pause.stall_ns != 0;
    if (!pause.out_of_time)
        return EXPLAIN(snapshot, "the scan gave up: %s", failure);
    rs_forecast_learn_limit(&stage.forecast, &load, own_ns, pause.marking_ns, pause.marked_bytes);
    return over_limit(snapshot, "the scan gave up", &load, &pause);
}

const char *rs_scan_now(rs_context *context, uint64_t max_pause_ns, bool with_holders) {
    (void)with_holders;
    if (!get_ready(context))
        return context->snapshot->features.reason[RS_FEATURE_SCAN];
    stage.cpus = rs_cpu_limit();
    rs_heap_stage.refresh(context);
    return scan(context, true, max_pause_ns);
}

void rs_scan_interrupt(void) {
    interrupted = true;
    rs_survey_interrupt();
}

static void scan_or_survey(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    stage.cpus = rs_cpu_limit();
    if (!scan(context, false, pause_limit(context)) || interrupted)
        return;
    uint64_t began = rs_thread_cpu_ns();
    const char *failure = lack_of_memory(snapshot);
    failure = failure ? failure : rs_survey_start(context);
    rs_feature_set(&snapshot->features, RS_FEATURE_SURVEY, failure);
    stage.survey_setup_ns = rs_thread_cpu_ns() - began;
    rs_activity now = activity(snapshot);
    if (failure)
        rs_schedule_surveyed(&stage.schedule, &now, stage.survey_setup_ns, stage.cpus);
}

static void consider(rs_context *context) {
    if (rs_survey_running() || interrupted)
        return;
    rs_activity now = activity(context->snapshot);
    if (rs_schedule_due(&stage.schedule, context->options, &now) && get_ready(context))
        scan_or_survey(context);
}

static void refresh(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    if (is_off(snapshot))
        return;
    rs_results_expire(snapshot);
    uint64_t cpu_ns = 0;
    if (rs_survey_collect(snapshot, &cpu_ns)) {
        rs_activity now = activity(snapshot);
        rs_schedule_surveyed(&stage.schedule, &now, cpu_ns + stage.survey_setup_ns, stage.cpus);
    }
    if (context->options->scan == RS_SCAN_PERIODIC)
        consider(context);
}

static void digest(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    if (is_off(snapshot))
        return;
    /* Not at each refresh: reading the process's CPU time takes longer the more threads it has. */
    if (context->options->scan == RS_SCAN_AUTO && snapshot->now_ns >= stage.schedule.next_ns)
        consider(context);
    if (stage.cpus == 0)
        stage.cpus = rs_cpu_limit();
    rs_load load = current_load(context, true);
    snapshot->scan.plan.predicted_pause_ns = (int64_t)rs_forecast_pause(&stage.forecast, &load);
    snapshot->scan.plan.pause_limit_ns = pause_limit(context);
    snapshot->scan.plan.surveying = rs_survey_running();
}

static void configure(rs_context *context) {
    if (context->options->scan == RS_SCAN_OFF)
        rs_survey_cancel();
}

static void start(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    interrupted = false;
    stage.schedule = rs_schedule_start(rs_now_ns());
    rs_results_clear(snapshot);
    const char *failure =
        snapshot->heap.count ? rs_layout_open(context->jni) : snapshot->features.reason[RS_FEATURE_REGIONS];
    turn_off(snapshot, failure            ? failure
                       : rs_stacks_open() ? NULL
                                          : "this JVM does not describe its threads");
}

static void stop(rs_context *context) {
    rs_survey_cancel();
    if (context->exiting)
        return;
    rs_results_clear(context->snapshot);
    if (stage.thread)
        (*context->jni)->DeleteGlobalRef(context->jni, stage.thread);
    memset(&stage, 0, sizeof stage);
}

const rs_stage rs_liveness_stage = {
    .start = start, .configure = configure, .refresh = refresh, .digest = digest, .stop = stop};
