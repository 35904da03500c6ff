/* The history of the parts and the resources, and what the trend rule makes of it. Pure. */
#pragma once

#include "snapshot/memory.h"

/* Adds the present figures as a point, and renews the trends. */
void rs_memory_add_point(rs_memory *memory, double seconds);

/* Whether every trend that has figures is steady, so that another point of the same would tell nothing. */
bool rs_memory_is_steady(const rs_memory *memory);
