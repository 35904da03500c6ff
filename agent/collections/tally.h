/* Sums up a series of the collector's states: pauses by kind and cause, the bytes in use after a collection,
 * the time lost, and the rate of allocation. Pure logic. */
#pragma once

#include "collections/lost_time.h"

#define RS_CHECKPOINTS 12

/* The totals at one moment. The recent figures are the difference between two of them. */
typedef struct rs_checkpoint {
    uint64_t ns;
    uint64_t allocated_bytes, watched_ns; /* over the stretches in which allocation could be told */
    uint64_t count[RS_MAX_CAUSES], pause_ns[RS_MAX_CAUSES];
} rs_checkpoint;

typedef struct rs_pause_tally {
    bool concurrent;
    rs_gc_state last;
    rs_pause_group groups[RS_MAX_CAUSES];
    uint32_t group_count;
    char cycle_cause[RS_CAUSE_SIZE];
    int64_t used_after_bytes;
    int64_t
        lowest_in_cycle; /* since the last pause of a cycle that has not been seen to end; else RS_UNKNOWN */
    uint64_t lowest_ns;
    rs_live_bound after_full, after_cycle;
    uint64_t bounded_marking_pauses; /* their count when after_cycle was begun */
    rs_loss_meter lost;
    uint64_t allocated_bytes, watched_ns;
    rs_checkpoint checkpoints[RS_CHECKPOINTS];
    uint64_t checkpoints_taken;
} rs_pause_tally;

/* concurrent: the collector frees memory beside the application. */
void rs_pause_tally_begin(rs_pause_tally *tally, const rs_gc_state *state, bool concurrent);

/* Give the states in the order of their time. The pauses between two of them, which had no event or were
 * dropped, are counted all the same. */
void rs_pause_tally_add_pause(rs_pause_tally *tally, const rs_gc_state *before, const rs_gc_state *after);
void rs_pause_tally_add_state(rs_pause_tally *tally, const rs_gc_state *state);

/* Fills in the groups and the recent figures. */
void rs_pause_tally_summarise(const rs_pause_tally *tally, rs_collections *collections);
