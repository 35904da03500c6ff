#include "publish/tables.h"

void rs_table_threads(rs_json *json, const rs_snapshot *snapshot) {
    (void)snapshot;
    rs_json_null(json, NULL);
}

void rs_table_selection(rs_json *json, const rs_snapshot *snapshot) {
    (void)snapshot;
    rs_json_null(json, NULL);
}
