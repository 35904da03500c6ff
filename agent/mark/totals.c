#include "mark/totals.h"

#include "os/clock.h"
#include "os/memory.h"

#include <sched.h>

enum { FIRST_CAPACITY = 16, GROWTH = 4, SPINS = 256 };

/* Most totals stay below this; a larger one is worth huge pages. */
#define SMALL_ARENA ((size_t)2 << 20)
/* Room for each region to have this many keys on average. */
#define MOST_KEYS ((size_t)8192)

bool rs_totals_open(rs_totals *totals, uint32_t regions, uint32_t keys) {
    size_t entries = (size_t)regions * (keys < MOST_KEYS ? keys : MOST_KEYS) * 2;
    *totals = (rs_totals){
        .regions = regions, .keys = keys, .arena_bytes = 4 * SMALL_ARENA + entries * sizeof(uint64_t)};
    totals->rows = rs_reserve(regions * sizeof *totals->rows);
    totals->arena = rs_reserve(totals->arena_bytes);
    if (totals->arena)
        rs_prefer_huge_pages(totals->arena + SMALL_ARENA, totals->arena_bytes - SMALL_ARENA);
    return totals->rows && totals->arena;
}

void rs_totals_close(rs_totals *totals) {
    rs_release(totals->rows, totals->regions * sizeof *totals->rows);
    rs_release(totals->arena, totals->arena_bytes);
    *totals = (rs_totals){0};
}

void rs_totals_clear(rs_totals *totals) {
    memset(totals->rows, 0, totals->regions * sizeof *totals->rows);
    rs_discard(totals->arena, totals->arena_bytes);
    totals->arena_used = 0;
}

static uint64_t *entry_for(const rs_totals *totals, const rs_totals_row *row, uint32_t key) {
    if (row->capacity == totals->keys)
        return &row->entries[key];
    for (uint32_t at = key * 0x9e3779b1 >> 8;; at++) {
        uint64_t *entry = &row->entries[at & (row->capacity - 1)];
        if (!*entry || rs_entry_key(*entry) == key)
            return entry;
    }
}

static bool grow(rs_totals *totals, rs_totals_row *row, size_t wanted) {
    rs_totals_row grown = {.capacity = row->capacity ? row->capacity * GROWTH : FIRST_CAPACITY};
    while (grown.capacity < wanted)
        grown.capacity *= GROWTH;
    if (grown.capacity * 2 >= totals->keys)
        grown.capacity = totals->keys;
    size_t bytes = grown.capacity * sizeof(uint64_t);
    size_t at = atomic_fetch_add_explicit(&totals->arena_used, bytes, memory_order_relaxed);
    if (at + bytes > totals->arena_bytes)
        return false;
    grown.entries = (uint64_t *)(totals->arena + at);
    for (uint32_t i = 0; i < row->capacity; i++) {
        if (row->entries[i])
            *entry_for(totals, &grown, rs_entry_key(row->entries[i])) = row->entries[i];
    }
    row->capacity = grown.capacity;
    row->entries = grown.entries;
    return true;
}

static void lock(rs_totals_row *row, rs_worker_stats *stats) {
    if (!atomic_exchange_explicit(&row->locked, true, memory_order_acquire))
        return;
    uint64_t began = rs_now_ns();
    for (unsigned spins = 1; atomic_exchange_explicit(&row->locked, true, memory_order_acquire); spins++) {
        if (spins % SPINS == 0)
            sched_yield();
    }
    stats->stalls[RS_STALL_SYNCHRONISATION].count++;
    stats->stalls[RS_STALL_SYNCHRONISATION].ns += rs_now_ns() - began;
}

bool rs_totals_add(rs_totals *totals, uint32_t region, const uint32_t *keys, size_t count, uint64_t *sums,
                   rs_worker_stats *stats) {
    rs_totals_row *row = &totals->rows[region];
    lock(row, stats);
    size_t wanted = (row->used + count) * 4 / 3 + 1;
    bool room = row->capacity == totals->keys || wanted <= row->capacity || grow(totals, row, wanted);
    for (size_t i = 0; i < count; i++) {
        if (room) {
            uint64_t *entry = entry_for(totals, row, keys[i]);
            row->used += !*entry;
            *entry = (*entry | keys[i]) + (sums[keys[i]] << RS_TOTALS_KEY_BITS);
        }
        sums[keys[i]] = 0;
    }
    atomic_store_explicit(&row->locked, false, memory_order_release); /* publishes the row */
    return room;
}

uint64_t rs_totals_sum(const rs_totals *totals, uint32_t region) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < totals->rows[region].capacity; i++)
        total += rs_entry_sum(totals->rows[region].entries[i]);
    return total;
}
