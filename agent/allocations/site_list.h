/* Turns the sampler's largest sites into the snapshot's list, with names for their frames. */
#pragma once

#include "snapshot/allocations.h"

/* Lists what the sampler has seen over the time that ended then. False without memory. */
bool rs_site_list_update(rs_allocations *list, int64_t timestamp_ms, uint64_t duration_ns);

/* Empties the snapshot's section, and frees what was behind it. */
void rs_site_list_clear(rs_allocations *allocations);
