#include "collections/lost_time.h"

#include "os/clock.h"

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static void take_point(rs_loss_meter *meter) {
    rs_loss_point *point = &meter->points[meter->points_taken++ % RS_LOSS_POINTS];
    *point = meter->now;
    point->longest_ns = 0;
}

void rs_loss_meter_begin(rs_loss_meter *meter, uint64_t now_ns) {
    *meter = (rs_loss_meter){.now.ns = now_ns};
    take_point(meter);
}

/* A stall that only one of two looks saw is taken to fill half of the time between them. The next stall often
 * follows too soon for a look to see the gap, so one is also taken to end when a new cycle begins. */
static void add_stall(rs_loss_point *now, const rs_gc_state *from, const rs_gc_state *to, uint64_t ran_ns) {
    uint64_t stalled_ns = ran_ns * (from->stalled + to->stalled) / 2;
    now->stalled_ns += stalled_ns + to->paced_ns - from->paced_ns;
    now->longest_ns = (from->stalled && from->cycles == to->cycles ? now->longest_ns : 0) + stalled_ns;
}

void rs_loss_meter_add(rs_loss_meter *meter, const rs_gc_state *from, const rs_gc_state *to, bool one_stop) {
    uint64_t pauses = 0;
    uint64_t paused_ns = 0;
    for (int kind = 0; kind < RS_COLLECTION_KINDS; kind++) {
        pauses += to->pauses[kind] - from->pauses[kind];
        paused_ns += to->pause_ns[kind] - from->pause_ns[kind];
    }
    uint64_t span_ns = larger(to->ns, from->ns) - from->ns;
    meter->now.ns += span_ns;
    meter->now.paused_ns += paused_ns;
    add_stall(&meter->now, from, to, larger(span_ns, paused_ns) - paused_ns);

    rs_loss_point *newest = &meter->points[(meter->points_taken - 1) % RS_LOSS_POINTS];
    uint64_t pause_ns = one_stop ? paused_ns : paused_ns / larger(pauses, 1);
    newest->longest_ns = larger(newest->longest_ns, larger(pause_ns, meter->now.longest_ns));
    if (meter->now.ns - newest->ns >= RS_SECOND)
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
