/* Chooses a policy and plans with it. Every policy's plan is put on trial: it is frozen, and scored on the
 * samples that follow, never on those that it was made from. A trial lasts until it has as many samples as
 * the plans had, or for a window, so the first verdict comes within seconds and later ones once a window. */
#pragma once

#include "snapshot/snapshot.h"

/* Fewer samples than this make neither a plan nor a score. */
#define RS_TRIAL_SAMPLES 100

typedef struct rs_planner {
    uint8_t *pages; /* the table's; the caller keeps it up to date */
    uint8_t lean[RS_MAX_REGIONS];
    uint32_t lean_cursor;
    uint8_t plan[RS_MAX_REGIONS];

    uint64_t trained_samples; /* that the plans on trial were made from; 0 while there is no trial */
    double trained_firm_share;
    uint64_t trial_start_ns;
    uint8_t trial_plans[RS_POLICY_COUNT][RS_MAX_REGIONS];
    uint32_t trial_epochs[RS_MAX_REGIONS];
    rs_demand following;
} rs_planner;

/* Sets up the snapshot's placement for a topology that outlives the planner. NULL if there is no memory. */
rs_planner *rs_planner_create(rs_snapshot *snapshot, const rs_topology *topology);
/* Accepts NULL. */
void rs_planner_destroy(rs_planner *planner, rs_placement *placement);

/* Once a digest: renews the table, the scores, the policy if it is automatic, and the plan. */
void rs_planner_step(rs_planner *planner, rs_snapshot *snapshot);

/* Drops the trial and the scores, which a change of placement has made stale. */
void rs_planner_forget(rs_planner *planner, rs_placement *placement);

/* The best policy. local wins unless it is clearly beaten, and the incumbent keeps a near tie. */
rs_policy rs_policy_choose(const rs_score *scores, rs_policy incumbent);
