#include "allocations/site_table.h"

#include "text/hash.h"
#include "text/largest.h"

#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t value) {
    return (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
}

uint64_t rs_site_hash(const rs_site_key *key) {
    uint64_t hash = rs_hash_text(key->class_name);
    for (jint i = 0; i < key->depth; i++)
        hash = mix(mix(hash, (uintptr_t)key->frames[i].method), (uint64_t)key->frames[i].location);
    return hash;
}

/* The key's entry in places, or the empty one that it would take. Half of them are always empty. */
static uint16_t *place_of(rs_site_table *table, const rs_site_key *key) {
    for (uint64_t hash = rs_site_hash(key) >> 32;; hash++) {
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

bool rs_site_table_follow(rs_site_table *table, const rs_site_key *key, uint64_t bytes, jweak object) {
    uint16_t place = *place_of(table, key);
    if (!place || table->followed_count == RS_MAX_FOLLOWED)
        return false;
    table->followed[table->followed_count++] = (rs_followed_sample){object, bytes, (uint16_t)(place - 1), 0};
    table->sites[place - 1].sums.followed_bytes[0] += bytes;
    table->sites[place - 1].sums.unfreed_bytes[0] += bytes;
    return true;
}

/* The last sample takes its place. */
static void drop(rs_site_table *table, rs_followed_sample *sample, rs_dropped *dropped) {
    table->sites[sample->site].sums.unfreed_bytes[sample->period] -= sample->bytes;
    dropped->list[dropped->count++] = sample->object;
    *sample = table->followed[--table->followed_count];
}

void rs_site_table_sweep(rs_site_table *table, bool (*is_gone)(jweak object), rs_dropped *dropped) {
    for (uint32_t i = table->followed_count; i-- > 0;) {
        if (is_gone(table->followed[i].object))
            drop(table, &table->followed[i], dropped);
    }
}

static void turn(rs_site_sums *sums) {
    *sums = (rs_site_sums){.bytes = {0, sums->bytes[0]},
                           .samples = {0, sums->samples[0]},
                           .followed_bytes = {0, sums->followed_bytes[0]},
                           .unfreed_bytes = {0, sums->unfreed_bytes[0]}};
}

static void turn_sites(rs_site_table *table, uint16_t new_places[RS_SITE_TABLE_SIZE]) {
    memset(table->places, 0, sizeof table->places);
    uint32_t before = table->count;
    table->count = 0;
    for (rs_site *site = table->sites; site < table->sites + before; site++) {
        if (!site->sums.samples[0])
            continue;
        turn(&site->sums);
        uint16_t *place = place_of(table, &site->key);
        new_places[site - table->sites] = (uint16_t)table->count;
        table->sites[table->count++] = *site;
        *place = (uint16_t)table->count;
        for (jint i = 0; i < site->key.depth; i++)
            rs_frame_names_want(&table->names, &site->key.frames[i]);
    }
    rs_frame_names_sweep(&table->names);
}

void rs_site_table_turn(rs_site_table *table, rs_dropped *dropped) {
    for (uint32_t i = table->followed_count; i-- > 0;) {
        if (table->followed[i].period)
            drop(table, &table->followed[i], dropped);
    }
    uint16_t new_places[RS_SITE_TABLE_SIZE];
    turn(&table->all);
    turn_sites(table, new_places);
    for (rs_followed_sample *sample = table->followed; sample < table->followed + table->followed_count;
         sample++) {
        sample->site = new_places[sample->site];
        sample->period = 1;
    }
}

typedef struct ranked {
    uint64_t bytes, unfreed_bytes;
    uint32_t place;
} ranked;

static bool has_more_bytes(const void *site, const void *other) {
    return ((const ranked *)site)->bytes > ((const ranked *)other)->bytes;
}

static bool has_more_unfreed(const void *site, const void *other) {
    uint64_t first = ((const ranked *)site)->unfreed_bytes;
    uint64_t second = ((const ranked *)other)->unfreed_bytes;
    return first == second ? has_more_bytes(site, other) : first > second;
}

/* Adds the first of the sites that are not yet taken, until there are `most`. Returns the new count. */
static uint32_t take_first(const rs_site_table *table, rs_larger *order, bool *taken, rs_site *sites,
                           uint32_t count, uint32_t most) {
    ranked first[RS_MAX_ALLOCATION_SITES];
    uint32_t found = 0;
    for (uint32_t i = 0; i < table->count; i++) {
        const rs_site_sums *sums = &table->sites[i].sums;
        ranked site = {rs_both_periods(sums->bytes), rs_both_periods(sums->unfreed_bytes), i};
        if (!taken[i])
            (void)rs_keep_largest(first, &found, most - count, &site, sizeof site, order);
    }
    for (uint32_t i = 0; i < found; i++) {
        taken[first[i].place] = true;
        sites[count++] = table->sites[first[i].place];
    }
    return count;
}

/* A leak's site is often small beside those of garbage. */
uint32_t rs_site_table_largest(const rs_site_table *table, rs_site sites[RS_MAX_ALLOCATION_SITES]) {
    enum { BY_BYTES = RS_MAX_ALLOCATION_SITES * 4 / 5 };
    bool taken[RS_SITE_TABLE_SIZE] = {0};
    uint32_t count = take_first(table, has_more_bytes, taken, sites, 0, BY_BYTES);
    return take_first(table, has_more_unfreed, taken, sites, count, RS_MAX_ALLOCATION_SITES);
}
