/* Reads objects for a worker: in place inside a safepoint, and through the cache in a survey. Nothing is read
 * that the heap's map does not show to be in use. */
#pragma once

#include "mark/worker.h"

/* NULL unless all of the range is in use. A copy lasts until another bin is read. */
static inline const char *rs_view(rs_worker *worker, uint64_t position, uint64_t bytes) {
    const rs_heap_map *map = &worker->mark->map;
    if (!rs_heap_map_holds(map, position, bytes))
        return NULL;
    return worker->cache ? rs_cache_view(worker->cache, position, bytes)
                         : (const char *)(map->base + position);
}

typedef struct rs_object_view {
    rs_class *class;   /* NULL unless a whole object is there */
    const char *start; /* of an instance's fields, all of a mirror, or an array's header */
    uint64_t bytes;
} rs_object_view;

/* For any position, however unlikely. */
rs_object_view rs_worker_object_at(rs_worker *worker, uint64_t position);

/* Whether a guess leads to an object. Stale words often lead to old copies, in memory that has been handed
 * out again but not yet written. */
bool rs_guess_holds(rs_worker *worker, uint64_t position);

/* In a survey: copies the cards of a bin that have a bit set in a bitmap. Returns how many there are. */
size_t rs_worker_copy_cards(rs_worker *worker, size_t bin, const uint64_t *bitmap);
