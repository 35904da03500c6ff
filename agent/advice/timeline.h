/* Reads the history as series. Their seconds are those of the monotonic clock. */
#pragma once

#include "snapshot/snapshot.h"

static inline double rs_seconds(uint64_t time_ns) {
    return (double)time_ns / 1e9;
}

/* The history must have a point. */
static inline const rs_point *rs_last_point(const rs_history *history) {
    return &history->points[history->point_count - 1];
}

/* The time from the first figure to the last, or for as long after that as the heap was seen not to grow. */
static inline uint64_t rs_watched_ns(const rs_history *history) {
    return history->point_count ? history->unchanged_ns - history->points[0].time_ns : 0;
}

void rs_occupied_series(const rs_history *history, rs_series *series);
void rs_collected_series(const rs_history *history, rs_series *series); /* the same, without the markings */
void rs_soft_series(const rs_history *history, rs_series *series);

/* The retained bytes of one of scan.holders.list, or of its shared. Empty for one without a column. */
void rs_holder_series(const rs_history *history, uint32_t holder, rs_series *series);
void rs_shared_series(const rs_history *history, uint32_t shared, rs_series *series);

/* A holder's retained objects, at the times of its bytes. They mean nothing where those are 0. */
void rs_object_series(const rs_history *history, uint32_t holder, rs_series *series);

/* The most by which a figure of the heap may be off, or a change is too small to care about. */
double rs_noise_bytes(const rs_jvm *jvm, uint64_t live_bytes);
