#include "advice/planner.h"

#include "advice/cost.h"
#include "advice/demand.h"
#include "advice/policy.h"

#include <stdlib.h>
#include <string.h>

/* Costs closer than these parts are ties: with local, and among the others. */
#define TIE_WITH_LOCAL 0.02
#define TIE 0.01

rs_planner *rs_planner_create(rs_snapshot *snapshot, const rs_topology *topology) {
    rs_placement *placement = &snapshot->placement;
    rs_planner *planner = calloc(1, sizeof *planner);
    if (!planner)
        return NULL;
    planner->pages = calloc(RS_MAX_REGIONS, topology->node_count);
    if (!planner->pages ||
        !rs_demand_init(&placement->demand, topology, &snapshot->heap, planner->pages, planner->lean) ||
        !rs_demand_init(&planner->following, topology, &snapshot->heap, planner->pages, planner->lean)) {
        rs_planner_destroy(planner, placement);
        return NULL;
    }
    memset(planner->lean, RS_STAY, sizeof planner->lean);
    memset(planner->plan, RS_STAY, sizeof planner->plan);
    placement->topology = topology;
    placement->plan = planner->plan;
    return planner;
}

void rs_planner_destroy(rs_planner *planner, rs_placement *placement) {
    if (!planner)
        return;
    rs_planner_forget(planner, placement);
    rs_demand_free(&placement->demand);
    rs_demand_free(&planner->following);
    placement->topology = NULL;
    placement->plan = NULL;
    free(planner->pages);
    free(planner);
}

void rs_planner_forget(rs_planner *planner, rs_placement *placement) {
    planner->trained_samples = 0;
    placement->scored_samples = 0;
    placement->plan_gain = 0;
    if (placement->automatic)
        placement->policy = RS_POLICY_LOCAL;
}

rs_policy rs_policy_choose(const rs_score *scores, rs_policy incumbent) {
    double least = scores[RS_POLICY_LOCAL].cost;
    for (rs_policy policy = 0; policy < RS_POLICY_COUNT; policy++)
        least = scores[policy].cost < least ? scores[policy].cost : least;
    if (scores[RS_POLICY_LOCAL].cost <= least * (1 + TIE_WITH_LOCAL))
        return RS_POLICY_LOCAL;
    if (scores[incumbent].cost <= least * (1 + TIE))
        return incumbent;
    rs_policy best = 0;
    while (scores[best].cost > least * (1 + TIE))
        best++;
    return best;
}

/* The samples of a whole window, at the rate at which these came. */
static double per_window(uint64_t samples, uint64_t span_ns, uint64_t window_ns) {
    return (double)samples * (span_ns && span_ns < window_ns ? (double)window_ns / (double)span_ns : 1);
}

static void start_trial(rs_planner *planner, const rs_snapshot *snapshot) {
    const rs_demand *demand = &snapshot->placement.demand;
    for (rs_policy policy = 0; policy < RS_POLICY_COUNT; policy++)
        rs_policy_plan(policy, demand, planner->trial_plans[policy]);
    uint64_t firm = 0;
    for (uint32_t region = 0; region < snapshot->heap.count; region++) {
        planner->trial_epochs[region] = snapshot->heap.regions[region].epoch;
        firm += demand->totals[region] >= RS_FIRM_SAMPLES ? demand->totals[region] : 0;
    }
    rs_demand_clear(&planner->following);
    planner->trained_samples = demand->total;
    planner->trained_firm_share = (double)firm / (double)demand->total;
    planner->trial_start_ns = snapshot->now_ns;
}

/* A region that the collector has emptied holds other data now, of which the plans know nothing. */
static void drop_moved_regions(rs_planner *planner, const rs_heap *heap) {
    for (uint32_t region = 0; region < heap->count; region++) {
        if (planner->trial_epochs[region] == heap->regions[region].epoch)
            continue;
        planner->trial_epochs[region] = heap->regions[region].epoch;
        rs_demand_drop(&planner->following, region);
        for (rs_policy policy = 0; policy < RS_POLICY_COUNT; policy++)
            planner->trial_plans[policy][region] = RS_STAY;
    }
}

static void continue_trial(rs_planner *planner, rs_snapshot *snapshot) {
    rs_placement *placement = &snapshot->placement;
    rs_demand *following = &planner->following;
    drop_moved_regions(planner, &snapshot->heap);
    rs_demand_add(following, snapshot->access.fresh, snapshot->access.fresh_count);
    uint64_t elapsed = snapshot->now_ns - planner->trial_start_ns;
    if (following->total < RS_TRIAL_SAMPLES ||
        (following->total < planner->trained_samples && elapsed < placement->window_ns))
        return;

    double horizon = per_window(following->total, elapsed, placement->window_ns);
    for (rs_policy policy = 0; policy < RS_POLICY_COUNT; policy++)
        placement->scores[policy] = rs_plan_score(following, planner->trial_plans[policy], horizon);
    placement->scored_samples = following->total;
    placement->scored_firm_share = planner->trained_firm_share;
    if (placement->automatic)
        placement->policy = rs_policy_choose(placement->scores, placement->policy);
    planner->trained_samples = 0;
}

void rs_planner_step(rs_planner *planner, rs_snapshot *snapshot) {
    rs_placement *placement = &snapshot->placement;
    rs_demand *demand = &placement->demand;
    rs_demand_clear(demand);
    rs_demand_add(demand, snapshot->access.window, snapshot->access.window_count);
    if (demand->total < RS_FIRM_SAMPLES) {
        rs_planner_forget(planner, placement);
        memset(planner->plan, RS_STAY, snapshot->heap.count);
        return;
    }
    if (demand->topology->node_count > 1)
        planner->lean_cursor =
            rs_demand_lean(demand, &snapshot->scan.references, planner->lean, planner->lean_cursor);
    if (planner->trained_samples)
        continue_trial(planner, snapshot);
    if (!planner->trained_samples && demand->total >= RS_TRIAL_SAMPLES)
        start_trial(planner, snapshot);

    rs_policy_plan(placement->policy, demand, planner->plan);
    placement->plan_gain = 0;
    if (placement->policy != RS_POLICY_LOCAL) {
        double horizon = per_window(demand->total, snapshot->access.span_ns, placement->window_ns);
        placement->plan_gain = 1 - rs_plan_score(demand, planner->plan, horizon).cost /
                                       rs_plan_score(demand, NULL, horizon).cost;
    }
}
