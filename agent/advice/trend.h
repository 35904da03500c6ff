/* Whether a series of byte counts, taken at irregular times and with noise, is on its way to fill the heap.
 */
#pragma once

#include "snapshot/history.h"

typedef struct rs_series {
    uint32_t count;
    double seconds[RS_HISTORY_POINTS]; /* rising */
    double bytes[RS_HISTORY_POINTS];
    double peak_seconds, peak_bytes; /* the highest figure that is no longer among them */
} rs_series;

typedef struct rs_line {
    double slope;   /* bytes a second; not a number without two points apart */
    double scatter; /* of the points around the line, in bytes */
    double spread;  /* scatter / spread is the slope's standard error */
} rs_line;

/* Fits the points from first up to, but not including, end. Each weighs as much as the time around it, so
 * that the many recent ones do not outvote the few old ones. */
rs_line rs_series_fit(const rs_series *series, uint32_t first, uint32_t end);

/* The first point at or after a time; the count if there is none. */
uint32_t rs_series_from(const rs_series *series, double seconds);

/* The lowest figure of the last quarter of the time since first, less that of the first quarter. */
double rs_series_floor_rise(const rs_series *series, uint32_t first);

typedef struct rs_trend_limits {
    double room_bytes;  /* left in the heap now */
    double noise_bytes; /* by which a figure may be off */
} rs_trend_limits;

/* The first point of the longest lasting rise that reaches the last point, or RS_UNKNOWN. */
int rs_series_rise(const rs_series *series, const rs_trend_limits *limits);

/* Whether a rise that began at since, and was seen to keep a pace for span seconds, still does. This asks for
 * less than finding it did, so that noise does not end it. */
bool rs_series_goes_on(const rs_series *series, double since, double span, double pace);
