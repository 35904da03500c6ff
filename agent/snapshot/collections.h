/* What the collector has been doing, and why. */
#pragma once

#include "snapshot/common.h"

#define RS_MAX_CAUSES 32

typedef enum rs_collection_kind {
    RS_COLLECTION_YOUNG, /* G1's mixed ones too */
    RS_COLLECTION_FULL,
    RS_COLLECTION_CONCURRENT /* a pause that is part of a concurrent cycle */
} rs_collection_kind;

typedef struct rs_pause_group {
    rs_collection_kind kind;
    char cause[64]; /* in the JVM's words: "G1 Humongous Allocation"; empty if unknown */
    uint64_t count;
    uint64_t pause_ns;
    uint64_t longest_ns;
    uint64_t recent_count; /* these two over rs_collections.recent_ns */
    uint64_t recent_pause_ns;
} rs_pause_group;

typedef struct rs_collections {
    bool known;
    rs_pause_group groups[RS_MAX_CAUSES]; /* since the agent started */
    uint32_t group_count;
    uint64_t recent_ns;             /* the last minute, or less after a start */
    int64_t used_after_bytes;       /* in use when the last collection had ended; RS_UNKNOWN before one */
    int64_t allocation_bytes_per_s; /* over recent_ns; RS_UNKNOWN where it cannot be told */
    /* The sizes of the latest humongous objects that were seen to be allocated; 0 in unused places. */
    uint64_t humongous_sizes[32];
} rs_collections;
