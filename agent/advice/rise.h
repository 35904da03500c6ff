/* Finds a rise in the history, and what to blame for it. Pure. */
#pragma once

#include "snapshot/snapshot.h"

/* The trend at the history's end. The history's own rise is taken as the one found before. */
rs_rise rs_find_rise(const rs_snapshot *snapshot);

/* The growth of one of scan.holders, in bytes a second: during the history's rise if there is one, or else
 * lately. Not a number if the holder has been listed fewer than three times. */
double rs_holder_growth(const rs_snapshot *snapshot, uint32_t holder);
