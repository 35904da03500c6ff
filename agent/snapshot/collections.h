/* What the collector has been doing, and why. */
#pragma once

#include "snapshot/heap.h"

#define RS_MAX_CAUSES 32
#define RS_CAUSE_SIZE 64

typedef enum rs_collection_kind {
    RS_COLLECTION_YOUNG, /* G1's mixed ones too */
    RS_COLLECTION_FULL,
    RS_COLLECTION_CONCURRENT, /* a pause that is part of a concurrent cycle; its cause is the cycle's */
} rs_collection_kind;

enum { RS_COLLECTION_KINDS = RS_COLLECTION_CONCURRENT + 1 };

typedef struct rs_pause_group {
    rs_collection_kind kind;
    char cause[RS_CAUSE_SIZE]; /* in the JVM's words: "G1 Humongous Allocation"; empty if unknown */
    uint64_t count;
    uint64_t pause_ns; /* 0 if it is not known */
    uint64_t longest_ns;
    uint64_t recent_count; /* these two over rs_collections.recent_ns */
    uint64_t recent_pause_ns;
} rs_pause_group;

/* What the application has lost to the collector over a stretch that ends at the last look. */
typedef struct rs_lost_time {
    uint64_t span_ns; /* 0 if nothing is known yet */
    uint64_t paused_ns;
    uint64_t stalled_ns; /* waiting for memory between pauses: ZGC's allocation stalls, Shenandoah's pacing */
    uint64_t longest_ns; /* of one pause or allocation stall */
} rs_lost_time;

/* From 0 to 1. */
static inline double rs_lost_share(const rs_lost_time *lost) {
    double share = lost->span_ns ? (double)(lost->paused_ns + lost->stalled_ns) / (double)lost->span_ns : 0;
    return share < 1 ? share : 1;
}

/* The bytes in use at a moment when the collector had just freed what it could. No more were live then. */
typedef struct rs_live_bound {
    uint64_t count; /* rises with each new bound; 0 while there is none */
    uint64_t time_ns;
    uint64_t used_bytes;
} rs_live_bound;

typedef struct rs_collections {
    bool known;
    bool since_jvm_start;                 /* no collection came before the agent */
    rs_quality quality;                   /* of used_after_bytes and allocation_bytes_per_s */
    rs_pause_group groups[RS_MAX_CAUSES]; /* since the agent started */
    uint32_t group_count;
    uint64_t recent_ns;             /* the last minute, or less after a start */
    int64_t used_after_bytes;       /* in use when the last collection had ended; RS_UNKNOWN before one */
    int64_t allocation_bytes_per_s; /* over recent_ns; RS_UNKNOWN where it cannot be told */
    /* Each is shorter after a start, and longer by up to a second or a pause. */
    rs_lost_time lost_in_minute, lost_in_10_seconds;
    bool stalls_known; /* otherwise stalled_ns is 0 whatever happens */
    /* After a collection that compacted the whole heap in a pause: the live bytes, soft ones included, and up
     * to 5% of the heap that was not worth compacting. Shenandoah and ZGC have none. */
    rs_live_bound after_full;
    /* After any other marking of the whole heap. It includes what was allocated during the marking, and
     * garbage in regions that were left alone. Collections that follow may lower it, under the same count. */
    rs_live_bound after_cycle;
    /* The sizes of the latest humongous objects that were seen to be allocated; 0 in unused places. */
    uint64_t humongous_sizes[RS_HUMONGOUS_SIZES];
} rs_collections;
