#include "publish/tables.h"

void rs_table_history(rs_json *json, const rs_snapshot *snapshot) {
    (void)snapshot;
    rs_json_null(json, NULL);
}
