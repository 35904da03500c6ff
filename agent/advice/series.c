#include "advice/series.h"

#include <math.h>
#include <string.h>

#define LATEST_KEPT 16

uint32_t rs_series_least_needed(const rs_series *series, const bool *precious) {
    const double *at = series->seconds;
    uint32_t best = 1;
    double least = INFINITY;
    for (uint32_t i = 1; i < series->count - LATEST_KEPT; i++) {
        double gap_for_age = (at[i + 1] - at[i - 1]) / (at[series->count - 1] - at[i]);
        double loss = precious && precious[i] ? 2 * gap_for_age : gap_for_age;
        if (loss < least) {
            least = loss;
            best = i;
        }
    }
    return best;
}

void rs_series_add(rs_series *series, double seconds, double bytes) {
    if (series->count == RS_SERIES_POINTS) {
        uint32_t i = rs_series_least_needed(series, NULL);
        if (series->bytes[i] > series->peak_bytes) {
            series->peak_bytes = series->bytes[i];
            series->peak_seconds = series->seconds[i];
        }
        size_t size = (--series->count - i) * sizeof(double);
        memmove(&series->seconds[i], &series->seconds[i + 1], size);
        memmove(&series->bytes[i], &series->bytes[i + 1], size);
    }
    series->seconds[series->count] = seconds;
    series->bytes[series->count++] = bytes;
}

uint32_t rs_series_from(const rs_series *series, double seconds) {
    uint32_t i = 0;
    while (i < series->count && series->seconds[i] < seconds)
        i++;
    return i;
}

/* Least squares. Each point weighs as much as the time around it, so that the many recent ones do not outvote
 * the few old ones. */
double rs_series_slope(const rs_series *series, double since) {
    if (series->count < 2)
        return 0;
    const double *at = series->seconds;
    uint32_t last = series->count - 1;
    uint32_t first = rs_series_from(series, fmin(since, at[last - 1]));
    double total = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (uint32_t i = first; i <= last; i++) {
        double weight = at[i < last ? i + 1 : i] - at[i > first ? i - 1 : i];
        double dx = at[i] - at[first];
        double dy = series->bytes[i] - series->bytes[first];
        total += weight;
        x += weight * dx;
        y += weight * dy;
        xx += weight * dx * dx;
        xy += weight * dx * dy;
    }
    return total > 0 ? (xy * total - x * y) / (xx * total - x * x) : 0;
}

double rs_series_gain(const rs_series *series, double since) {
    double gain = 0;
    for (uint32_t i = rs_series_from(series, since); i < series->count; i++)
        gain = fmax(gain, series->bytes[series->count - 1] - series->bytes[i]);
    return gain;
}
