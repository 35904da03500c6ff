#include "liveness/surveying.h"

#include "hotspot/fields.h"
#include "liveness/results.h"
#include "liveness/waste_survey.h"
#include "os/account.h"
#include "os/clock.h"
#include "os/limits.h"
#include "survey/survey.h"

#include <math.h>

#define STARVED_TEXT "it was starved of CPU, or the collector never rested"
#define OUTRUN_TEXT "the heap filled meanwhile, and a new count came first"
/* A survey is slow at less than this share of a CPU, after so long. */
#define SLOW_CPU_SHARE 0.25
#define SLOW_NS (2 * RS_SECOND)

/* Of the JVM's CPUs, for a survey that nobody is waiting for. */
#define WORKERS_SHARE 0.25
/* A worker is worth its thread and its memory for this much heap, and may take this part of the account. */
enum { BYTES_A_WORKER = 32 << 20, ROOM_A_WORKER = 16 << 20 };

static uint64_t paused_ns(const rs_collections *collections) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < collections->group_count; i++)
        sum += collections->groups[i].pause_ns;
    return sum;
}

bool rs_surveying_is_slow(const rs_surveying *surveying) {
    rs_survey_state survey;
    return rs_survey_look(&survey) && !surveying->pressing && !survey.paced && survey.wall_ns > SLOW_NS &&
           (double)survey.cpu_ns < SLOW_CPU_SHARE * (double)survey.wall_ns;
}

static void take_results(rs_surveying *surveying, rs_snapshot *snapshot) {
    rs_scan *scan = &snapshot->scan;
    uint64_t holders = scan->holders.number;
    bool counted = rs_results_take(snapshot);
    if (!counted && holders == scan->holders.number)
        return;
    rs_activity now = rs_activity_now(snapshot, surveying->means, false);
    if (counted) {
        scan->duration_ns = now.now_ns - surveying->schedule->began.now_ns;
        scan->plan.surveys += !surveying->counted;
        surveying->counted = true;
        rs_schedule_found(surveying->schedule, &now, RS_JOB_COUNT, scan->live_bytes);
        scan->missed_bytes = surveying->schedule->missed_bytes;
    }
    if (holders != scan->holders.number)
        rs_schedule_found(surveying->schedule, &now, RS_JOB_HOLDERS, scan->holders.live_bytes);
}

static void end(rs_surveying *surveying, rs_snapshot *snapshot, const rs_survey_state *survey) {
    const char *failure = surveying->given_up && survey->failure ? surveying->given_up : survey->failure;
    rs_survey_finish();
    if (surveying->for_waste) {
        rs_waste_take(snapshot, failure, survey->cpu_ns);
        return;
    }
    take_results(surveying, snapshot);
    rs_activity now = rs_activity_now(snapshot, surveying->means, false);
    now.spare_bytes = rs_spare_memory();
    rs_schedule_surveyed(surveying->schedule, &now,
                         &(rs_survey_cost){.job = surveying->job,
                                           .need = surveying->need,
                                           .cpu_ns = survey->cpu_ns,
                                           .failure = failure,
                                           .counted = survey->counted,
                                           .out_of_room = survey->out_of_room});
}

void rs_surveying_cancel(rs_surveying *surveying, rs_snapshot *snapshot) {
    rs_survey_finish();
    take_results(surveying, snapshot);
}

/* Idle CPUs are for the surveys that somebody is waiting for. */
static uint32_t workers_for(const rs_context *context, const rs_activity *now) {
    bool awaited =
        context->options->scan == RS_SCAN_PERIODIC || now->watched || !context->snapshot->scan.holders.number;
    double workers = fmax(now->cpus * WORKERS_SHARE, awaited ? fmin(now->cpus, rs_idle_cpus()) : 0);
    workers = fmin(workers, context->options->workers ? context->options->workers : RS_MAX_WORKERS);
    workers = fmin(workers, fmin((double)now->used_bytes / BYTES_A_WORKER, RS_MAX_WORKERS));
    return (uint32_t)fmax(1, fmin(workers, (double)rs_account_room() / ROOM_A_WORKER));
}

void rs_surveying_start(rs_surveying *surveying, rs_context *context, const rs_decision *decision,
                        bool counts) {
    rs_snapshot *snapshot = context->snapshot;
    rs_activity now = rs_activity_now(snapshot, surveying->means, true);
    rs_survey_order order = {
        .with_holders = decision->job == RS_JOB_HOLDERS,
        .pressing = decision->pressing,
        .workers = workers_for(context, &now),
        .expected_bytes = rs_schedule_expected(surveying->schedule, &now),
        .sink = {counts ? rs_results_sink.take_counts : NULL, rs_results_sink.take_holders}};
    uint64_t cpu_before = rs_thread_cpu_ns();
    *surveying = (rs_surveying){.schedule = surveying->schedule,
                                .means = surveying->means,
                                .job = decision->job,
                                .need = decision->need,
                                .pressing = decision->pressing,
                                .paused_ns = paused_ns(&snapshot->collections)};
    if (counts)
        rs_schedule_began(surveying->schedule, &now, decision->job, decision->need);
    const char *failure = rs_survey_start(context, &order);
    rs_feature_set(&snapshot->features, RS_FEATURE_SURVEY, failure);
    if (failure)
        end(surveying, snapshot,
            &(rs_survey_state){.failure = failure,
                               .out_of_room = failure == rs_ending_text(RS_MARK_OUT_OF_ROOM),
                               .cpu_ns = rs_thread_cpu_ns() - cpu_before});
}

void rs_surveying_start_waste(rs_surveying *surveying, rs_context *context) {
    rs_snapshot *snapshot = context->snapshot;
    rs_activity now = rs_activity_now(snapshot, surveying->means, false);
    now.watched |= snapshot->waste.asked;
    rs_survey_order order = {.pressing = snapshot->waste.asked,
                             .workers = workers_for(context, &now),
                             .expected_bytes = rs_schedule_expected(surveying->schedule, &now)};
    rs_waste_order(snapshot, &order);
    *surveying = (rs_surveying){.schedule = surveying->schedule,
                                .means = surveying->means,
                                .pressing = order.pressing,
                                .for_waste = true,
                                .paused_ns = paused_ns(&snapshot->collections)};
    const char *failure =
        rs_fields_open() ? rs_survey_start(context, &order) : "this JVM does not describe its fields";
    if (failure)
        rs_waste_take(snapshot, failure, 0);
}

bool rs_surveying_watch(rs_surveying *surveying, rs_snapshot *snapshot) {
    rs_survey_state survey;
    if (!rs_survey_look(&survey))
        return false;
    if (survey.ended) {
        end(surveying, snapshot, &survey);
        return false;
    }
    take_results(surveying, snapshot);
    rs_activity now = rs_activity_now(snapshot, surveying->means, false);
    rs_survey_expect(rs_schedule_expected(surveying->schedule, &now),
                     now.after_full.count != surveying->schedule->began.after_full.count);
    /* It may take long even to end, so it is not waited for. */
    if (rs_is_starved(&(rs_survey_progress){survey.wall_ns, survey.cpu_ns,
                                            paused_ns(&snapshot->collections) - surveying->paused_ns,
                                            survey.paced}))
        surveying->given_up = STARVED_TEXT;
    else if (!surveying->for_waste && rs_schedule_is_outrun(surveying->schedule, &now))
        surveying->given_up = OUTRUN_TEXT;
    if (surveying->given_up)
        rs_survey_interrupt();
    return true;
}
