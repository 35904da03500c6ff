/* The sizes that -XX:G1HeapRegionSize can sensibly be given. */
#pragma once

#include "advice/wording.h"
#include "snapshot/snapshot.h"

static inline bool rs_has_sized_regions(const rs_snapshot *snapshot) {
    return snapshot->jvm.sized_regions && snapshot->heap.count && snapshot->jvm.max_heap_bytes;
}

/* Of the collector's own regions, which may be smaller than the snapshot's. */
static inline uint64_t rs_present_region_size(const rs_heap *heap) {
    return heap->region_bytes / heap->joined;
}

/* The smallest size above one, or 0. The collector needs regions to work with, and slows with very many. */
static inline uint64_t rs_next_region_size(const rs_jvm *jvm, uint64_t above) {
    uint64_t largest = jvm->release >= 18 ? 512 * RS_MIB : 32 * RS_MIB;
    for (uint64_t size = RS_MIB; size <= largest && jvm->max_heap_bytes / size >= 16; size *= 2) {
        if (size > above && jvm->max_heap_bytes / size <= 32768)
            return size;
    }
    return 0;
}
