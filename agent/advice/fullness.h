/* How full the heap is, and what that costs. Pure. */
#pragma once

#include "advice/wording.h"
#include "snapshot/snapshot.h"

/* The bytes that are live and not only softly held, by the latest figures; RS_UNKNOWN before any. */
int64_t rs_strong_bytes(const rs_snapshot *snapshot);

/* Whether so many such bytes leave the collector too little room. */
bool rs_is_crowded(const rs_jvm *jvm, double bytes);

/* What the want of room has cost over collections.recent_ns. */
typedef struct rs_collector_load {
    uint64_t full_count;
    double full_share;    /* of the time */
    double stalled_share; /* in which threads waited for memory between pauses */
    bool busy;
    bool thrashing; /* the application has half of the time, or less */
} rs_collector_load;

rs_collector_load rs_collector_load_of(const rs_snapshot *snapshot);

/* "about 21 MiB live, 8% of 256 MiB"; the bytes in use where the live ones are not known. */
rs_words rs_fullness_words(const rs_snapshot *snapshot);
