#include "mark/totals.h"

#include "os/clock.h"
#include "os/memory.h"
#include "os/workers.h"

enum { FIRST_CAPACITY = 16, GROWTH = 2, SPINS = 256, KEY_MASK = (1 << RS_TOTALS_KEY_BITS) - 1 };

bool rs_totals_open(rs_totals *totals, uint32_t zones, uint32_t keys, bool tallies) {
    *totals = (rs_totals){
        .rows = rs_reserve(zones * sizeof *totals->rows), .zones = zones, .keys = keys, .tallies = tallies};
    rs_arena_open(&totals->arena);
    return totals->rows != NULL;
}

void rs_totals_close(rs_totals *totals) {
    rs_release(totals->rows, totals->zones * sizeof *totals->rows);
    rs_arena_clear(&totals->arena);
    *totals = (rs_totals){0};
}

static uint64_t *entry_for(const rs_totals *totals, const rs_totals_row *row, uint32_t key) {
    if (row->capacity == totals->keys)
        return &row->entries[(size_t)key * row->width];
    for (uint32_t at = key * 0x9e3779b1 >> 8;; at++) {
        uint64_t *entry = &row->entries[(size_t)(at & (row->capacity - 1)) * row->width];
        if (!*entry || (*entry & KEY_MASK) == key)
            return entry;
    }
}

static bool make_room(rs_totals *totals, rs_totals_row *row, size_t more) {
    size_t wanted = (row->used + more) * 4 / 3 + 1;
    if (row->capacity == totals->keys || wanted <= row->capacity)
        return true;
    rs_totals_row grown = {.capacity = row->capacity ? row->capacity * GROWTH : FIRST_CAPACITY,
                           .width = totals->tallies ? 2 : 1};
    while (grown.capacity < wanted)
        grown.capacity *= GROWTH;
    if (grown.capacity * 2 >= totals->keys)
        grown.capacity = totals->keys;
    size_t entry_bytes = grown.width * sizeof(uint64_t);
    grown.entries = rs_arena_take(&totals->arena, grown.capacity * entry_bytes);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < row->capacity; i++) {
        const uint64_t *entry = &row->entries[i * row->width];
        if (*entry)
            memcpy(entry_for(totals, &grown, *entry & KEY_MASK), entry, entry_bytes);
    }
    row->capacity = grown.capacity;
    row->width = grown.width;
    row->entries = grown.entries;
    return true;
}

static void lock(rs_totals_row *row, rs_worker_stats *stats) {
    /* Pairs with unlock. */
    if (!atomic_exchange_explicit(&row->locked, true, memory_order_acquire))
        return;
    uint64_t began = rs_now_ns();
    for (unsigned spins = 1; atomic_exchange_explicit(&row->locked, true, memory_order_acquire); spins++) {
        if (spins % SPINS == 0)
            rs_yield();
    }
    stats->stalls[RS_STALL_SYNCHRONISATION].count++;
    stats->stalls[RS_STALL_SYNCHRONISATION].ns += rs_now_ns() - began;
}

static void unlock(rs_totals_row *row) {
    atomic_store_explicit(&row->locked, false, memory_order_release);
}

static inline void put(const rs_totals *totals, rs_totals_row *row, uint32_t key, uint64_t sum,
                       uint64_t objects) {
    uint64_t *entry = entry_for(totals, row, key);
    row->used += !*entry;
    *entry = (*entry | key) + (sum << RS_TOTALS_KEY_BITS);
    if (totals->tallies)
        entry[1] += objects;
}

bool rs_totals_add(rs_totals *totals, uint32_t zone, const uint32_t *keys, size_t count, uint64_t *sums,
                   rs_worker_stats *stats) {
    rs_totals_row *row = &totals->rows[zone];
    lock(row, stats);
    bool room = make_room(totals, row, count);
    for (size_t i = 0; i < count; i++) {
        if (room)
            put(totals, row, keys[i], sums[keys[i]] % RS_ONE_OBJECT, sums[keys[i]] / RS_ONE_OBJECT);
        sums[keys[i]] = 0;
    }
    unlock(row);
    return room;
}

bool rs_totals_adjust(rs_totals *totals, uint32_t zone, uint32_t key, int64_t sum, int64_t objects,
                      rs_worker_stats *stats) {
    rs_totals_row *row = &totals->rows[zone];
    lock(row, stats);
    bool room = make_room(totals, row, 1);
    if (room)
        put(totals, row, key, (uint64_t)sum, (uint64_t)objects);
    unlock(row);
    return room;
}

void rs_totals_clear_row(rs_totals *totals, uint32_t zone) {
    rs_totals_row *row = &totals->rows[zone];
    if (row->used)
        memset(row->entries, 0, (size_t)row->capacity * row->width * sizeof(uint64_t));
    row->used = 0;
}

void rs_totals_clear(rs_totals *totals, uint32_t zones) {
    memset(totals->rows, 0, zones * sizeof *totals->rows);
    rs_arena_clear(&totals->arena);
}

bool rs_totals_drop(rs_totals *totals, uint32_t zone, uint32_t key) {
    const rs_totals_row *row = &totals->rows[zone];
    uint64_t *entry = row->used ? entry_for(totals, row, key) : NULL;
    if (!entry || *entry <= KEY_MASK)
        return false;
    *entry = key;
    return true;
}
