/* place-regions and interleave: what the chosen policy's plan comes to. */
#include "advice/cost.h"
#include "advice/demand.h"
#include "advice/evidence.h"
#include "advice/finders.h"
#include "advice/grouping.h"
#include "advice/live_step.h"
#include "advice/policy.h"

/* The part of the cost that a plan must save, both in its trial and on the present window. */
#define LEAST_GAIN 0.05

typedef struct outline {
    uint64_t shared; /* samples in well-sampled regions that no home dominates, or that the plan spreads */
    uint32_t moves;
} outline;

static outline outline_of(const rs_placement *placement) {
    const rs_demand *demand = &placement->demand;
    outline result = {0};
    for (uint32_t region = 0; region < demand->heap->count; region++) {
        uint32_t total = demand->totals[region];
        result.moves += rs_plan_moves(demand, region, placement->plan[region]);
        if (total < RS_FIRM_SAMPLES)
            continue;
        uint32_t local = 0;
        rs_demand_hottest(demand, region, &local);
        if (placement->plan[region] == RS_SPREAD || !rs_dominates(demand->topology, local, total))
            result.shared += total;
    }
    return result;
}

/* Keeps the hottest of the regions that would move, hottest first. */
static void list_regions(const rs_placement *placement, rs_finding *finding) {
    const rs_demand *demand = &placement->demand;
    for (uint32_t region = 0; region < demand->heap->count; region++) {
        if (!rs_plan_moves(demand, region, placement->plan[region]))
            continue;
        uint32_t place = finding->region_count;
        for (; place && demand->totals[finding->regions[place - 1]] < demand->totals[region]; place--) {
            if (place < RS_FINDING_REGIONS)
                finding->regions[place] = finding->regions[place - 1];
        }
        if (place < RS_FINDING_REGIONS)
            finding->regions[place] = (uint16_t)region;
        finding->region_count += finding->region_count < RS_FINDING_REGIONS;
    }
}

static void describe_interleave(const rs_snapshot *snapshot, const outline *plan, rs_finding *finding) {
    const rs_placement *placement = &snapshot->placement;
    const rs_score *before = &placement->scores[RS_POLICY_LOCAL];
    const rs_score *after = &placement->scores[RS_POLICY_INTERLEAVE];
    int shared = rs_percent((double)plan->shared / (double)placement->demand.total);
    if (placement->pages_known)
        (void)snprintf(
            finding->summary, sizeof finding->summary,
            "Outside the young generation, %d%% of the sampled accesses go to regions that several nodes "
            "use, and one node serves %d%% of all. Interleaving would bring that to %d%%, and take remote "
            "accesses from "
            "%d%% to %d%%.",
            shared, rs_percent(before->busiest_share), rs_percent(after->busiest_share),
            rs_percent(before->remote_share), rs_percent(after->remote_share));
    else
        (void)snprintf(finding->summary, sizeof finding->summary,
                       "Outside the young generation, %d%% of the sampled accesses go to regions that "
                       "several nodes use, so about %d%% are remote wherever the pages lie. That is not "
                       "known here; interleaving makes sure that no one node serves them all.",
                       shared, rs_percent(after->remote_share));
    char nodes[256];
    rs_ids ids = rs_home_ids(placement->topology);
    (void)snprintf(finding->action, sizeof finding->action, "numactl --interleave=%s java ...",
                   rs_ids_format(&ids, nodes, sizeof nodes));
}

/* The prediction is the last trial's, and more samples may have changed the plan since. */
static void describe_moves(const rs_snapshot *snapshot, const outline *plan, rs_finding *finding) {
    const rs_placement *placement = &snapshot->placement;
    uint32_t tried = placement->scores[placement->policy].moves;
    char since[64] = "";
    if (tried != plan->moves)
        (void)snprintf(since, sizeof since, " With newer samples, the plan moves %u.", plan->moves);
    (void)snprintf(finding->summary, sizeof finding->summary,
                   "Moving %u region%s to the nodes that use them would take remote accesses outside the "
                   "young generation from %d%% to %d%%.%s%s",
                   tried, tried == 1 ? "" : "s", rs_percent(placement->scores[RS_POLICY_LOCAL].remote_share),
                   rs_percent(placement->scores[placement->policy].remote_share), since,
                   placement->pages_known ? ""
                                          : " Where the pages are is not known, so the first figure takes "
                                            "them to lie evenly on all nodes.");
    if (placement->moving_memory)
        (void)snprintf(finding->action, sizeof finding->action,
                       "None: apply=memory is on, and acts when the window is full.");
    else
        rs_append_live_step(finding, "Run it with the agent option apply=memory.",
                            "%sregionscope attach %d apply=memory",
                            placement->topology->foreign ? "On that machine, without topology=: "
                            : placement->pages_known     ? ""
                                                         : "Allow the system calls move_pages, mbind and "
                                                           "get_mempolicy, then: ",
                            snapshot->jvm.pid);
}

static void write_evidence(const rs_snapshot *snapshot, const outline *plan, rs_policy policy,
                           rs_finding *finding) {
    const rs_placement *placement = &snapshot->placement;
    const rs_score *before = &placement->scores[RS_POLICY_LOCAL];
    rs_json json = rs_evidence_open(snapshot, finding);
    rs_json_string(&json, "policy", rs_policy_name(policy));
    rs_json_uint(&json, "scored_samples", placement->scored_samples);
    rs_json_bool(&json, "pages_known", placement->pages_known);
    rs_json_uint(&json, "regions_to_move", plan->moves);
    rs_json_real(&json, "shared_share", (double)plan->shared / (double)placement->demand.total);
    rs_json_real(&json, "remote_share", before->remote_share);
    rs_json_real(&json, "predicted_remote_share", placement->scores[policy].remote_share);
    rs_json_real(&json, "busiest_node_share", before->busiest_share);
    rs_json_real(&json, "predicted_busiest_node_share", placement->scores[policy].busiest_share);
    rs_json_end_object(&json);
}

static double trial_gain(const rs_placement *placement, rs_policy policy) {
    return 1 - placement->scores[policy].cost / placement->scores[RS_POLICY_LOCAL].cost;
}

void rs_find_region_placement(const rs_snapshot *snapshot, rs_findings *findings) {
    const rs_placement *placement = &snapshot->placement;
    if (!placement->scored_samples || placement->topology->node_count == 1 || snapshot->jvm.use_numa)
        return;
    outline plan = outline_of(placement);
    bool pays = trial_gain(placement, placement->policy) >= LEAST_GAIN && placement->plan_gain >= LEAST_GAIN;
    bool shared = 2 * plan.shared > placement->demand.total && placement->topology->home_count > 1;
    /* Private data looks shared while its threads wander between nodes; then it is they that need a place. */
    if (shared && rs_grouping_pays(&placement->grouping))
        return;
    bool interleave =
        shared && (placement->pages_known ? pays && trial_gain(placement, RS_POLICY_INTERLEAVE) >= LEAST_GAIN
                                          : !pays && !placement->interleaved);
    if (!interleave && !pays)
        return;
    rs_finding *finding = rs_findings_add(findings, interleave ? "interleave" : "place-regions", 0);
    if (!finding)
        return;
    rs_policy policy = interleave ? RS_POLICY_INTERLEAVE : placement->policy;
    double gain = trial_gain(placement, policy);
    finding->effect = (gain > 0 ? gain : 0) * rs_time_share(snapshot, placement->demand.total);
    finding->confidence =
        placement->pages_known ? rs_confidence_of(placement, placement->scored_samples) : RS_CONFIDENCE_LOW;
    (interleave ? describe_interleave : describe_moves)(snapshot, &plan, finding);
    list_regions(placement, finding);
    write_evidence(snapshot, &plan, policy, finding);
}
