#include "mark/cache.h"

#include "os/account.h"

/* Instances so large as to reach further are all but unknown. */
#define USED_BYTES (offsetof(rs_cache, bytes) + RS_CACHE_WINDOW + RS_BLOCK)

rs_cache *rs_cache_open(const rs_heap_description *heap) {
    if (!rs_account_take(USED_BYTES))
        return NULL;
    rs_cache *cache = rs_reserve_unpaid(sizeof *cache);
    if (!cache) {
        rs_account_give(USED_BYTES);
        return NULL;
    }
    cache->heap = heap;
    rs_cache_renew(cache);
    return cache;
}

void rs_cache_close(rs_cache *cache) {
    rs_release_unpaid(cache, sizeof *cache);
    rs_account_give(cache ? USED_BYTES : 0);
}

void rs_cache_renew(rs_cache *cache) {
    if (++cache->stamp == 0) {
        memset(cache->stamps, 0, sizeof cache->stamps);
        cache->stamp = 1;
    }
}

static void move_to(rs_cache *cache, uint64_t position) {
    uint64_t start = position >> RS_MAX_BIN_SHIFT << RS_MAX_BIN_SHIFT;
    if (start != cache->start)
        rs_cache_renew(cache);
    cache->start = start;
}

static void add_page(rs_cache *cache, size_t page, rs_read *reads, size_t *count) {
    char *into = cache->bytes + page * RS_PAGE;
    rs_read *last = *count ? &reads[*count - 1] : NULL;
    char *last_end = last ? (char *)last->into + last->bytes : NULL;
    if (cache->stamps[page] == cache->stamp || (last && into < last_end))
        return;
    if (into == last_end)
        last->bytes += RS_PAGE;
    else
        reads[(*count)++] =
            (rs_read){into, cache->heap->base + cache->start + page * RS_PAGE, RS_PAGE, false};
}

bool rs_cache_read(rs_cache *cache, rs_read *reads, size_t count) {
    if (!cache->interrupted)
        rs_read_batch(reads, count);
    /* The copy comes before the count is read; the collector counts before it moves anything. */
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    cache->interrupted |= cache->heap->pause_count() != cache->pauses;
    return !cache->interrupted;
}

static bool copy_pages(rs_cache *cache, rs_read *reads, size_t count) {
    bool all = rs_cache_read(cache, reads, count);
    for (size_t i = 0; i < count && !cache->interrupted; i++) {
        size_t first = (size_t)((char *)reads[i].into - cache->bytes) / RS_PAGE;
        for (size_t page = 0; reads[i].done && page < reads[i].bytes / RS_PAGE; page++)
            cache->stamps[first + page] = cache->stamp;
        all &= reads[i].done;
    }
    return all;
}

void rs_cache_load(rs_cache *cache, const uint64_t *positions, size_t count) {
    rs_read reads[RS_CACHE_PAGES];
    size_t read_count = 0;
    for (size_t i = 0; i < count; i++) {
        move_to(cache, positions[i]);
        add_page(cache, (positions[i] - cache->start) / RS_PAGE, reads, &read_count);
    }
    copy_pages(cache, reads, read_count);
}

const char *rs_cache_fetch(rs_cache *cache, uint64_t position, uint64_t bytes) {
    move_to(cache, position);
    uint64_t at = position - cache->start;
    if (at + bytes > sizeof cache->bytes)
        return NULL;
    rs_read reads[RS_CACHE_PAGES];
    size_t count = 0;
    for (size_t page = at / RS_PAGE; page * RS_PAGE < at + bytes; page++)
        add_page(cache, page, reads, &count);
    return !count || copy_pages(cache, reads, count) ? cache->bytes + at : NULL;
}
