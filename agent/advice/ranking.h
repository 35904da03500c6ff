/* Runs every finder, and turns what they say pass by pass into a steady, ranked list. */
#pragma once

#include "snapshot/snapshot.h"

/* What is remembered of a finding, also for a while after it has gone. */
typedef struct rs_memo {
    const char *kind; /* NULL in an unused place */
    uint64_t key;
    uint64_t pass; /* the last that found it */
    uint64_t seen_ns;
    uint64_t since_ns; /* it has been found in every pass since then */
    uint64_t hold_ns;  /* how long it stays listed without support */
    bool listed;
} rs_memo;

/* Starts zeroed. */
typedef struct rs_ranking {
    rs_memo memos[2 * RS_MAX_FINDINGS];
    uint64_t pass;
    rs_findings found;
} rs_ranking;

/* Renews the snapshot's findings. One is listed as soon as it is found, or when its wait_ns is over. Once it
 * no longer is found, one that rests on a marking goes at once; one that rests on samples or on recent
 * collections stays a few seconds, and longer each time that it has come back, up to a window. If none is
 * about placement, a last one says why. */
void rs_ranking_step(rs_ranking *ranking, rs_snapshot *snapshot);
