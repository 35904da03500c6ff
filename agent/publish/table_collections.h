/* The collector's work, as JSON. */
#pragma once

#include "snapshot/snapshot.h"
#include "text/json.h"

/* The pauses by kind and cause, those that took most time first. */
void rs_table_collections(rs_json *json, const rs_snapshot *snapshot);

/* The fields that go into the open object of the heap's table. */
void rs_write_collection_totals(rs_json *json, const rs_collections *collections);
