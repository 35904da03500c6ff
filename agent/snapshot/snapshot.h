/* The plain data that the stages hand on. Only the agent's thread reads or writes a snapshot. Each section
 * is filled by one stage, which also owns the memory behind its pointers and empties it when it stops. */
#pragma once

#include "snapshot/access.h"
#include "snapshot/advice.h"
#include "snapshot/allocations.h"
#include "snapshot/application.h"
#include "snapshot/collections.h"
#include "snapshot/features.h"
#include "snapshot/heap.h"
#include "snapshot/history.h"
#include "snapshot/jvm.h"
#include "snapshot/memory.h"
#include "snapshot/native.h"
#include "snapshot/out_of_memory.h"
#include "snapshot/placement.h"
#include "snapshot/scan.h"
#include "snapshot/threads.h"
#include "snapshot/verdict.h"
#include "snapshot/waste.h"

typedef struct rs_snapshot {
    uint64_t now_ns; /* monotonic clock at this refresh */
    int64_t now_ms;  /* wall clock at this refresh, since 1970 */
    rs_jvm jvm;
    rs_application application;
    rs_features features;
    rs_heap heap;
    rs_collections collections;
    rs_scan scan;
    rs_history history;
    rs_waste waste;
    rs_memory memory;
    rs_allocations allocations;
    rs_threads threads;
    rs_access access;
    rs_pins pins;
    rs_natives natives;
    rs_placement placement;
    rs_advice advice;
    rs_verdict verdict;
    rs_out_of_memory out_of_memory;
} rs_snapshot;

/* A region's live bytes at the last marking, or RS_UNKNOWN. */
static inline int64_t rs_region_live(const rs_snapshot *snapshot, uint32_t region) {
    return snapshot->scan.number ? snapshot->scan.live[region] : RS_UNKNOWN;
}

/* A region's flags. Only the hooks on critical sections know the present pins: the JVM's counts lag. */
static inline uint8_t rs_region_flags(const rs_snapshot *snapshot, uint32_t region) {
    bool pinned = snapshot->pins.followed && snapshot->pins.pinned[region];
    return snapshot->heap.regions[region].flags | (pinned ? RS_FLAG_PINNED : 0);
}
