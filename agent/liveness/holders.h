/* What the second pass of a marking yields: the holders, with their names, classes, regions and paths. */
#pragma once

#include "liveness/sites.h"

/* Fills a zeroed one, but for its number. False if memory ran out; free its list either way. */
bool rs_summarise_holders(rs_holders *holders, const rs_marking *marking, rs_held_samples **samples);
void rs_holders_free(rs_holders *holders);
