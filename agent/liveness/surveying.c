#include "liveness/surveying.h"

#include "liveness/activity.h"
#include "liveness/memory_budget.h"
#include "liveness/results.h"
#include "os/clock.h"
#include "survey/survey.h"

#include <stdio.h>

/* A survey is starved if it has had less than this part of a CPU for so long. One below the application's
 * priority makes way for an urgent one sooner. */
enum { STARVED_PART = 40, SLOW_PART = 4 };
#define STARVED_NS (20 * RS_SECOND)
#define STARVED_TEXT "it was starved of CPU, or the collector never rested"
/* So is one for which the collector has stopped the JVM half of the time, and this long. */
#define STOPPED_NS (5 * RS_SECOND)
#define SLOW_NS (2 * RS_SECOND)

static uint64_t paused_ns(const rs_collections *collections) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < collections->group_count; i++)
        sum += collections->groups[i].pause_ns;
    return sum;
}

static bool is_starved(const rs_surveying *surveying, const rs_snapshot *snapshot,
                       const rs_survey_state *survey) {
    uint64_t stopped_ns = paused_ns(&snapshot->collections) - surveying->paused_ns;
    return (survey->wall_ns > STARVED_NS && survey->cpu_ns &&
            survey->cpu_ns < survey->wall_ns / STARVED_PART) ||
           (stopped_ns > STOPPED_NS && stopped_ns > survey->wall_ns / 2);
}

static void say_why(rs_surveying *surveying, bool no_figures, const char *failure) {
    (void)snprintf(surveying->reason, sizeof surveying->reason, "the last survey gave no %s: %s",
                   no_figures ? "figures" : "holders", failure);
    surveying->no_figures = no_figures;
}

void rs_surveying_note_figures(rs_surveying *surveying, const rs_snapshot *snapshot, const rs_activity *now) {
    rs_schedule_counted(surveying->schedule, now, snapshot->scan.live_bytes);
    if (surveying->no_figures)
        surveying->reason[0] = '\0';
    surveying->no_figures = false;
}

static void take_results(rs_surveying *surveying, rs_snapshot *snapshot, const rs_survey_state *survey) {
    bool count_ended = survey->counts > surveying->counts_paid;
    if (count_ended) {
        rs_schedule_pay_count(surveying->schedule, survey->counting_cpu_ns - surveying->paid_cpu_ns);
        surveying->counts_paid = survey->counts;
        surveying->paid_cpu_ns = survey->counting_cpu_ns;
    }
    if (rs_results_take(snapshot)) {
        rs_activity now = rs_activity_now(snapshot, false);
        snapshot->scan.duration_ns = now.now_ns - surveying->schedule->began.now_ns;
        snapshot->scan.plan.surveys++;
        rs_surveying_note_figures(surveying, snapshot, &now);
    }
    if (count_ended && survey->recount_failure) {
        say_why(surveying, true, surveying->starved ? STARVED_TEXT : survey->recount_failure);
        rs_schedule_missed(surveying->schedule);
    }
}

static void end(rs_surveying *surveying, rs_snapshot *snapshot, const rs_survey_state *survey,
                const char *failure) {
    rs_survey_finish();
    take_results(surveying, snapshot, survey);
    bool uncounted = !survey->counted || survey->recount_failure;
    if (failure) {
        say_why(surveying, uncounted && surveying->counts, failure);
    } else if (!uncounted) {
        memcpy(surveying->reason, surveying->no_holders, sizeof surveying->reason);
        surveying->no_figures = false;
    }
    surveying->starved = false;
    surveying->crowded = failure != NULL;
    if (!surveying->brief)
        surveying->unlabelled = survey->out_of_room && !survey->counted;
    rs_activity now = rs_activity_now(snapshot, true);
    rs_schedule_surveyed(surveying->schedule, &now,
                         &(rs_survey_cost){.cpu_ns = survey->cpu_ns,
                                           .wall_ns = survey->wall_ns,
                                           .holders_cpu_ns = survey->cpu_ns - survey->counting_cpu_ns,
                                           .cpus = surveying->cpus,
                                           .urgent = surveying->urgent || surveying->counts_begun > 1,
                                           .brief = surveying->brief,
                                           .finished = !failure,
                                           .uncounted = uncounted});
}

void rs_surveying_cancel(rs_surveying *surveying, rs_snapshot *snapshot) {
    rs_survey_state survey;
    if (!rs_survey_look(&survey))
        return;
    rs_survey_finish();
    take_results(surveying, snapshot, &survey);
    surveying->starved = false;
}

void rs_surveying_start(rs_surveying *surveying, rs_context *context, bool urgent, bool counts) {
    rs_snapshot *snapshot = context->snapshot;
    rs_memory_budget budget = rs_memory_budget_now(&snapshot->heap, 0);
    char lack[RS_SURVEY_REASON_BYTES];
    (void)snprintf(surveying->no_holders, sizeof surveying->no_holders, "%s",
                   surveying->unlabelled ? "measuring the holders needed more memory than there is to spare"
                                         : "");
    bool with_holders = !surveying->unlabelled && rs_memory_suffices(&budget, true, surveying->no_holders,
                                                                     sizeof surveying->no_holders);
    if (!with_holders && !counts)
        return;
    rs_activity now = rs_activity_now(snapshot, false);
    surveying->brief = urgent && rs_schedule_brief(surveying->schedule, &now);
    rs_survey_order order = {
        .expected_bytes = rs_schedule_expected(surveying->schedule, &now),
        .pressing = urgent || surveying->crowded,
        .label_bytes = with_holders && !surveying->brief ? budget.label_bytes : 0,
        .sink = {counts ? rs_results_sink.take_counts : NULL, rs_results_sink.take_holders}};
    uint64_t cpu_before = rs_thread_cpu_ns();
    surveying->urgent = urgent;
    surveying->counts = counts;
    surveying->counts_begun = 1;
    surveying->counts_paid = 0;
    surveying->paid_cpu_ns = 0;
    surveying->paused_ns = paused_ns(&snapshot->collections);
    rs_schedule_began(surveying->schedule, &now, urgent);
    const char *failure =
        rs_memory_suffices(&budget, false, lack, sizeof lack) ? rs_survey_start(context, &order) : lack;
    rs_feature_set(&snapshot->features, RS_FEATURE_SURVEY, failure);
    uint64_t cpu_ns = rs_thread_cpu_ns() - cpu_before;
    if (failure)
        end(surveying, snapshot, &(rs_survey_state){.counts = 1, .cpu_ns = cpu_ns, .counting_cpu_ns = cpu_ns},
            failure);
}

static void recount(rs_surveying *surveying, const rs_snapshot *snapshot, const rs_activity *now) {
    rs_memory_budget budget = rs_memory_budget_now(&snapshot->heap, 0);
    if (!rs_memory_suffices(&budget, false, NULL, 0) ||
        !rs_survey_recount(rs_schedule_expected(surveying->schedule, now)))
        return;
    rs_schedule_began(surveying->schedule, now, true);
    surveying->counts_begun++;
}

bool rs_surveying_watch(rs_surveying *surveying, rs_context *context, bool may_count) {
    rs_snapshot *snapshot = context->snapshot;
    rs_survey_state survey;
    if (!rs_survey_look(&survey))
        return false;
    take_results(surveying, snapshot, &survey);
    rs_activity now = rs_activity_now(snapshot, false);
    bool urgent = rs_schedule_urgent(surveying->schedule, context->options, &now) && may_count;
    rs_survey_expect_at_most(rs_schedule_expected(surveying->schedule, &now));
    if (survey.ended) {
        end(surveying, snapshot, &survey,
            surveying->starved && survey.failure ? STARVED_TEXT : survey.failure);
    } else if (is_starved(surveying, snapshot, &survey)) {
        /* It may take long even to end, so it is not waited for. */
        surveying->starved = true;
        rs_survey_interrupt();
    } else if (urgent && !surveying->urgent && survey.wall_ns > SLOW_NS &&
               survey.cpu_ns < survey.wall_ns / SLOW_PART) {
        rs_surveying_cancel(surveying, snapshot);
        rs_surveying_start(surveying, context, true, true);
    } else if (urgent && surveying->counts && survey.counted &&
               surveying->counts_paid == surveying->counts_begun) {
        recount(surveying, snapshot, &now);
    }
    return true;
}

void rs_surveying_report(const rs_surveying *surveying, rs_snapshot *snapshot) {
    rs_scan_plan *plan = &snapshot->scan.plan;
    rs_survey_state survey;
    plan->surveying = rs_survey_look(&survey);
    const char *reason = surveying->reason;
    if (surveying->starved)
        reason = "a survey is being given up: " STARVED_TEXT;
    else if (!surveying->no_figures && rs_schedule_late(surveying->schedule, rs_now_ns()))
        reason = plan->surveying && surveying->counts_paid < surveying->counts_begun
                     ? "the heap has filled since, and the survey under way has not caught up"
                     : "the heap has filled since, and surveys have had their share of the CPU for now";
    (void)snprintf(plan->survey_reason, sizeof plan->survey_reason, "%s", reason);
}
