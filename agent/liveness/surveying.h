/* Starts the survey that the schedule has decided on, watches it, and takes its results. For the agent's
 * thread. */
#pragma once

#include "liveness/activity.h"
#include "snapshot/stage.h"

typedef struct rs_surveying {
    rs_schedule *schedule;
    const rs_means *means;

    /* Of the survey under way: */
    rs_job job;
    rs_need need;
    bool pressing;
    bool for_waste;       /* it is no job of the schedule's */
    bool counted;         /* its counts are in the snapshot */
    const char *given_up; /* why it has been told to, or NULL */
    uint64_t paused_ns;   /* by the collector, before it began */
} rs_surveying;

/* Without counts it publishes only holders, beside the counts of a scan. */
void rs_surveying_start(rs_surveying *surveying, rs_context *context, const rs_decision *decision,
                        bool counts);

void rs_surveying_start_waste(rs_surveying *surveying, rs_context *context);

/* At each refresh. Returns whether a survey is still under way. */
bool rs_surveying_watch(rs_surveying *surveying, rs_snapshot *snapshot);

/* Whether the survey under way yields to the application, and gets too little CPU for an urgent need. */
bool rs_surveying_is_slow(const rs_surveying *surveying);

/* Ends a survey without a word, since something better takes its place. */
void rs_surveying_cancel(rs_surveying *surveying, rs_snapshot *snapshot);
