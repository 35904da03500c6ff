#include "publish/tables.h"

void rs_table_scan(rs_json *json, const rs_snapshot *snapshot) {
    (void)snapshot;
    rs_json_null(json, NULL);
}

void rs_table_matrix(rs_json *json, const rs_snapshot *snapshot) {
    (void)snapshot;
    rs_json_null(json, NULL);
}

void rs_table_classes(rs_json *json, const rs_snapshot *snapshot) {
    (void)snapshot;
    rs_json_null(json, NULL);
}

void rs_table_region_classes(rs_json *json, const rs_snapshot *snapshot) {
    (void)snapshot;
    rs_json_null(json, NULL);
}

void rs_table_humongous(rs_json *json, const rs_snapshot *snapshot) {
    (void)snapshot;
    rs_json_null(json, NULL);
}

void rs_table_scan_plan(rs_json *json, const rs_snapshot *snapshot) {
    (void)snapshot;
    rs_json_null(json, NULL);
}
