/* Sums by zone and key: references by target zone, or live bytes and objects by class. Each zone has a
 * hash table that grows until it is a plain array. Any worker may add. No key is 0. */
#pragma once

#include "mark/arena.h"
#include "snapshot/workers.h"

#include <stdatomic.h>

#define RS_TOTALS_KEY_BITS 20

/* A tally is a number of objects above their bytes, so that one addition counts both. */
#define RS_TALLY_SHIFT 40
#define RS_ONE_OBJECT (UINT64_C(1) << RS_TALLY_SHIFT)

typedef struct rs_totals_row {
    _Atomic bool locked;
    uint32_t capacity, used;
    uint32_t width;    /* the words of each entry: 2 where there are tallies */
    uint64_t *entries; /* the sum above the key, 0 for none; then a tally's objects */
} rs_totals_row;

typedef struct rs_totals {
    rs_totals_row *rows;
    uint32_t zones;
    uint32_t keys; /* every key is less */
    bool tallies;  /* the amounts that are added are tallies */
    rs_arena arena;
} rs_totals;

bool rs_totals_open(rs_totals *totals, uint32_t zones, uint32_t keys, bool tallies);
void rs_totals_close(rs_totals *totals);

/* Adds sums[key] for each of the keys to a zone, and zeroes it. A wait for the row is counted in stats.
 * False if memory has run out. */
bool rs_totals_add(rs_totals *totals, uint32_t zone, const uint32_t *keys, size_t count, uint64_t *sums,
                   rs_worker_stats *stats);
/* One key's sum and objects, which may be negative. */
bool rs_totals_adjust(rs_totals *totals, uint32_t zone, uint32_t key, int64_t sum, int64_t objects,
                      rs_worker_stats *stats);

/* With no worker at work: */
void rs_totals_clear_row(rs_totals *totals, uint32_t zone);
/* The rows of so many zones. */
void rs_totals_clear(rs_totals *totals, uint32_t zones);
/* Zeroes a key's sum, and returns whether it had one. */
bool rs_totals_drop(rs_totals *totals, uint32_t zone, uint32_t key);

typedef struct rs_total {
    uint32_t key;
    uint64_t sum, objects;
    uint32_t next; /* the place to look at next */
} rs_total;

/* Steps to a zone's next sum that is above 0: a survey can take out what it never put in. Begin with a zeroed
 * total. */
static inline bool rs_totals_next(const rs_totals *totals, uint32_t zone, rs_total *total) {
    const rs_totals_row *row = &totals->rows[zone];
    for (uint32_t i = total->next; i < row->capacity; i++) {
        const uint64_t *entry = &row->entries[(size_t)i * row->width];
        if ((int64_t)*entry >> RS_TOTALS_KEY_BITS > 0) {
            *total = (rs_total){*entry & ((1U << RS_TOTALS_KEY_BITS) - 1), *entry >> RS_TOTALS_KEY_BITS,
                                totals->tallies && (int64_t)entry[1] > 0 ? entry[1] : 0, i + 1};
            return true;
        }
    }
    return false;
}
