#include "publish/table_allocations.h"

void rs_table_allocations(rs_json *json, const rs_snapshot *snapshot) {
    const rs_allocations *allocations = &snapshot->allocations;
    if (!allocations->sites)
        return;
    rs_json_array(json, NULL);
    for (uint32_t i = 0; i < allocations->count; i++) {
        const rs_allocation_site *site = &allocations->sites[i];
        rs_json_object(json, NULL);
        rs_json_string(json, "class", site->class_name);
        rs_json_uint(json, "bytes_per_s", site->bytes_per_s);
        rs_json_uint(json, "bytes", site->bytes);
        rs_json_uint(json, "samples", site->samples);
        rs_json_bool(json, "humongous", site->humongous);
        rs_json_array(json, "stack");
        for (uint32_t frame = 0; frame < site->depth; frame++)
            rs_json_string(json, NULL, site->stack[frame]);
        rs_json_end_array(json);
        rs_json_end_object(json);
    }
    rs_json_end_array(json);
}

void rs_table_allocation_sampling(rs_json *json, const rs_snapshot *snapshot) {
    const rs_allocations *allocations = &snapshot->allocations;
    if (!allocations->sites)
        return;
    rs_json_object(json, NULL);
    rs_json_bool(json, "active", allocations->active);
    rs_json_known(json, "timestamp_ms", allocations->timestamp_ms);
    rs_json_ms(json, "duration_ms", allocations->duration_ns);
    rs_json_uint(json, "samples", allocations->samples);
    rs_json_uint(json, "bytes_per_s", allocations->bytes_per_s);
    rs_json_string(json, "quality", rs_quality_name(RS_SAMPLED));
    rs_json_end_object(json);
}
