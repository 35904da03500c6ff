#include "advice/rise.h"

#include "advice/blame.h"
#include "advice/enlargement.h"
#include "advice/fullness.h"
#include "advice/timeline.h"
#include "advice/trend.h"

#include <math.h>

#define LATELY_SECONDS 3600.0
#define FEWEST_POINTS 3

typedef struct heap_series {
    rs_series occupied;
    double room_bytes, noise_bytes;
    const rs_trend *before;
} heap_series;

static double end_of(const rs_series *series) {
    return series->seconds[series->count - 1];
}

/* Of two that are as grave, one without large swings gives the better rate, and then the longer. */
static bool says_more(const rs_trend *trend, const rs_trend *other) {
    if (trend->state != other->state)
        return trend->state > other->state;
    return trend->recurs != other->recurs ? other->recurs : trend->span > other->span;
}

/* Data that is handed over fills nothing, so a part's rise that the total does not bear out, like its new
 * height, only rules out that all is steady. */
static void weigh(const heap_series *heap, const rs_trend *trend, rs_trend *gravest) {
    if (trend->state == RS_TREND_STEADY)
        return;
    if (trend->state == RS_TREND_UNKNOWN || rs_series_gain(&heap->occupied, trend->since) < trend->bytes / 2)
        gravest->state = gravest->state == RS_TREND_STEADY ? RS_TREND_UNKNOWN : gravest->state;
    else if (says_more(trend, gravest))
        *gravest = *trend;
}

/* A part's own series shows a leak that the swings of other parts hide in the total, if it has been measured
 * lately. */
static void consider_part(const heap_series *heap, const rs_series *part, double noise_bytes,
                          rs_trend *gravest) {
    if (part->count < 2)
        return;
    rs_trend trend = rs_trend_of(part, heap->room_bytes, noise_bytes, heap->before);
    if (end_of(&heap->occupied) - end_of(part) <= trend.span / 3)
        weigh(heap, &trend, gravest);
}

static void consider_holder(const rs_snapshot *snapshot, const heap_series *heap, uint32_t holder,
                            rs_trend *gravest) {
    rs_series bytes;
    rs_series objects;
    rs_holder_series(&snapshot->history, holder, &bytes);
    rs_object_series(&snapshot->history, holder, &objects);
    consider_part(heap, &bytes, heap->noise_bytes, gravest);
    rs_trend trend = rs_enlargement_trend(&bytes, &objects, end_of(&heap->occupied),
                                          (double)snapshot->jvm.max_heap_bytes, heap->noise_bytes);
    weigh(heap, &trend, gravest);
}

static rs_trend gravest_trend(const rs_snapshot *snapshot, const heap_series *heap) {
    const rs_holders *holders = &snapshot->scan.holders;
    rs_trend gravest = rs_trend_of(&heap->occupied, heap->room_bytes, heap->noise_bytes, heap->before);
    rs_series part;
    /* Full collections in a row leave no garbage, so they show a rise that a survey's error would hide. */
    rs_collector_load load = rs_collector_load_of(snapshot);
    if (load.thrashing && load.full_share > load.stalled_share) {
        rs_collected_series(&snapshot->history, &part);
        consider_part(heap, &part, rs_noise_bytes(&snapshot->jvm, 0), &gravest);
    }
    for (uint32_t i = 0; i < holders->count; i++) {
        if (!rs_holds_softly(&holders->list[i]))
            consider_holder(snapshot, heap, i, &gravest);
    }
    for (uint32_t i = 0; i < holders->shared_count; i++) {
        rs_shared_series(&snapshot->history, i, &part);
        consider_part(heap, &part, heap->noise_bytes, &gravest);
    }
    return gravest;
}

static uint32_t markings_with_holders(const rs_history *history, double since) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < history->point_count; i++)
        count += history->points[i].has_holders && rs_seconds(history->points[i].time_ns) >= since;
    return count;
}

/* Where surveys cannot keep up, the holders are measured once or not at all during a rise. One that has
 * more than was there before the rise has grown, however it began. */
static rs_culprit blame_rise(const rs_snapshot *snapshot, const rs_trend *trend) {
    const rs_history *history = &snapshot->history;
    if (markings_with_holders(history, trend->since) >= 2)
        return rs_blame_growth(snapshot, trend->since, trend->bytes_per_s, !trend->recurs);
    rs_culprit culprit = history->rise.culprit;
    if (!culprit.name_count) {
        culprit = rs_blame_bytes(snapshot);
        double before = (double)rs_last_point(history)->live_bytes - trend->bytes;
        if (!markings_with_holders(history, trend->since) || (double)culprit.bytes <= before)
            return (rs_culprit){0};
    }
    culprit.amount = trend->bytes_per_s;
    return culprit;
}

static rs_rise find_anew(const rs_snapshot *snapshot) {
    const rs_point *last = rs_last_point(&snapshot->history);
    heap_series heap = {.before = &snapshot->history.rise.trend,
                        .room_bytes =
                            fmax(0, (double)snapshot->jvm.max_heap_bytes - (double)last->occupied_bytes),
                        .noise_bytes = rs_noise_bytes(&snapshot->jvm, last->live_bytes)};
    rs_occupied_series(&snapshot->history, &heap.occupied);
    rs_rise rise = {.trend = gravest_trend(snapshot, &heap)};
    if (rise.trend.state < RS_TREND_RISING)
        return rise;
    rise.culprit = blame_rise(snapshot, &rise.trend);
    rs_series soft;
    rs_soft_series(&snapshot->history, &soft);
    rise.soft = !rise.culprit.name_count && rs_series_gain(&soft, rise.trend.since) >= rise.trend.bytes / 3;
    if (rise.soft)
        rise.trend.state = RS_TREND_RISING;
    else if (!rise.trend.recurs && rs_is_crowded(&snapshot->jvm, (double)last->occupied_bytes))
        rise.trend.state = RS_TREND_LEAKING; /* there is no room left to wait and see */
    return rise;
}

/* In a full heap a leak slows down, because the collector takes the time. That is not its end. */
static bool has_met_the_limit(const rs_snapshot *snapshot, const rs_trend *trend) {
    const rs_point *last = rs_last_point(&snapshot->history);
    return trend->state == RS_TREND_LEAKING && rs_is_crowded(&snapshot->jvm, (double)last->occupied_bytes) &&
           (rs_collector_load_of(snapshot).busy ||
            rs_seconds(snapshot->now_ns) - trend->since < 2 * trend->span);
}

rs_rise rs_find_rise(const rs_snapshot *snapshot) {
    if (!snapshot->history.point_count || !snapshot->jvm.max_heap_bytes)
        return (rs_rise){0};
    rs_rise rise = find_anew(snapshot);
    if (rise.trend.state == RS_TREND_LEAKING || !has_met_the_limit(snapshot, &snapshot->history.rise.trend))
        return rise;
    rise = snapshot->history.rise;
    rise.halted = true;
    if (!rise.culprit.name_count)
        rise.culprit = blame_rise(snapshot, &rise.trend);
    return rise;
}

double rs_holder_growth(const rs_snapshot *snapshot, uint32_t holder) {
    const rs_history *history = &snapshot->history;
    rs_series all;
    rs_series listed = {0};
    rs_holder_series(history, holder, &all);
    for (uint32_t i = 0; i < all.count; i++) {
        if (all.bytes[i] > 0 && all.seconds[i] <= rs_seconds(rs_last_point(history)->time_ns))
            rs_series_add(&listed, all.seconds[i], all.bytes[i]);
    }
    if (listed.count < FEWEST_POINTS)
        return NAN;
    if (history->rise.trend.state >= RS_TREND_RISING)
        return rs_rate_since(&listed, history->rise.trend.since);
    double lately = fmin((end_of(&listed) - rs_seconds(history->points[0].time_ns)) / 2, LATELY_SECONDS);
    return rs_series_slope(&listed,
                           fmin(end_of(&listed) - lately, listed.seconds[listed.count - FEWEST_POINTS]));
}
