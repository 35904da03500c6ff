/* What the first pass of a marking yields: live bytes, classes, humongous objects and the matrix. */
#pragma once

#include "hotspot/marking.h"
#include "snapshot/scan.h"

/* Fills a zeroed one, but for its number, plan, holders and times. False if memory ran out; free it either
 * way. */
bool rs_summarise_marking(rs_scan *scan, const rs_marking *marking);

/* Leaves the holders alone. */
void rs_summary_free(rs_scan *scan);
