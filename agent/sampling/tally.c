#include "sampling/tally.h"

#include "text/largest.h"

#include <stdlib.h>

/* A bucket holds a place in counts plus one. There are twice as many buckets as places. */
static uint32_t *bucket_of(const rs_tally *tally, uint64_t key) {
    uint32_t mask = tally->capacity * 2 - 1;
    for (uint32_t hash = (uint32_t)((key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> 36);; hash++) {
        uint32_t *bucket = &tally->buckets[hash & mask];
        if (!*bucket || tally->counts[*bucket - 1].key == key)
            return bucket;
    }
}

static bool grow(rs_tally *tally) {
    uint32_t capacity = tally->capacity ? tally->capacity * 2 : 256;
    rs_count *counts = realloc(tally->counts, capacity * sizeof *counts);
    if (!counts)
        return false;
    tally->counts = counts;
    uint32_t *buckets = calloc((size_t)capacity * 2, sizeof *buckets);
    if (!buckets)
        return false;
    free(tally->buckets);
    tally->buckets = buckets;
    tally->capacity = capacity;
    for (uint32_t i = 0; i < tally->count; i++)
        *bucket_of(tally, counts[i].key) = i + 1;
    return true;
}

rs_count *rs_tally_add(rs_tally *tally, uint64_t key, const rs_sample *sample) {
    if (tally->count == tally->capacity && (tally->failed || !grow(tally))) {
        tally->failed = true;
        return NULL;
    }
    uint32_t *bucket = bucket_of(tally, key);
    if (!*bucket) {
        tally->counts[tally->count] = (rs_count){.key = key, .first = sample};
        *bucket = ++tally->count;
    }
    rs_count *count = &tally->counts[*bucket - 1];
    count->samples += sample->weight;
    count->writes += sample->write ? sample->weight : 0;
    count->kept++;
    count->kept_writes += sample->write;
    return count;
}

rs_count *rs_tally_find(const rs_tally *tally, uint64_t key) {
    uint32_t place = tally->count ? *bucket_of(tally, key) : 0;
    return place ? &tally->counts[place - 1] : NULL;
}

void rs_tally_free(rs_tally *tally) {
    free(tally->counts);
    free(tally->buckets);
    *tally = (rs_tally){0};
}

static bool counts_more(const void *item, const void *other) {
    return (*(rs_count *const *)item)->samples > (*(rs_count *const *)other)->samples;
}

uint32_t rs_tally_top(const rs_tally *tally, rs_count **top, uint32_t most) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < tally->count; i++) {
        rs_count *count = &tally->counts[i];
        if (count->samples)
            rs_keep_largest((void *)top, &found, most, (const void *)&count, sizeof(rs_count *), counts_more);
    }
    return found;
}

/* Threads and methods come in few combinations, so one count stands for all three until they are listed. */
void rs_tally_add_users(rs_tally *tally, uint32_t subject, const rs_sample *sample) {
    rs_tally_add(tally, (uint64_t)subject << 32 | (uint32_t)sample->thread_name << 16 | sample->method,
                 sample);
}

static bool is_larger_share(const void *item, const void *other) {
    return ((const rs_share *)item)->samples > ((const rs_share *)other)->samples;
}

/* The list is always full: its empty places are shares of 0. */
static void offer(rs_share list[RS_SHARES], rs_share share) {
    uint32_t count = RS_SHARES;
    if (share.name)
        rs_keep_largest(list, &count, RS_SHARES, &share, sizeof share, is_larger_share);
}

void rs_tally_list_users(const rs_tally *tally, const rs_names *names, rs_users *const *subjects) {
    enum { THREAD, POOL, METHOD, ROLES };
    rs_tally totals = {0};
    for (uint32_t i = 0; i < tally->count; i++) {
        const rs_count *count = &tally->counts[i];
        const rs_name name[ROLES] = {count->first->thread_name, count->first->pool, count->first->method};
        for (uint32_t role = 0; role < ROLES; role++) {
            rs_count *total =
                rs_tally_add(&totals, count->key >> 32 << 32 | role << 16 | name[role], count->first);
            if (total)
                total->note += count->samples;
        }
    }
    for (uint32_t i = 0; i < totals.count && !totals.failed && !tally->failed; i++) {
        const rs_count *total = &totals.counts[i];
        rs_users *users = subjects[total->key >> 32];
        rs_share *const lists[ROLES] = {users->threads, users->pools, users->methods};
        offer(lists[(uint32_t)total->key >> 16], (rs_share){names->texts[(rs_name)total->key], total->note});
    }
    rs_tally_free(&totals);
}
