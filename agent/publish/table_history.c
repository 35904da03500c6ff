#include "publish/tables.h"

static void write_figure(rs_json *json, uint64_t bytes) {
    rs_json_known(json, NULL, bytes ? (int64_t)bytes : RS_UNKNOWN);
}

static void write_holders(rs_json *json, const rs_history *history) {
    rs_json_object(json, "holders");
    for (uint32_t column = 0; column < history->holder_count; column++) {
        rs_json_array(json, history->holders[column].name);
        for (uint32_t i = 0; i < history->point_count; i++)
            write_figure(json, history->points[i].holders[column]);
        rs_json_end_array(json);
    }
    rs_json_end_object(json);
}

static void write_classes(rs_json *json, const rs_history *history) {
    rs_json_object(json, "classes");
    for (uint32_t column = 0; column < history->class_count; column++) {
        rs_json_array(json, history->classes[column].name);
        for (uint32_t i = 0; i < history->point_count; i++)
            write_figure(json, history->points[i].classes[column]);
        rs_json_end_array(json);
    }
    rs_json_end_object(json);
}

void rs_table_history(rs_json *json, const rs_snapshot *snapshot) {
    const rs_history *history = &snapshot->history;
    if (!history->point_count) {
        rs_json_null(json, NULL);
        return;
    }
    rs_json_object(json, NULL);
    rs_json_array(json, "timestamps_ms");
    for (uint32_t i = 0; i < history->point_count; i++)
        rs_json_known(json, NULL, history->points[i].timestamp_ms);
    rs_json_end_array(json);
    rs_json_array(json, "live_bytes");
    for (uint32_t i = 0; i < history->point_count; i++)
        rs_json_uint(json, NULL, history->points[i].live_bytes);
    rs_json_end_array(json);
    rs_json_array(json, "has_holders");
    for (uint32_t i = 0; i < history->point_count; i++)
        rs_json_bool(json, NULL, history->points[i].has_holders);
    rs_json_end_array(json);
    write_holders(json, history);
    write_classes(json, history);
    rs_json_end_object(json);
}
