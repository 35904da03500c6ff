#include "collections/lost_time.h"

#include "os/clock.h"

/* Looks are never further apart unless the agent is busy, and one says little about so long a time. */
#define LONGEST_GAP_NS RS_SECOND

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static void take_point(rs_loss_meter *meter) {
    meter->points[meter->points_taken++ % RS_LOSS_POINTS] = meter->now;
}

void rs_loss_meter_begin(rs_loss_meter *meter, const rs_gc_state *state) {
    *meter = (rs_loss_meter){.now.ns = state->ns, .last_look.ns = state->ns};
    take_point(meter);
}

static rs_loss_point *newest_point(rs_loss_meter *meter) {
    return &meter->points[(meter->points_taken - 1) % RS_LOSS_POINTS];
}

static void note_length(rs_loss_meter *meter, uint64_t length_ns) {
    newest_point(meter)->longest_ns = larger(newest_point(meter)->longest_ns, length_ns);
}

/* A look stands for the time since the one before. The next stall often follows too soon for a look to see
 * the gap, so one is taken to end when a new cycle begins. */
void rs_loss_meter_look(rs_loss_meter *meter, const rs_gc_state *state) {
    const rs_gc_state *last = &meter->last_look;
    uint64_t gap_ns = larger(state->ns, last->ns) - last->ns;
    if (!last->stalled || last->cycles != state->cycles)
        meter->stall_seen_ns = state->ns;
    if (state->stalled) {
        meter->now.stalled_ns += gap_ns < LONGEST_GAP_NS ? gap_ns : LONGEST_GAP_NS;
        note_length(meter, state->ns - meter->stall_seen_ns);
    }
    meter->last_look = *state;
}

void rs_loss_meter_add(rs_loss_meter *meter, const rs_gc_state *from, const rs_gc_state *to, bool one_stop) {
    uint64_t pauses = 0;
    uint64_t paused_ns = 0;
    for (int kind = 0; kind < RS_COLLECTION_KINDS; kind++) {
        pauses += to->pauses[kind] - from->pauses[kind];
        paused_ns += to->pause_ns[kind] - from->pause_ns[kind];
    }
    meter->now.ns = larger(meter->now.ns, to->ns);
    meter->now.paused_ns += paused_ns;
    meter->now.stalled_ns += to->paced_ns - from->paced_ns;
    note_length(meter, one_stop ? paused_ns : paused_ns / larger(pauses, 1));
    if (meter->now.ns - newest_point(meter)->ns >= RS_SECOND)
        take_point(meter);
}

rs_lost_time rs_loss_meter_read(const rs_loss_meter *meter, uint64_t span_ns) {
    rs_lost_time lost = {0};
    for (uint64_t back = 1; back <= meter->points_taken && back <= RS_LOSS_POINTS && lost.span_ns < span_ns;
         back++) {
        const rs_loss_point *point = &meter->points[(meter->points_taken - back) % RS_LOSS_POINTS];
        lost = (rs_lost_time){.span_ns = meter->now.ns - point->ns,
                              .paused_ns = meter->now.paused_ns - point->paused_ns,
                              .stalled_ns = meter->now.stalled_ns - point->stalled_ns,
                              .longest_ns = larger(lost.longest_ns, point->longest_ns)};
    }
    return lost;
}
