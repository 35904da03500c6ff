/* Starts a survey if it fits in memory, watches it, takes its results, and says why they are missing or late.
 * For the agent's thread. */
#pragma once

#include "liveness/schedule.h"
#include "snapshot/stage.h"

enum { RS_SURVEY_REASON_BYTES = sizeof((rs_scan_plan *)0)->survey_reason };

typedef struct rs_surveying {
    rs_schedule *schedule;
    double cpus; /* that the JVM may use */

    /* Of the survey under way: */
    bool urgent;
    bool counts;                        /* it is to publish live bytes, and not holders alone */
    bool brief;                         /* it is to publish them alone: see rs_schedule_brief */
    bool starved;                       /* it has been told to give up for that */
    uint32_t counts_begun, counts_paid; /* its first pass, and its recounts */
    uint64_t paid_cpu_ns;
    uint64_t paused_ns;                      /* by the collector, before it began */
    char no_holders[RS_SURVEY_REASON_BYTES]; /* why it measures none */

    /* Of the last one: */
    bool crowded;    /* it gave no figures, so the next does not yield to the application */
    bool unlabelled; /* its labels did not fit, so the next does without */
    char reason[RS_SURVEY_REASON_BYTES];
    bool no_figures; /* that is about figures, so new ones withdraw it */
} rs_surveying;

void rs_surveying_start(rs_surveying *surveying, rs_context *context, bool urgent, bool counts);

/* At each refresh. False if there is no survey. With may_count, it counts again when the heap has filled. */
bool rs_surveying_watch(rs_surveying *surveying, rs_context *context, bool may_count);

/* Ends a survey without a word, since something better takes its place. */
void rs_surveying_cancel(rs_surveying *surveying, rs_snapshot *snapshot);

/* After any marking has put live bytes in the snapshot. */
void rs_surveying_note_figures(rs_surveying *surveying, const rs_snapshot *snapshot, const rs_activity *now);

/* Fills in the snapshot's scan.plan.surveying and survey_reason. */
void rs_surveying_report(const rs_surveying *surveying, rs_snapshot *snapshot);
