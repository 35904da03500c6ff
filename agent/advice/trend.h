/* The one rule for whether some memory is steady, rises or leaks: the heap, a holder, or a part of native
 * memory. It goes by the floor: at each time, the lowest figure from then on. That is what has come and has
 * never been given back, so neither a batch nor a sawtooth's tip counts. Pure. */
#pragma once

#include "advice/series.h"

/* No trend is told from less. */
#define RS_TREND_SECONDS 15.0
/* A rise that leaves room for longer than this is none. */
#define RS_HORIZON_SECONDS (60 * 86400.0)

/* room_bytes is what is left until the limit. noise_bytes is the most by which one figure may be off, either
 * way; it should also cover changes that are too small to care about. before is the last result, or zeroed:
 * it takes less to keep a leak than to find it. */
rs_trend rs_trend_of(const rs_series *series, double room_bytes, double noise_bytes, const rs_trend *before);

/* Bytes a second during a rise that began at about a time. */
double rs_rate_since(const rs_series *series, double since);

/* Whether a series has ever given back about as much as it has gained since a time. */
bool rs_recurs(const rs_series *series, double since);

/* From 0 to 1, and the larger the sooner a limit is reached: the effect of a rise, so that rises compare. */
static inline double rs_urgency(double seconds_left) {
    return 1 / (1 + seconds_left / 3600);
}
