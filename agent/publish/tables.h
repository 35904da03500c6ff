/* Each function writes one JSON value: the text of the counter regionscope.table.NAME. */
#pragma once

#include "snapshot/snapshot.h"
#include "text/json.h"

/* These change at every refresh. */
void rs_table_heap(rs_json *json, const rs_snapshot *snapshot);

/* These change with scan.revision. */
void rs_table_scan(rs_json *json, const rs_snapshot *snapshot);
void rs_table_matrix(rs_json *json, const rs_snapshot *snapshot);
void rs_table_classes(rs_json *json, const rs_snapshot *snapshot);
void rs_table_region_classes(rs_json *json, const rs_snapshot *snapshot);
void rs_table_humongous(rs_json *json, const rs_snapshot *snapshot);

/* These change with scan.revision or history.revision. */
void rs_table_holders(rs_json *json, const rs_snapshot *snapshot);
void rs_table_holders_quality(rs_json *json, const rs_snapshot *snapshot);
void rs_table_holding(rs_json *json, const rs_snapshot *snapshot);
void rs_table_history(rs_json *json, const rs_snapshot *snapshot);

/* These change at every digest. */
void rs_table_scan_plan(rs_json *json, const rs_snapshot *snapshot);
void rs_table_threads(rs_json *json, const rs_snapshot *snapshot);
void rs_table_selection(rs_json *json, const rs_snapshot *snapshot);
void rs_table_sampling(rs_json *json, const rs_snapshot *snapshot);
void rs_table_hot(rs_json *json, const rs_snapshot *snapshot);
void rs_table_pins(rs_json *json, const rs_snapshot *snapshot);
void rs_table_natives(rs_json *json, const rs_snapshot *snapshot);
void rs_table_advice(rs_json *json, const rs_snapshot *snapshot);
void rs_table_placement(rs_json *json, const rs_snapshot *snapshot);
