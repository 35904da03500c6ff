/* Sums by region and key: references by target region, or live bytes by class. Each region has a hash table
 * that grows until it is a plain array. Any worker may add. */
#pragma once

#include "snapshot/workers.h"

#include <stdatomic.h>

#define RS_TOTALS_KEY_BITS 20

typedef struct rs_totals_row {
    _Alignas(64) _Atomic bool locked;
    uint32_t capacity, used;
    uint64_t *entries; /* the sum above the key; 0 for none */
} rs_totals_row;

typedef struct rs_totals {
    rs_totals_row *rows;
    uint32_t regions;
    uint32_t keys; /* every key is less */
    char *arena;
    size_t arena_bytes;
    _Atomic size_t arena_used;
} rs_totals;

bool rs_totals_open(rs_totals *totals, uint32_t regions, uint32_t keys);
void rs_totals_close(rs_totals *totals);
void rs_totals_clear(rs_totals *totals);

/* Adds sums[key] for each of the keys to a region, and zeroes it. A wait for the row is counted in stats.
 * False if the totals are out of room. */
bool rs_totals_add(rs_totals *totals, uint32_t region, const uint32_t *keys, size_t count, uint64_t *sums,
                   rs_worker_stats *stats);

uint64_t rs_totals_sum(const rs_totals *totals, uint32_t region);

static inline uint32_t rs_entry_key(uint64_t entry) {
    return entry & ((1U << RS_TOTALS_KEY_BITS) - 1);
}

static inline uint64_t rs_entry_sum(uint64_t entry) {
    return entry >> RS_TOTALS_KEY_BITS;
}
