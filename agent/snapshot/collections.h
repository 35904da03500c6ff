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

typedef struct rs_collections {
    bool known;
    bool since_jvm_start;                 /* no collection came before the agent */
    rs_quality quality;                   /* of used_after_bytes and allocation_bytes_per_s */
    rs_pause_group groups[RS_MAX_CAUSES]; /* since the agent started */
    uint32_t group_count;
    uint64_t recent_ns;             /* the last minute, or less after a start */
    int64_t used_after_bytes;       /* in use when the last collection had ended; RS_UNKNOWN before one */
    int64_t allocation_bytes_per_s; /* over recent_ns; RS_UNKNOWN where it cannot be told */
    /* The sizes of the latest humongous objects that were seen to be allocated; 0 in unused places. */
    uint64_t humongous_sizes[RS_HUMONGOUS_SIZES];
} rs_collections;
