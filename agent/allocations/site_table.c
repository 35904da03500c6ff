#include "allocations/site_table.h"

#include "text/hash.h"
#include "text/largest.h"

#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t value) {
    return (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
}

/* The key's entry in places, or the empty one that it would take. Half of them are always empty. */
static uint16_t *place_of(rs_site_table *table, const rs_site_key *key) {
    uint64_t hash = rs_hash_text(key->class_name);
    for (jint i = 0; i < key->depth; i++)
        hash = mix(mix(hash, (uintptr_t)key->frames[i].method), (uint64_t)key->frames[i].location);
    for (hash >>= 32;; hash++) {
        uint16_t *place = &table->places[hash % RS_COUNT(table->places)];
        if (!*place || memcmp(&table->sites[*place - 1].key, key, sizeof *key) == 0)
            return place;
    }
}

static void add(rs_site_sums *sums, uint64_t bytes) {
    sums->bytes[0] += bytes;
    sums->samples[0]++;
}

const jvmtiFrameInfo *rs_site_table_add(rs_site_table *table, const rs_site_key *key, uint64_t bytes) {
    uint16_t *place = place_of(table, key);
    if (!*place && table->count < RS_SITE_TABLE_SIZE && table->names.count < RS_MAX_FRAME_NAMES) {
        for (jint i = 0; i < key->depth; i++) {
            if (!rs_frame_names_find(&table->names, &key->frames[i]))
                return &key->frames[i];
        }
        table->sites[table->count++] = (rs_site){.key = *key};
        *place = (uint16_t)table->count;
    }
    add(&table->all, bytes);
    if (*place)
        add(&table->sites[*place - 1].sums, bytes);
    return NULL;
}

static void turn(rs_site_sums *sums) {
    *sums = (rs_site_sums){.bytes = {0, sums->bytes[0]}, .samples = {0, sums->samples[0]}};
}

void rs_site_table_turn(rs_site_table *table) {
    turn(&table->all);
    memset(table->places, 0, sizeof table->places);
    uint32_t before = table->count;
    table->count = 0;
    for (rs_site *site = table->sites; site < table->sites + before; site++) {
        if (!site->sums.samples[0])
            continue;
        turn(&site->sums);
        uint16_t *place = place_of(table, &site->key);
        table->sites[table->count++] = *site;
        *place = (uint16_t)table->count;
        for (jint i = 0; i < site->key.depth; i++)
            rs_frame_names_want(&table->names, &site->key.frames[i]);
    }
    rs_frame_names_sweep(&table->names);
}

typedef struct ranked {
    uint64_t bytes;
    uint32_t place;
} ranked;

static bool has_more_bytes(const void *site, const void *other) {
    return ((const ranked *)site)->bytes > ((const ranked *)other)->bytes;
}

uint32_t rs_site_table_largest(const rs_site_table *table, rs_site sites[RS_MAX_ALLOCATION_SITES]) {
    ranked largest[RS_MAX_ALLOCATION_SITES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < table->count; i++)
        (void)rs_keep_largest(largest, &count, RS_MAX_ALLOCATION_SITES,
                              &(ranked){rs_both_periods(table->sites[i].sums.bytes), i}, sizeof(ranked),
                              has_more_bytes);
    for (uint32_t i = 0; i < count; i++)
        sites[i] = table->sites[largest[i].place];
    return count;
}
