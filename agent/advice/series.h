/* Keeping and reading a series of byte counts that are taken at irregular times. Pure. */
#pragma once

#include "snapshot/series.h"

/* Adds a point that is later than the others. A full series gives up another for it: the first and the latest
 * ones always stay, and between them the gaps grow in proportion to their age. */
void rs_series_add(rs_series *series, double seconds, double bytes);

/* The point that a full series gives up. precious, unless NULL, marks those that are worth two others. */
uint32_t rs_series_least_needed(const rs_series *series, const bool *precious);

/* The first point at or after a time; the count if there is none. */
uint32_t rs_series_from(const rs_series *series, double seconds);

/* Bytes a second, fitted to the points since a time, or to the last two if those are fewer; 0 without two. */
double rs_series_slope(const rs_series *series, double since);

/* The last figure less the lowest since a time: what has come and is still there. */
double rs_series_gain(const rs_series *series, double since);
