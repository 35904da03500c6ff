#include "waste/distinct.h"

#include "mark/index.h"
#include "os/memory.h"

/* The first stride that leaves anything out, and the part by which each later one is longer. */
enum { FIRST_STRIDE = 32, STRIDE_GROWTH_PART = 2 };

bool rs_distinct_open(rs_distinct *distinct, size_t capacity) {
    *distinct = (rs_distinct){.table = rs_reserve(capacity * sizeof(rs_value)),
                              .capacity = capacity,
                              .lock = PTHREAD_MUTEX_INITIALIZER};
    return distinct->table != NULL;
}

void rs_distinct_close(rs_distinct *distinct) {
    rs_release(distinct->table, distinct->capacity * sizeof(rs_value));
    distinct->table = NULL;
}

void rs_distinct_clear(rs_distinct *distinct) {
    rs_discard(distinct->table, distinct->capacity * sizeof(rs_value));
    distinct->count = 0;
    distinct->stride = 0;
}

uint64_t rs_hash_contents(uint64_t hash, const char *bytes, size_t count) {
    for (size_t at = 0; at < count; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, sizeof word);
        hash =
            rs_mix(hash ^ (count - at < sizeof word ? word & ((UINT64_C(1) << 8 * (count - at)) - 1) : word));
    }
    return rs_mix(hash + count);
}

/* The high half of a hash decides whether it is kept, so its place goes by the low half. */
static size_t home_of(const rs_distinct *distinct, rs_value value) {
    return (value.hash + value.group * UINT64_C(0x9e3779b1)) & (distinct->capacity - 1);
}

static void put(rs_distinct *distinct, rs_value value) {
    if (!rs_distinct_keeps(distinct, value))
        return;
    size_t at = home_of(distinct, value);
    for (; distinct->table[at].bytes; at = (at + 1) & (distinct->capacity - 1)) {
        if (distinct->table[at].hash == value.hash && distinct->table[at].group == value.group)
            return;
    }
    distinct->table[at] = value;
    distinct->count++;
}

/* It starts behind a free place, so that no value is put back behind one that is yet to be taken out. */
static void thin(rs_distinct *distinct) {
    uint64_t longer = distinct->stride + (uint64_t)distinct->stride / STRIDE_GROWTH_PART;
    distinct->stride = !longer ? FIRST_STRIDE : longer < UINT32_MAX ? (uint32_t)longer : UINT32_MAX;
    size_t start = 0;
    while (distinct->table[start].bytes)
        start++;
    for (size_t i = 1; i < distinct->capacity; i++) {
        rs_value *place = &distinct->table[(start + i) & (distinct->capacity - 1)];
        rs_value value = *place;
        if (!value.bytes)
            continue;
        place->bytes = 0;
        distinct->count--;
        put(distinct, value);
    }
}

void rs_distinct_add(rs_distinct *distinct, const rs_value *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&distinct->table[home_of(distinct, values[i])]);
    pthread_mutex_lock(&distinct->lock);
    for (size_t i = 0; i < count; i++) {
        put(distinct, values[i]);
        while (distinct->count > distinct->capacity / 4 * 3)
            thin(distinct);
    }
    pthread_mutex_unlock(&distinct->lock);
}

void rs_distinct_estimate(const rs_distinct *distinct, rs_estimate *estimates) {
    for (const rs_value *value = distinct->table; value < distinct->table + distinct->capacity; value++) {
        if (!value->bytes)
            continue;
        double stands_for = value->bytes > distinct->stride ? value->bytes : distinct->stride;
        estimates[value->group].values += stands_for / value->bytes;
        estimates[value->group].bytes += stands_for;
        estimates[value->group].variance += stands_for * (stands_for - value->bytes);
    }
}
