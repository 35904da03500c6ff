/* When waste is worth measuring. Pure. */
#pragma once

#include "snapshot/snapshot.h"

/* Whether to measure it unasked: the heap is three quarters full and steady, and no figures describe it. */
bool rs_waste_is_due(const rs_snapshot *snapshot);
