/* Byte counts over time, and what the trend rule (advice/trend.h) makes of them. */
#pragma once

#include "snapshot/common.h"

#define RS_SERIES_POINTS 129

/* Starts zeroed. */
typedef struct rs_series {
    uint32_t count;
    double seconds[RS_SERIES_POINTS]; /* rising, from any origin */
    double bytes[RS_SERIES_POINTS];
    double peak_seconds, peak_bytes; /* the highest figure that is no longer among them */
} rs_series;

/* The later is the graver. */
typedef enum rs_trend_state {
    RS_TREND_UNKNOWN, /* the figures are too few, or the last one alone is a new height */
    RS_TREND_STEADY,
    RS_TREND_RISING,
    RS_TREND_LEAKING /* it has risen for so long, and so far, that it is taken to go on */
} rs_trend_state;

/* But for the state, all is zero unless the series rises or leaks. */
typedef struct rs_trend {
    rs_trend_state state;
    double since, span; /* in seconds; the rise ends at the last point */
    uint32_t points;
    double bytes; /* that it has added */
    double bytes_per_s;
    bool recurs; /* it has been about this high before, and came down again */
} rs_trend;
