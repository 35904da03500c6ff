/* Turns the sampler's largest sites into the snapshot's list, with names for their frames. */
#pragma once

#include "snapshot/stage.h"

/* Lists what the open sampler has seen over this time. False without memory. */
bool rs_site_list_update(rs_context *context, uint64_t duration_ns);

/* Empties the snapshot's section, and frees what was behind it. */
void rs_site_list_clear(rs_allocations *allocations);
