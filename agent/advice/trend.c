#include "advice/trend.h"

#include <math.h>

/* A rise is looked at in thirds of its time. Each must have this share of all that it has added. */
#define LEAST_THIRD 0.15
/* While it lasts, a warm-up or a batch looks like a leak. So a leak must have taken a share of the room that
 * it began with: this one after half a minute, half as much after four times as long, and never less than the
 * second. */
#define SHARE_AT_30_SECONDS 0.4
#define LEAST_SHARE 0.05
/* No step between two figures may be this share of a leak. */
#define LARGEST_STEP 0.5
/* A leak must also have added this many times the most that was ever given back. */
#define PAST_FALLS 2.0

/* The floor from one point to the last. */
typedef struct stretch {
    uint32_t first;
    double since, span, bytes;
    double thirds[3]; /* the bytes that each added */
    bool watched;     /* a figure lies well inside it, so it is not just one step */
    bool gradual;     /* no step from one point to the next is most of it */
} stretch;

/* Reads y at an x between the points of a line on which neither falls. */
static double along(const double *xs, const double *ys, uint32_t count, double x) {
    uint32_t i = 0;
    while (i + 1 < count && xs[i] < x)
        i++;
    return i && xs[i] > x ? ys[i] - (ys[i] - ys[i - 1]) * (xs[i] - x) / (xs[i] - xs[i - 1]) : ys[i];
}

static stretch stretch_from(const rs_series *series, const rs_series *floor, uint32_t first) {
    uint32_t last = floor->count - 1;
    stretch it = {.first = first,
                  .since = floor->seconds[first],
                  .span = floor->seconds[last] - floor->seconds[first],
                  .bytes = floor->bytes[last] - floor->bytes[first],
                  .gradual = true};
    double level = floor->bytes[first];
    for (int third = 0; third < 3; third++) {
        double end = it.since + it.span * (third + 1) / 3;
        it.thirds[third] = along(floor->seconds, floor->bytes, floor->count, end) - level;
        level += it.thirds[third];
    }
    /* The floor ends at the last figure, with all of its error. */
    uint32_t before_last_third = rs_series_from(series, it.since + it.span * 2 / 3) - 1;
    it.thirds[2] =
        fmin(it.thirds[2], rs_series_slope(series, series->seconds[before_last_third]) * it.span / 3);
    it.watched = floor->seconds[rs_series_from(floor, it.since + LEAST_THIRD * it.span)] <=
                 it.since + (1 - LEAST_THIRD) * it.span;
    for (uint32_t i = first; i < last; i++)
        it.gradual &= floor->bytes[i + 1] - floor->bytes[i] < LARGEST_STEP * it.bytes;
    return it;
}

static bool climbs(const stretch *it, double room_bytes) {
    return it->watched && it->bytes / it->span * RS_HORIZON_SECONDS > room_bytes &&
           fmin(it->thirds[0], fmin(it->thirds[1], it->thirds[2])) >= LEAST_THIRD * it->bytes;
}

/* Whether the floor now takes more than twice as long to rise beyond the error as it ever did before. So an
 * even rise ends at the first figure that stands still, and one that comes in steps outlasts its pauses. */
static bool has_stopped(const rs_series *floor, const stretch *it, double error) {
    uint32_t last = floor->count - 1;
    double resting_since = along(floor->bytes, floor->seconds, floor->count, floor->bytes[last] - error);
    double longest = it->span * error / it->bytes;
    for (uint32_t i = it->first; floor->seconds[i] < resting_since; i++) {
        double since = along(floor->bytes, floor->seconds, floor->count, floor->bytes[i] - error);
        if (floor->bytes[i] > floor->bytes[it->first] + 2 * error) /* the time before the rise is no pause */
            longest = fmax(longest, floor->seconds[i] - since);
    }
    return floor->seconds[last] - resting_since > 2 * longest;
}

/* A cache that fills gets more hits, and slows down in step with its size. A leak keeps more of its pace than
 * it has left of its room, so it will not stop short of the limit. */
static bool will_reach_the_limit(const stretch *it, double room_bytes) {
    double taken = it->bytes / (it->bytes + room_bytes);
    return it->gradual && taken > fmax(LEAST_SHARE, SHARE_AT_30_SECONDS * sqrt(30 / it->span)) &&
           it->thirds[2] >= (1 - taken) * it->thirds[0];
}

/* The most that was ever given back. */
static double largest_fall(const rs_series *series) {
    double fall = 0;
    double peak = 0;
    for (uint32_t i = 0; i < series->count; i++) {
        peak = fmax(
            peak, fmax(series->bytes[i], series->peak_seconds < series->seconds[i] ? series->peak_bytes : 0));
        fall = fmax(fall, peak - series->bytes[i]);
    }
    return fall;
}

static uint32_t count_drops(const rs_series *series, double bytes) {
    uint32_t drops = 0;
    for (uint32_t i = 1; i < series->count; i++)
        drops += series->bytes[i - 1] - series->bytes[i] > bytes;
    return drops;
}

bool rs_recurs(const rs_series *series, double since) {
    return rs_series_gain(series, since) <= PAST_FALLS * largest_fall(series);
}

/* The first fifth is left out: the stretch may begin a little before the rise did, or with a start-up. */
double rs_rate_since(const rs_series *series, double since) {
    return series->count ? rs_series_slope(series, since + (series->seconds[series->count - 1] - since) / 5)
                         : 0;
}

static rs_trend trend_over(const rs_series *series, const stretch *it, rs_trend_state state) {
    return (rs_trend){.state = state,
                      .since = it->since,
                      .span = it->span,
                      .points = series->count - it->first,
                      .bytes = it->bytes,
                      .bytes_per_s =
                          fmax(rs_rate_since(series, it->since), LEAST_THIRD * it->bytes / it->span),
                      .recurs = rs_recurs(series, it->since)};
}

/* A figure that follows within a few seconds does not show that the height is a level. */
static bool ends_at_a_new_height(const rs_series *series, double error) {
    double peak = series->peak_bytes;
    for (uint32_t i = 0; series->seconds[i] < series->seconds[series->count - 1] - RS_TREND_SECONDS / 2; i++)
        peak = fmax(peak, series->bytes[i]);
    return series->bytes[series->count - 1] > peak + error;
}

rs_trend rs_trend_of(const rs_series *series, double room_bytes, double noise_bytes, const rs_trend *before) {
    uint32_t last = series->count - 1;
    if (!series->count || series->seconds[last] - series->seconds[0] < RS_TREND_SECONDS)
        return (rs_trend){.state = RS_TREND_UNKNOWN};
    double error = 2 * noise_bytes; /* of the difference of two figures */
    double least_leak = PAST_FALLS * fmax(error, largest_fall(series));
    rs_series floor = *series;
    for (uint32_t i = last; i-- > 0;)
        floor.bytes[i] = fmin(floor.bytes[i], floor.bytes[i + 1]);
    rs_trend trend = {.state = ends_at_a_new_height(series, error) ? RS_TREND_UNKNOWN : RS_TREND_STEADY};
    for (uint32_t first = 0; first + 2 <= last && floor.bytes[last] - floor.bytes[first] > error; first++) {
        if (series->seconds[last] - series->seconds[first] < RS_TREND_SECONDS)
            break;
        stretch it = stretch_from(series, &floor, first);
        if (!climbs(&it, room_bytes))
            continue;
        bool known = before->state == RS_TREND_LEAKING && first <= rs_series_from(series, before->since);
        bool large = fmin(it.bytes, rs_series_slope(series, it.since) * it.span) > least_leak;
        if ((known || (large && will_reach_the_limit(&it, room_bytes))) && !has_stopped(&floor, &it, error))
            return trend_over(series, &it, RS_TREND_LEAKING);
        /* What has gone up and down twice before is taken to do so again. */
        if (trend.state != RS_TREND_RISING && (large || count_drops(series, fmax(error, it.bytes / 2)) < 2))
            trend = trend_over(series, &it, RS_TREND_RISING);
    }
    /* A new height is no step if it carries on a rise, however unevenly. */
    uint32_t first = rs_series_from(series, before->since);
    if (trend.state == RS_TREND_UNKNOWN && before->state >= RS_TREND_RISING && first < last &&
        series->seconds[last] - series->seconds[first] >= RS_TREND_SECONDS) {
        stretch it = stretch_from(series, &floor, first);
        return trend_over(series, &it, RS_TREND_RISING);
    }
    return trend;
}
