#include "publish/tables.h"

void rs_table_pins(rs_json *json, const rs_snapshot *snapshot) {
    (void)snapshot;
    rs_json_null(json, NULL);
}

void rs_table_natives(rs_json *json, const rs_snapshot *snapshot) {
    (void)snapshot;
    rs_json_null(json, NULL);
}
