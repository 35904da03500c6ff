/* A survey worker's view of the heap: copies of pages, made with safe reads while the collector is not in a
 * pause. */
#pragma once

#include "mark/heap_map.h"
#include "os/memory.h"

/* It holds the largest bin, and the largest instance that can start at the bin's end. */
#define RS_CACHE_WINDOW (UINT64_C(1) << RS_MAX_BIN_SHIFT)
enum { RS_CACHE_PAGES = (RS_CACHE_WINDOW + RS_MAX_INSTANCE) / RS_PAGE };

typedef struct rs_cache {
    const rs_heap_description *heap;
    uint64_t pauses;  /* the pause count at which the marker's knowledge of the heap holds */
    bool interrupted; /* a copy was refused because the count has changed since */
    uint64_t start;
    uint32_t stamp;
    uint32_t stamps[RS_CACHE_PAGES]; /* a page is there if it has the current one */
    _Alignas(RS_PAGE) char bytes[RS_CACHE_PAGES * RS_PAGE];
} rs_cache;

/* NULL if there is no memory. Closing accepts NULL. */
rs_cache *rs_cache_open(const rs_heap_description *heap);
void rs_cache_close(rs_cache *cache);

/* Forgets all copies. */
void rs_cache_renew(rs_cache *cache);

/* Makes safe reads that bypass the cache. False, and interrupted, if a pause has begun. */
bool rs_cache_read(rs_cache *cache, rs_read *reads, size_t count);

/* Copies the pages of these positions, which lie in one bin and rise, in few system calls. */
void rs_cache_load(rs_cache *cache, const uint64_t *positions, size_t count);

const char *rs_cache_fetch(rs_cache *cache, uint64_t position, uint64_t bytes);

/* The copy of a range, which lasts until a position in another bin is asked for; NULL if it cannot be read.
 */
static inline const char *rs_cache_view(rs_cache *cache, uint64_t position, uint64_t bytes) {
    uint64_t at = position - cache->start;
    if (at < sizeof cache->bytes && at % RS_PAGE + bytes <= RS_PAGE &&
        cache->stamps[at / RS_PAGE] == cache->stamp)
        return cache->bytes + at;
    return rs_cache_fetch(cache, position, bytes);
}
