/* Sums up the time that the application loses to the collector, from a series of its states. Pure logic. */
#pragma once

#include "hotspot/gc_state.h"

/* They are a second or more apart. */
#define RS_LOSS_POINTS 64

typedef struct rs_loss_point {
    uint64_t ns;
    uint64_t paused_ns, stalled_ns; /* the totals until then */
    uint64_t longest_ns;            /* from then until the next point */
} rs_loss_point;

typedef struct rs_loss_meter {
    rs_loss_point now;
    rs_gc_state last_look;
    uint64_t stall_seen_ns; /* when the stall of that look was first seen */
    rs_loss_point points[RS_LOSS_POINTS];
    uint64_t points_taken;
} rs_loss_meter;

void rs_loss_meter_begin(rs_loss_meter *meter, const rs_gc_state *state);

/* Adds the time between two successive states. one_stop: they are the two ends of a pause. */
void rs_loss_meter_add(rs_loss_meter *meter, const rs_gc_state *from, const rs_gc_state *to, bool one_stop);

/* Stalls are sampled, so call this first for each state whose time has nothing to do with the collector's
 * work. The states at pauses will not do: a stall often begins just before one, and ends just after another.
 */
void rs_loss_meter_look(rs_loss_meter *meter, const rs_gc_state *state);

/* Over the latest stretch of at least this length, or since the beginning. */
rs_lost_time rs_loss_meter_read(const rs_loss_meter *meter, uint64_t span_ns);
