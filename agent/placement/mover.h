/* apply=memory: carries a plan out at a bounded rate, checks it, and keeps track of the ranges it bound. */
#pragma once

#include "snapshot/placement.h"

typedef struct rs_move {
    uint32_t samples;
    uint32_t epoch;
    uint16_t region;
    uint8_t place;
} rs_move;

/* Starts zeroed. */
typedef struct rs_mover {
    rs_move moves[RS_MAX_REGIONS];          /* the hottest last; applied.regions_pending of them */
    uint64_t offset;                        /* into the region of the last */
    uint64_t paid_ns;                       /* the time up to which the rate has been used */
    uintptr_t bound_starts[RS_MAX_REGIONS]; /* 0 where a region is not bound */
    uint8_t bound_places[RS_MAX_REGIONS];
} rs_mover;

/* Replaces the pending moves with those of the placement's plan. False if there are none. */
bool rs_mover_take(rs_mover *mover, rs_placement *placement);

/* Moves as much as the rate allows by now, and renews pages for the regions that it finishes.
 * False, with errno set, if the kernel forbids it. */
bool rs_mover_work(rs_mover *mover, rs_placement *placement, uint8_t *pages, uint64_t now_ns);

/* Unbinds the regions that the collector has emptied or, with all, every one, and then drops pending moves.
 */
void rs_mover_release(rs_mover *mover, rs_applied *applied, const rs_heap *heap, bool all);
