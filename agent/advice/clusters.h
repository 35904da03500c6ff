/* Which threads belong together: those that work in the same regions, and the quiet ones of their pools. */
#pragma once

#include "snapshot/snapshot.h"

/* One for each of the snapshot's threads. */
typedef struct rs_runner {
    uint32_t first, end; /* its touches in the window */
    uint64_t samples;    /* those of them that are in the table */
    uint32_t leader;     /* the same thread for all of one cluster */
    bool movable;        /* it has samples, and no affinity of the application's */
    bool whole_pool;     /* on a leader: the cluster is all the movable threads of one pool, and no others */
} rs_runner;

/* Returns the runners, to be freed, or NULL if there is no memory. pinned has one flag for each thread. */
rs_runner *rs_cluster(const rs_snapshot *snapshot, const bool *pinned);

/* Whether a touch is in the snapshot's table, and on a CPU of some domain. */
static inline bool rs_touch_counts(const rs_demand *demand, const rs_touch *touch) {
    return demand->totals[touch->region] && touch->cpu < RS_MAX_IDS &&
           demand->topology->cpu_domain[touch->cpu] != RS_NO_PLACE;
}
