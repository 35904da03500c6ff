/* Decides whether to survey, to scan or to wait. */
#include "hotspot/layout_probe.h"
#include "liveness/activity.h"
#include "liveness/liveness.h"
#include "liveness/results.h"
#include "liveness/scanning.h"
#include "liveness/surveying.h"
#include "os/clock.h"
#include "os/limits.h"
#include "survey/survey.h"

static struct {
    bool ready;
    rs_scanning scanning;
    rs_surveying surveying;
    rs_schedule schedule;
    uint64_t frames; /* on all stacks, at the last marking */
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
        stage.surveying.cpus = stage.scanning.cpus = rs_cpu_limit();
        stage.frames = rs_frame_count();
    }
    return stage.ready;
}

static uint64_t pause_limit(const rs_context *context) {
    int64_t chosen = context->options->pause_ns;
    return chosen >= 0 ? (uint64_t)chosen : context->snapshot->jvm.default_pause_ns;
}

static bool scan(rs_context *context, const rs_scan_order *order) {
    rs_snapshot *snapshot = context->snapshot;
    rs_surveying_cancel(&stage.surveying, snapshot);
    rs_activity before = rs_activity_now(snapshot, false);
    bool finished = rs_scan_run(&stage.scanning, context, order);
    rs_activity now = rs_activity_now(snapshot, true);
    if (finished) {
        rs_schedule_began(&stage.schedule, &before, false);
        rs_surveying_note_figures(&stage.surveying, snapshot, &now);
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
        rs_surveying_start(&stage.surveying, context, urgent && !scanned, !scanned);
}

static void consider(rs_context *context, bool in_turn) {
    if (rs_surveying_watch(&stage.surveying, context, !interrupted))
        return;
    rs_activity now = rs_activity_now(context->snapshot, false);
    bool urgent = rs_schedule_urgent(&stage.schedule, context->options, &now) && !interrupted;
    in_turn |= urgent;
    now = rs_activity_now(context->snapshot, in_turn);
    bool due = in_turn && !interrupted && rs_schedule_due(&stage.schedule, context->options, &now);
    if (!(due || urgent) || !get_ready(context))
        return;
    if (due)
        mark_unasked(context, urgent);
    else
        rs_surveying_start(&stage.surveying, context, true, true);
}

static void refresh(rs_context *context) {
    if (is_off(context->snapshot))
        return;
    uint64_t revision = context->snapshot->scan.revision;
    if (!context->catching_up)
        consider(context, context->options->scan == RS_SCAN_PERIODIC);
    rs_results_expire(context->snapshot, revision == context->snapshot->scan.revision);
    rs_surveying_report(&stage.surveying, context->snapshot);
}

static void digest(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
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
    rs_surveying_report(&stage.surveying, snapshot);
}

static void configure(rs_context *context) {
    if (context->options->scan == RS_SCAN_OFF)
        rs_surveying_cancel(&stage.surveying, context->snapshot);
}

static void start(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    interrupted = false;
    stage.scanning.interrupt = &interrupted;
    stage.schedule = rs_schedule_start(rs_now_ns());
    stage.surveying.schedule = &stage.schedule;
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
