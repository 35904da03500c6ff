/* The allocation sites, and how they were sampled, as JSON. Both change with allocations.revision. */
#pragma once

#include "snapshot/snapshot.h"
#include "text/json.h"

void rs_table_allocations(rs_json *json, const rs_snapshot *snapshot);
void rs_table_allocation_sampling(rs_json *json, const rs_snapshot *snapshot);
