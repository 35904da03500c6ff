#include "advice/timeline.h"

#include "advice/wording.h"

#include <math.h>
#include <string.h>

/* A survey's error, as a share of live bytes. It is larger where objects move while it runs. */
#define NOISE 0.02
#define CONCURRENT_NOISE 0.05
#define LEAST_NOISE_BYTES (2.0 * RS_MIB)

double rs_noise_bytes(const rs_jvm *jvm, uint64_t live_bytes) {
    return fmax(LEAST_NOISE_BYTES, (double)live_bytes * (jvm->concurrent ? CONCURRENT_NOISE : NOISE));
}

static bool has_holders(const rs_point *point) {
    return point->has_holders;
}

static bool is_the_collectors(const rs_point *point) {
    return !point->marked;
}

/* The figure at an offset in each point, or in each that has it. While the heap is seen not to grow, the last
 * one holds on. */
static void read_series(const rs_history *history, size_t offset, bool (*has_it)(const rs_point *),
                        rs_peak peak, rs_series *series) {
    series->count = 0;
    series->peak_seconds = rs_seconds(peak.time_ns);
    series->peak_bytes = (double)peak.bytes;
    for (uint32_t i = 0; i < history->point_count; i++) {
        const rs_point *point = &history->points[i];
        uint64_t bytes = 0;
        memcpy(&bytes, (const char *)point + offset, sizeof bytes);
        if (has_it && !has_it(point))
            continue;
        series->seconds[series->count] = rs_seconds(point->time_ns);
        series->bytes[series->count++] = (double)bytes;
        if (point == rs_last_point(history) && history->unchanged_ns > point->time_ns) {
            series->seconds[series->count] = rs_seconds(history->unchanged_ns);
            series->bytes[series->count++] = (double)bytes;
        }
    }
}

void rs_occupied_series(const rs_history *history, rs_series *series) {
    read_series(history, offsetof(rs_point, occupied_bytes), NULL, history->dropped, series);
}

void rs_collected_series(const rs_history *history, rs_series *series) {
    read_series(history, offsetof(rs_point, occupied_bytes), is_the_collectors, history->dropped, series);
}

void rs_soft_series(const rs_history *history, rs_series *series) {
    read_series(history, offsetof(rs_point, soft_bytes), NULL, (rs_peak){0}, series);
}

static void read_column(const rs_history *history, size_t offset, const rs_column *columns, int column,
                        rs_series *series) {
    series->count = 0;
    if (column >= 0)
        read_series(history, offset + (size_t)column * sizeof(uint64_t), has_holders, columns[column].dropped,
                    series);
}

void rs_holder_series(const rs_history *history, uint32_t holder, rs_series *series) {
    read_column(history, offsetof(rs_point, holders), history->holders, history->column_of[holder], series);
}

void rs_object_series(const rs_history *history, uint32_t holder, rs_series *series) {
    read_column(history, offsetof(rs_point, objects), history->holders, history->column_of[holder], series);
}

void rs_shared_series(const rs_history *history, uint32_t shared, rs_series *series) {
    read_column(history, offsetof(rs_point, shared), history->shared, history->shared_column_of[shared],
                series);
}
