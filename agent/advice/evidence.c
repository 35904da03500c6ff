#include "advice/evidence.h"

#define MEDIUM_SAMPLES 300
#define HIGH_SAMPLES 3000

rs_json rs_evidence_open(const rs_snapshot *snapshot, rs_finding *finding) {
    const rs_placement *placement = &snapshot->placement;
    const rs_topology *topology = placement->topology;
    rs_json json = rs_json_into(finding->evidence, sizeof finding->evidence);
    rs_json_object(&json, NULL);
    if (topology) {
        rs_json_array(&json, "usable_nodes");
        for (uint32_t i = 0; i < topology->home_count; i++)
            rs_json_known(&json, NULL, topology->nodes[topology->homes[i]].id);
        rs_json_end_array(&json);
    }
    rs_json_bool(&json, "use_numa", snapshot->jvm.use_numa);
    rs_json_bool(&json, "use_numa_requested", snapshot->jvm.use_numa_requested);
    rs_json_uint(&json, "heap_samples", snapshot->access.heap_samples);
    return json;
}

double rs_time_share(const rs_snapshot *snapshot, uint64_t samples) {
    return samples < snapshot->access.samples ? (double)samples / (double)snapshot->access.samples : 1;
}

rs_confidence rs_confidence_of(const rs_placement *placement, uint64_t samples) {
    if (samples < MEDIUM_SAMPLES)
        return RS_CONFIDENCE_LOW;
    return samples < HIGH_SAMPLES || placement->topology->foreign ? RS_CONFIDENCE_MEDIUM : RS_CONFIDENCE_HIGH;
}

rs_ids rs_home_ids(const rs_topology *topology) {
    rs_ids ids = {0};
    for (uint32_t i = 0; i < topology->home_count; i++)
        rs_ids_add(&ids, (uint32_t)topology->nodes[topology->homes[i]].id);
    return ids;
}
