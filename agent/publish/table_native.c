#include "publish/tables.h"

#include <stdio.h>

static void write_pin(rs_json *json, const rs_pin *pin) {
    rs_json_object(json, NULL);
    rs_json_string(json, "thread", pin->thread);
    rs_json_known(json, "tid", pin->tid ? pin->tid : RS_UNKNOWN);
    rs_json_string(json, "method", pin->method[0] ? pin->method : NULL);
    rs_json_ms(json, "held_ms", pin->held_ns);
    rs_json_ms(json, "longest_ms", pin->longest_ns);
    rs_json_string(json, "time_quality", rs_quality_name(pin->estimated ? RS_SAMPLED : RS_EXACT));
    rs_json_uint(json, "count", pin->count);
    rs_json_bool(json, "holding", pin->holding);
    rs_json_ms(json, "holding_ms", pin->holding_ns);
    rs_json_array(json, "regions");
    for (uint32_t index = 0; index < pin->region_count; index++)
        rs_json_uint(json, NULL, pin->regions[index]);
    rs_json_end_array(json);
    rs_json_end_object(json);
}

void rs_table_pins(rs_json *json, const rs_snapshot *snapshot) {
    if (!snapshot->pins.list) {
        rs_json_null(json, NULL);
        return;
    }
    rs_json_array(json, NULL);
    for (uint32_t index = 0; index < snapshot->pins.count; index++)
        write_pin(json, &snapshot->pins.list[index]);
    rs_json_end_array(json);
}

static void write_calls(rs_json *json, const rs_native *native) {
    rs_json_uint(json, "calls", native->calls);
    rs_json_ms(json, "total_ms", native->total_ns);
    rs_json_object(json, "regions");
    for (uint32_t index = 0; index < native->region_count; index++) {
        char key[8];
        (void)snprintf(key, sizeof key, "%u", (unsigned)native->regions[index].region);
        rs_json_uint(json, key, native->regions[index].count);
    }
    rs_json_end_object(json);
}

void rs_table_natives(rs_json *json, const rs_snapshot *snapshot) {
    if (!snapshot->natives.list) {
        rs_json_null(json, NULL);
        return;
    }
    rs_json_array(json, NULL);
    for (uint32_t index = 0; index < snapshot->natives.count; index++) {
        const rs_native *native = &snapshot->natives.list[index];
        rs_json_object(json, NULL);
        rs_json_string(json, "method", native->method);
        if (native->reason) {
            rs_json_null(json, "calls");
            rs_json_null(json, "total_ms");
            rs_json_null(json, "regions");
        } else {
            write_calls(json, native);
        }
        rs_json_string(json, "reason", native->reason);
        rs_json_end_object(json);
    }
    rs_json_end_array(json);
}
