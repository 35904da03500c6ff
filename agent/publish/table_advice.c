#include "advice/demand.h"
#include "advice/policy.h"
#include "publish/tables.h"

void rs_table_advice(rs_json *json, const rs_snapshot *snapshot) {
    static const char *const confidences[] = {"low", "medium", "high"};
    static const char *const severities[] = {"info", "warning", "critical"};
    const rs_findings *findings = &snapshot->advice.findings;
    rs_json_array(json, NULL);
    for (const rs_finding *finding = findings->list; finding < findings->list + findings->count; finding++) {
        rs_json_object(json, NULL);
        rs_json_string(json, "kind", finding->kind);
        rs_json_string(json, "severity", severities[finding->severity]);
        rs_json_string(json, "summary", finding->summary);
        rs_json_raw(json, "evidence", finding->evidence[0] ? finding->evidence : "{}");
        rs_json_string(json, "action", finding->action);
        rs_json_string(json, "confidence", confidences[finding->confidence]);
        rs_json_real(json, "effect", finding->effect);
        rs_json_array(json, "regions");
        for (uint32_t i = 0; i < finding->region_count; i++)
            rs_json_uint(json, NULL, finding->regions[i]);
        rs_json_end_array(json);
        rs_json_end_object(json);
    }
    rs_json_end_array(json);
}

static void write_place(rs_json *json, const char *key, const rs_topology *topology, uint8_t place) {
    if (place == RS_SPREAD)
        rs_json_string(json, key, "spread");
    else
        rs_json_known(json, key, place == RS_NO_PLACE ? RS_UNKNOWN : topology->nodes[place].id);
}

static void write_policies(rs_json *json, const rs_placement *placement) {
    rs_json_array(json, "policies");
    for (rs_policy policy = 0; policy < RS_POLICY_COUNT; policy++) {
        const rs_score *score = &placement->scores[policy];
        rs_json_object(json, NULL);
        rs_json_string(json, "name", rs_policy_name(policy));
        if (placement->scored_samples) {
            rs_json_real(json, "cost", score->cost);
            rs_json_real(json, "remote_share", score->remote_share);
            rs_json_uint(json, "moves", score->moves);
        } else {
            rs_json_null(json, "cost");
            rs_json_null(json, "remote_share");
            rs_json_null(json, "moves");
        }
        rs_json_end_object(json);
    }
    rs_json_end_array(json);
}

static void write_region_nodes(rs_json *json, const rs_placement *placement) {
    if (!placement->pages_known) {
        rs_json_null(json, "region_nodes");
        return;
    }
    rs_json_array(json, "region_nodes");
    for (uint32_t region = 0; region < placement->demand.heap->count; region++)
        write_place(json, NULL, placement->topology, rs_demand_present(&placement->demand, region));
    rs_json_end_array(json);
}

/* The regions with samples, and those that references draw to a node. */
static void write_rows(rs_json *json, const rs_placement *placement) {
    const rs_demand *demand = &placement->demand;
    rs_json_array(json, "table");
    for (uint32_t region = 0; region < demand->heap->count; region++) {
        if (!demand->totals[region] && placement->plan[region] >= RS_SPREAD)
            continue;
        rs_json_object(json, NULL);
        rs_json_uint(json, "region", region);
        rs_json_array(json, "samples");
        for (uint32_t node = 0; node < placement->topology->node_count; node++)
            rs_json_uint(json, NULL, rs_demand_row(demand, region)[node]);
        rs_json_end_array(json);
        uint8_t present = rs_demand_present(demand, region);
        uint8_t advised = placement->plan[region];
        write_place(json, "present", placement->topology, present);
        write_place(json, "advised", placement->topology, advised == RS_STAY ? present : advised);
        rs_json_end_object(json);
    }
    rs_json_end_array(json);
}

static void write_applied(rs_json *json, const rs_placement *placement) {
    const rs_applied *applied = &placement->applied;
    if (!placement->moving_memory && !placement->moving_threads && !applied->rounds) {
        rs_json_null(json, "applied");
        return;
    }
    rs_json_object(json, "applied");
    rs_json_bool(json, "memory", placement->moving_memory);
    rs_json_bool(json, "threads", placement->moving_threads);
    rs_json_uint(json, "rounds", applied->rounds);
    rs_json_uint(json, "pages_placed", applied->pages_placed);
    rs_json_uint(json, "pages_failed", applied->pages_failed);
    rs_json_uint(json, "regions_pending", applied->regions_pending);
    rs_json_uint(json, "regions_bound", applied->regions_bound);
    rs_json_uint(json, "threads_bound", applied->threads_bound);
    rs_json_uint(json, "threads_failed", applied->threads_failed);
    rs_json_end_object(json);
}

void rs_table_placement(rs_json *json, const rs_snapshot *snapshot) {
    const rs_placement *placement = &snapshot->placement;
    const rs_topology *topology = placement->topology;
    if (!topology) {
        rs_json_null(json, NULL);
        return;
    }
    rs_json_object(json, NULL);
    rs_json_array(json, "nodes");
    for (uint32_t node = 0; node < topology->node_count; node++)
        rs_json_known(json, NULL, topology->nodes[node].id);
    rs_json_end_array(json);
    rs_json_string(json, "policy", rs_policy_name(placement->policy));
    rs_json_bool(json, "automatic", placement->automatic);
    rs_json_uint(json, "scored_samples", placement->scored_samples);
    write_policies(json, placement);
    write_region_nodes(json, placement);
    write_rows(json, placement);
    write_applied(json, placement);
    rs_json_end_object(json);
}
