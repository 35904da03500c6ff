/* Carries out what the schedule decides, and the scans that are asked for. */
#include "hotspot/layout_probe.h"
#include "liveness/application.h"
#include "liveness/liveness.h"
#include "liveness/results.h"
#include "liveness/reveal.h"
#include "liveness/scanning.h"
#include "liveness/sites.h"
#include "liveness/surveying.h"
#include "liveness/waste_survey.h"
#include "os/account.h"
#include "os/clock.h"
#include "os/limits.h"
#include "survey/survey.h"

static struct {
    bool ready;
    rs_scanning scanning;
    rs_surveying surveying;
    rs_schedule schedule;
    rs_means means;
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
        rs_account_review();
        stage.means.cpus = stage.scanning.cpus = rs_cpu_limit();
        stage.frames = rs_frame_count();
    }
    return stage.ready;
}

static uint64_t pause_limit(const rs_context *context) {
    int64_t chosen = context->options->pause_ns;
    if (chosen == RS_PAUSE_AUTO)
        return context->snapshot->jvm.default_pause_ns;
    return chosen == RS_PAUSE_LAST_RESORT ? 0 : (uint64_t)chosen;
}

/* If it fits. The survey under way ends first: its memory may be what a scan lacks. */
static bool scan(rs_context *context, const rs_scan_order *order, rs_job job) {
    rs_snapshot *snapshot = context->snapshot;
    if (!rs_scan_fits_pause(&stage.scanning, context, order))
        return false;
    rs_surveying_cancel(&stage.surveying, snapshot);
    if (!rs_scan_fits_memory(&stage.scanning, context, order))
        return false;
    rs_activity before = rs_activity_now(snapshot, &stage.means, true);
    if (order->with_holders)
        rs_sites_prepare(snapshot);
    bool finished = rs_scan_run(&stage.scanning, context, order);
    rs_activity now = rs_activity_now(snapshot, &stage.means, false);
    if (finished) {
        rs_schedule_began(&stage.schedule, &before, job, RS_NEED_IN_TURN);
        rs_schedule_found(&stage.schedule, &now, RS_JOB_COUNT, snapshot->scan.live_bytes);
    }
    if (finished && order->with_holders)
        rs_schedule_found(&stage.schedule, &now, RS_JOB_HOLDERS, snapshot->scan.live_bytes);
    rs_schedule_scanned(&stage.schedule, &now, job <= RS_JOB_HOLDERS ? now.now_ns - before.now_ns : 0);
    return finished;
}

const char *rs_scan_now(rs_context *context, uint64_t max_pause_ns, bool with_holders) {
    if (!get_ready(context))
        return context->snapshot->features.reason[RS_FEATURE_SCAN];
    rs_scan_order order = {true, with_holders, max_pause_ns, stage.frames, false};
    return scan(context, &order, RS_JOB_NONE) ? NULL : context->snapshot->scan.plan.reason;
}

void rs_scan_for_black_box(rs_context *context, uint64_t max_pause_ns) {
    uint64_t until_ns = rs_now_ns() + max_pause_ns;
    uint64_t now_ns = 0;
    if (rs_scan_now(context, max_pause_ns, true) && (now_ns = rs_now_ns()) < until_ns)
        (void)rs_scan_now(context, until_ns - now_ns, false);
}

const char *rs_waste_now(rs_context *context) {
    if (!get_ready(context) || is_off(context->snapshot))
        return context->snapshot->features.reason[RS_FEATURE_SCAN];
    rs_waste_ask(context->snapshot);
    return NULL;
}

void rs_scan_interrupt(void) {
    interrupted = true;
    rs_survey_interrupt();
}

static void scan_as_last_resort(rs_context *context, const rs_decision *decision) {
    rs_activity now = rs_activity_now(context->snapshot, &stage.means, true);
    const rs_scan_plan *plan = &context->snapshot->scan.plan;
    uint64_t pauses = plan->scans + plan->abandoned;
    rs_schedule_began(&stage.schedule, &now, decision->job, decision->need);
    scan(context, &(rs_scan_order){false, true, decision->pause_limit_ns, stage.frames, true}, decision->job);
    now = rs_activity_now(context->snapshot, &stage.means, false);
    rs_schedule_tried_last_resort(&stage.schedule, &now, plan->scans + plan->abandoned != pauses);
}

/* In its turn a job is a scan as far as pause= allows, and leaves the rest to a survey. */
static void run_job(rs_context *context, const rs_decision *decision) {
    uint64_t limit_ns = decision->need == RS_NEED_IN_TURN ? pause_limit(context) : 0;
    rs_scan_order order = {false, decision->job == RS_JOB_HOLDERS, limit_ns, stage.frames, false};
    order.with_holders &= limit_ns && rs_scan_fits_pause(&stage.scanning, context, &order);
    bool scanned = limit_ns && scan(context, &order, decision->job);
    if (interrupted || (scanned && (order.with_holders || decision->job == RS_JOB_COUNT)))
        return;
    if (decision->job == RS_JOB_HOLDERS)
        rs_sites_prepare(context->snapshot);
    rs_surveying_start(&stage.surveying, context, decision, !scanned);
}

static void report(rs_snapshot *snapshot, const rs_decision *decision) {
    rs_scan_plan *plan = &snapshot->scan.plan;
    rs_survey_state survey;
    plan->surveying = rs_survey_look(&survey);
    plan->due_ns = decision->due_ns;
    (void)snprintf(plan->survey_reason, sizeof plan->survey_reason, "%s", decision->reason);
    if (plan->pause_limit_ns && decision->short_of_memory)
        (void)snprintf(plan->reason, sizeof plan->reason, "%s", decision->reason);
}

static void follow_schedule(rs_context *context, bool with_cpu) {
    rs_snapshot *snapshot = context->snapshot;
    bool surveying = rs_surveying_watch(&stage.surveying, snapshot);
    rs_activity now = rs_activity_now(snapshot, &stage.means, with_cpu);
    rs_decision decision = rs_schedule_decide(&stage.schedule, context->options, &now, surveying);
    bool last_resort = decision.job == RS_JOB_LAST_RESORT;
    bool may_start = !surveying || last_resort || rs_surveying_is_slow(&stage.surveying);
    if (!surveying && decision.job == RS_JOB_NONE && context->options->scan != RS_SCAN_OFF)
        rs_waste_consider(snapshot, &now);
    bool for_waste = snapshot->waste.asked ? !last_resort : decision.job == RS_JOB_NONE;
    if (snapshot->waste.measuring && for_waste && !surveying && !interrupted && get_ready(context)) {
        rs_surveying_start_waste(&stage.surveying, context);
    } else if (decision.job != RS_JOB_NONE && may_start && !interrupted && get_ready(context)) {
        if (surveying && !last_resort) {
            rs_surveying_cancel(&stage.surveying, snapshot);
            decision.pressing = true;
        }
        (last_resort ? scan_as_last_resort : run_job)(context, &decision);
    }
    report(snapshot, &decision);
}

static void refresh(rs_context *context) {
    if (is_off(context->snapshot))
        return;
    uint64_t revision = context->snapshot->scan.revision;
    if (!context->catching_up)
        follow_schedule(context, false);
    rs_results_expire(context->snapshot, revision == context->snapshot->scan.revision);
    rs_application_refresh(context);
}

static void look_at_means(rs_context *context) {
    rs_scan_plan *plan = &context->snapshot->scan.plan;
    stage.means.watched_until_ns = context->watched_until_ns;
    stage.means.spare_bytes = rs_account_review();
    rs_scan_order order = {.requested = true, .frames = stage.frames};
    plan->predicted_pause_ns = (int64_t)rs_scan_predict(&stage.scanning, context, &order);
    plan->pause_limit_ns = pause_limit(context);
    order = (rs_scan_order){.with_holders = true, .frames = stage.frames};
    stage.means.scan_pause_ns = rs_scan_predict(&stage.scanning, context, &order);
}

static void digest(rs_context *context) {
    rs_reveal_close(false);
    if (is_off(context->snapshot))
        return;
    look_at_means(context);
    if (context->options->scan == RS_SCAN_AUTO) {
        follow_schedule(context, true);
        rs_results_expire(context->snapshot, false);
    }
}

static void configure(rs_context *context) {
    rs_application_configure(context);
    if (context->options->scan == RS_SCAN_OFF && !context->snapshot->waste.measuring)
        rs_surveying_cancel(&stage.surveying, context->snapshot);
}

static void start(rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    interrupted = false;
    stage.scanning.interrupt = &interrupted;
    stage.schedule = rs_schedule_start(rs_now_ns());
    stage.surveying = (rs_surveying){.schedule = &stage.schedule, .means = &stage.means};
    stage.scanning.cpus = rs_cpu_limit();
    stage.means = (rs_means){stage.scanning.cpus, rs_account_review(), UINT64_MAX, 0};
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
    rs_reveal_close(true);
    rs_survey_forget();
    rs_waste_clear(context->snapshot);
    rs_results_clear(context->snapshot);
    if (stage.scanning.thread)
        (*context->jni)->DeleteGlobalRef(context->jni, stage.scanning.thread);
    memset(&stage, 0, sizeof stage);
}

const rs_stage rs_liveness_stage = {
    .start = start, .configure = configure, .refresh = refresh, .digest = digest, .stop = stop};
