#include "advice/demand.h"
#include "advice/policy.h"
#include "publish/tables.h"

static void write_place(const rs_cursor *at, const char *key, uint8_t place) {
    if (place == RS_SPREAD)
        rs_json_string(at->json, key, "spread");
    else
        rs_json_known(at->json, key,
                      place == RS_NO_PLACE ? RS_UNKNOWN : at->snapshot->placement.topology->nodes[place].id);
}

static void write_nodes(const rs_cursor *at, const char *key) {
    rs_json_array(at->json, key);
    for (uint32_t node = 0; node < at->snapshot->placement.topology->node_count; node++)
        write_place(at, NULL, (uint8_t)node);
    rs_json_end_array(at->json);
}

static const char *policy_in_use(const rs_cursor *at) {
    return rs_policy_name(at->snapshot->placement.policy);
}

static const char *policy_of_row(const rs_cursor *at) {
    return rs_policy_name(at->index);
}

#define ONCE_SCORED RS_WHEN(rs_snapshot, placement.scored_samples)

static const rs_figure SCORE[] = {
    {"name", RS_COMPUTED(policy_of_row), RS_TEXT, "The policy."},
    {"cost", RS_VALUE(rs_score, cost), RS_NUMBER,
     "Per sample; 1 if all are local, the load is even and nothing has to move.", ONCE_SCORED},
    {"remote_share", RS_VALUE(rs_score, remote_share), RS_SHARE,
     "Of the samples, those served by another node.", ONCE_SCORED},
    {"moves", RS_VALUE(rs_score, moves), RS_NUMBER, "The regions to move.", ONCE_SCORED},
    {0}};

static void write_policies(const rs_cursor *at, const char *key) {
    rs_json_array(at->json, key);
    for (rs_policy policy = 0; policy < RS_POLICY_COUNT; policy++)
        rs_figure_write_row(at, NULL, SCORE, &at->snapshot->placement.scores[policy], policy);
    rs_json_end_array(at->json);
}

static void write_region_nodes(const rs_cursor *at, const char *key) {
    const rs_demand *demand = &at->snapshot->placement.demand;
    rs_json_array(at->json, key);
    for (uint32_t region = 0; region < demand->heap->count; region++)
        write_place(at, NULL, rs_demand_present(demand, region));
    rs_json_end_array(at->json);
}

static int64_t region_of_row(const rs_cursor *at) {
    return at->index;
}

static void write_samples(const rs_cursor *at, const char *key) {
    const rs_demand *demand = at->row;
    rs_json_array(at->json, key);
    for (uint32_t node = 0; node < demand->topology->node_count; node++)
        rs_json_uint(at->json, NULL, rs_demand_row(demand, at->index)[node]);
    rs_json_end_array(at->json);
}

static void write_present(const rs_cursor *at, const char *key) {
    write_place(at, key, rs_demand_present(at->row, at->index));
}

static void write_advised(const rs_cursor *at, const char *key) {
    uint8_t advised = at->snapshot->placement.plan[at->index];
    write_place(at, key, advised == RS_STAY ? rs_demand_present(at->row, at->index) : advised);
}

static const rs_figure REGION[] = {
    {"region", RS_COMPUTED(region_of_row), RS_IDENTIFIER, "The region."},
    {"samples", RS_WRITTEN(write_samples, "[]", NULL), RS_NUMBER, "Its samples, in the order of `nodes`."},
    {"present", RS_WRITTEN(write_present, "", NULL), RS_IDENTIFIER, "The node with most of its pages.",
     RS_OR_NULL},
    {"advised", RS_WRITTEN(write_advised, "", NULL), RS_IDENTIFIER,
     "A node, `\"spread\"`, or the same as `present`.", RS_OR_NULL},
    {0}};

static void write_regions(const rs_cursor *at, const char *key) {
    const rs_placement *placement = &at->snapshot->placement;
    rs_json_array(at->json, key);
    for (uint32_t region = 0; region < placement->demand.heap->count; region++) {
        if (placement->demand.totals[region] || placement->plan[region] < RS_SPREAD)
            rs_figure_write_row(at, NULL, REGION, &placement->demand, region);
    }
    rs_json_end_array(at->json);
}

static const rs_figure APPLIED[] = {
    {"memory", RS_VALUE(rs_placement, moving_memory), RS_BOOLEAN, "Whether memory may move."},
    {"threads", RS_VALUE(rs_placement, moving_threads), RS_BOOLEAN, "Whether threads may move."},
    {"rounds", RS_VALUE(rs_placement, applied.rounds), RS_NUMBER, "Plans taken up."},
    {"pages_placed", RS_VALUE(rs_placement, applied.pages_placed), RS_NUMBER,
     "Pages found on their advised node after a move."},
    {"pages_failed", RS_VALUE(rs_placement, applied.pages_failed), RS_NUMBER,
     "Those found elsewhere, or refused."},
    {"regions_pending", RS_VALUE(rs_placement, applied.regions_pending), RS_NUMBER,
     "Regions that are still to move."},
    {"regions_bound", RS_VALUE(rs_placement, applied.regions_bound), RS_NUMBER,
     "Regions bound to their nodes."},
    {"threads_bound", RS_VALUE(rs_placement, applied.threads_bound), RS_NUMBER,
     "Threads bound to their CPUs."},
    {"threads_failed", RS_VALUE(rs_placement, applied.threads_failed), RS_NUMBER,
     "Bindings of threads that were refused."},
    {0}};

static void write_applied(const rs_cursor *at, const char *key) {
    const rs_placement *placement = &at->snapshot->placement;
    if (placement->moving_memory || placement->moving_threads || placement->applied.rounds)
        rs_figure_write_row(at, key, APPLIED, placement, 0);
    else
        rs_json_null(at->json, key);
}

static const rs_figure PLACEMENT[] = {
    {"nodes", RS_WRITTEN(write_nodes, "[]", NULL), RS_IDENTIFIER, "The kernel's node numbers."},
    {"policy", RS_COMPUTED(policy_in_use), RS_TEXT, "The policy in use."},
    {"automatic", RS_VALUE(rs_placement, automatic), RS_BOOLEAN, "Whether `auto` chose it."},
    {"scored_samples", RS_VALUE(rs_placement, scored_samples), RS_NUMBER, "The samples of the last trial."},
    {"policies", RS_WRITTEN(write_policies, "[]", SCORE), RS_PARTS, "How each policy did in that trial."},
    {"region_nodes", RS_WRITTEN(write_region_nodes, "[]", NULL), RS_IDENTIFIER,
     "For every region, the node with most of its pages.", RS_WHEN(rs_placement, pages_known)},
    {"table", RS_WRITTEN(write_regions, "[]", REGION), RS_PARTS, "Each region with samples or a new home."},
    {"applied", RS_WRITTEN(write_applied, "", APPLIED), RS_PARTS, "What `apply=` has done.", RS_OR_NULL},
    {0}};

RS_TABLE(placement, RS_DIGESTED, RS_OBJECT(rs_snapshot, placement, PLACEMENT), RS_PARTS,
         "[Where memory is, and where it should be](placement.md).",
         RS_WHEN(rs_snapshot, placement.topology));
