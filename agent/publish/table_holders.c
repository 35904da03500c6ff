#include "publish/tables.h"

static const char *const kind_names[] = {"static", "field", "stack", "jni", "soft", "finalizer"};

static void write_classes(rs_json *json, const rs_holder *holder) {
    rs_json_array(json, "classes");
    for (uint32_t i = 0; i < holder->class_count; i++) {
        rs_json_object(json, NULL);
        rs_json_string(json, "name", holder->classes[i].name);
        rs_json_uint(json, "objects", holder->classes[i].objects);
        rs_json_uint(json, "bytes", holder->classes[i].bytes);
        rs_json_end_object(json);
    }
    rs_json_end_array(json);
}

static void write_holder(rs_json *json, const rs_snapshot *snapshot, uint32_t index) {
    const rs_holder *list = snapshot->scan.holders.list;
    const rs_holder *holder = &list[index];
    rs_json_object(json, NULL);
    rs_json_string(json, "name", holder->name);
    rs_json_string(json, "kind", kind_names[holder->kind]);
    rs_json_uint(json, "retained_bytes", holder->bytes);
    rs_json_uint(json, "retained_objects", holder->objects);
    rs_json_uint(json, "native_bytes", holder->native_bytes);
    rs_json_uint(json, "loaders", holder->loaders);
    rs_json_string(json, "within", holder->within < 0 ? NULL : list[holder->within].name);
    rs_json_array(json, "path");
    for (uint32_t i = 0; i < holder->path_length; i++)
        rs_json_string(json, NULL, holder->path[i]);
    rs_json_end_array(json);
    write_classes(json, holder);
    rs_json_array(json, "regions");
    for (uint32_t region = 0; region < snapshot->heap.count; region++) {
        if (holder->regions[region / 64] >> region % 64 & 1)
            rs_json_uint(json, NULL, region);
    }
    rs_json_end_array(json);
    rs_json_real(json, "growth_bytes_per_s", snapshot->history.growth_bytes_per_s[index]);
    rs_json_end_object(json);
}

void rs_table_holders(rs_json *json, const rs_snapshot *snapshot) {
    if (!snapshot->scan.holders.number) {
        rs_json_null(json, NULL);
        return;
    }
    rs_json_array(json, NULL);
    for (uint32_t i = 0; i < snapshot->scan.holders.count; i++)
        write_holder(json, snapshot, i);
    rs_json_end_array(json);
}

void rs_table_holders_quality(rs_json *json, const rs_snapshot *snapshot) {
    rs_json_string(json, NULL, rs_quality_name(snapshot->scan.holders.quality));
}

void rs_table_holding(rs_json *json, const rs_snapshot *snapshot) {
    const rs_holders *holders = &snapshot->scan.holders;
    if (!holders->number) {
        rs_json_null(json, NULL);
        return;
    }
    rs_json_object(json, NULL);
    rs_json_uint(json, "number", holders->number);
    rs_json_known(json, "timestamp_ms", holders->timestamp_ms);
    rs_json_string(json, "quality", rs_quality_name(holders->quality));
    rs_json_uint(json, "live_bytes", holders->live_bytes);
    rs_json_uint(json, "unheld_bytes", holders->unheld_bytes);
    rs_json_array(json, "shared");
    for (uint32_t i = 0; i < holders->shared_count; i++) {
        rs_json_object(json, NULL);
        rs_json_array(json, "names");
        rs_json_string(json, NULL, holders->shared[i].names[0]);
        rs_json_string(json, NULL, holders->shared[i].names[1]);
        rs_json_end_array(json);
        rs_json_uint(json, "bytes", holders->shared[i].bytes);
        rs_json_end_object(json);
    }
    rs_json_end_array(json);
    rs_json_string(json, "omitted", holders->omitted[0] ? holders->omitted : NULL);
    rs_json_end_object(json);
}
