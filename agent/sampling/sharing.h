/* Sorts the cache lines that have pairs by how they are shared, and sums them up by class. */
#pragma once

#include "sampling/window.h"
#include "snapshot/access.h"

/* Fills access->sites, which point into names. Without memory there are none. */
void rs_summarise_sharing(const rs_window *window, const rs_names *names, rs_access *access);
