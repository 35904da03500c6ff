#include "advice/trend.h"

#include <math.h>

#define QUARTERS 4
#define SHORTEST_SECONDS 15.0
/* While it lasts, a warm-up or a batch looks like a leak. So a rise must have taken a share of the room that
 * it began with: this one after half a minute, and half as much after four times as long. */
#define SHARE_AT_30_SECONDS 0.4
#define LEAST_SHARE 0.05
#define NOISES 3.0
/* Each part of a rise must keep up this share of the whole's pace. */
#define LEAST_PACE 0.35
/* The last so much of a rise's time shows whether it goes on. */
#define TAIL 0.2
#define FEWEST_TAIL_POINTS 3
/* A level that was reached before, and given up again, must be passed by this share of its height. */
#define PAST_PEAK 0.25

static double weight(const rs_series *series, uint32_t i, uint32_t first, uint32_t end) {
    const double *at = series->seconds;
    double before = i > first ? at[i] - at[i - 1] : at[i + 1] - at[i];
    return before + (i + 1 < end ? at[i + 1] - at[i] : before);
}

rs_line rs_series_fit(const rs_series *series, uint32_t first, uint32_t end) {
    if (end < first + 2 || series->seconds[end - 1] <= series->seconds[first])
        return (rs_line){.slope = NAN};
    double total = 0, squares = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (uint32_t i = first; i < end; i++) {
        double w = weight(series, i, first, end);
        double dx = series->seconds[i] - series->seconds[first];
        double dy = series->bytes[i] - series->bytes[first];
        total += w;
        squares += w * w;
        x += w * dx;
        y += w * dy;
        xx += w * dx * dx;
        xy += w * dx * dy;
        yy += w * dy * dy;
    }
    xx = (xx - x * x / total) / total;
    xy = (xy - x * y / total) / total;
    yy = (yy - y * y / total) / total;
    double points = total * total / squares; /* as many of equal weight would tell as much */
    double variance = fmax(0, yy - xy * xy / xx) * points / fmax(1, points - 2);
    return (rs_line){.slope = xy / xx, .scatter = sqrt(variance), .spread = sqrt(xx * points)};
}

uint32_t rs_series_from(const rs_series *series, double seconds) {
    uint32_t i = 0;
    while (i < series->count && series->seconds[i] < seconds)
        i++;
    return i;
}

static double span_since(const rs_series *series, uint32_t first) {
    return series->seconds[series->count - 1] - series->seconds[first];
}

/* The lowest point of each quarter of the time, which neither a batch nor a sawtooth's tip can raise.
 * RS_UNKNOWN for a quarter without points. */
static void find_floors(const rs_series *series, uint32_t first, int floors[QUARTERS]) {
    double span = span_since(series, first);
    for (int quarter = 0; quarter < QUARTERS; quarter++)
        floors[quarter] = RS_UNKNOWN;
    for (uint32_t i = first; i < series->count && span > 0; i++) {
        int quarter =
            (int)fmin(QUARTERS - 1, (series->seconds[i] - series->seconds[first]) / span * QUARTERS);
        if (floors[quarter] < 0 || series->bytes[i] < series->bytes[floors[quarter]])
            floors[quarter] = (int)i;
    }
}

double rs_series_floor_rise(const rs_series *series, uint32_t first) {
    int floors[QUARTERS];
    find_floors(series, first, floors);
    return floors[0] < 0 ? 0 : series->bytes[floors[QUARTERS - 1]] - series->bytes[floors[0]];
}

static bool large_enough(double rise, double span, const rs_trend_limits *limits) {
    double share = fmax(LEAST_SHARE, SHARE_AT_30_SECONDS * sqrt(30 / span));
    return rise > fmax(share * (limits->room_bytes + rise), NOISES * limits->noise_bytes);
}

static bool floors_climb(const rs_series *series, uint32_t first, double pace) {
    int floors[QUARTERS];
    find_floors(series, first, floors);
    for (int quarter = 1; quarter < QUARTERS; quarter++) {
        if (floors[quarter] < 0)
            return false;
        double step = series->bytes[floors[quarter]] - series->bytes[floors[quarter - 1]];
        double time = series->seconds[floors[quarter]] - series->seconds[floors[quarter - 1]];
        if (step < LEAST_PACE * pace * fmax(time, span_since(series, first) / QUARTERS))
            return false;
    }
    return true;
}

/* The latest point that is at least so old, or else the first. */
static uint32_t tail_start(const rs_series *series, double seconds) {
    uint32_t first = series->count - 1;
    while (first && span_since(series, first) < seconds)
        first--;
    return first;
}

static bool tail_climbs(const rs_series *series, double span, double pace) {
    uint32_t first = tail_start(series, TAIL * span);
    return rs_series_fit(series, first, series->count).slope >= 2 * LEAST_PACE * pace;
}

/* A cache that fills gets more hits, and slows down in step with its size. At the rate at which this rise
 * has slowed, would it stop before the heap is full? */
static bool levels_off(const rs_series *series, uint32_t first, double rise, const rs_trend_limits *limits) {
    uint32_t middle = rs_series_from(series, series->seconds[first] + span_since(series, first) / 2);
    rs_line early = rs_series_fit(series, first, middle);
    rs_line late = rs_series_fit(series, middle, series->count);
    double scatter = fmax(rs_series_fit(series, first, series->count).scatter, limits->noise_bytes / 4);
    double error = 1.5 * scatter * hypot(1 / early.spread, 1 / late.spread);
    return !(late.slope - error >= 0.9 * early.slope * limits->room_bytes / (limits->room_bytes + rise));
}

static bool was_there_before(const rs_series *series, uint32_t first) {
    double peak_seconds = series->peak_seconds;
    double peak = peak_seconds < series->seconds[first] ? series->peak_bytes : 0;
    for (uint32_t i = 0; i < first; i++) {
        if (series->bytes[i] > peak) {
            peak = series->bytes[i];
            peak_seconds = series->seconds[i];
        }
    }
    double valley = series->bytes[first];
    for (uint32_t i = rs_series_from(series, peak_seconds); i < first; i++)
        valley = fmin(valley, series->bytes[i]);
    return series->bytes[series->count - 1] <= peak + PAST_PEAK * (peak - valley);
}

int rs_series_rise(const rs_series *series, const rs_trend_limits *limits) {
    for (uint32_t first = 0; first + QUARTERS <= series->count; first++) {
        double span = span_since(series, first);
        double rise = series->bytes[series->count - 1] - series->bytes[first];
        if (span < SHORTEST_SECONDS || !large_enough(rise, span, limits))
            continue;
        double pace = rs_series_fit(series, first, series->count).slope;
        if (large_enough(pace * span, span, limits) && floors_climb(series, first, pace) &&
            tail_climbs(series, span, pace) && !levels_off(series, first, rise, limits) &&
            !was_there_before(series, first))
            return (int)first;
    }
    return RS_UNKNOWN;
}

/* The tail is made as long as it takes for its slope to stand out from the noise. */
bool rs_series_goes_on(const rs_series *series, double since, double span, double pace) {
    uint32_t start = rs_series_from(series, since);
    if (start + 1 >= series->count ||
        series->bytes[series->count - 1] - series->bytes[start] < pace * span / 2)
        return false;
    for (uint32_t first = tail_start(series, TAIL * span);; first--) {
        rs_line tail = rs_series_fit(series, first, series->count);
        double error = series->count - first < FEWEST_TAIL_POINTS ? INFINITY : tail.scatter / tail.spread;
        if (tail.slope + 2 * error < LEAST_PACE * pace)
            return false;
        if (tail.slope - 2 * error > LEAST_PACE * pace || !first || span_since(series, first) >= span)
            return tail.slope >= LEAST_PACE * pace;
    }
}
