/* Estimates the number and the bytes of the distinct values in each of many groups, in a fixed amount of
 * memory. Adding a value again changes nothing.
 *
 * It keeps the hash of every value until its table is full. From then on it keeps a sample that the hashes
 * choose, in which a value's chance is its size divided by the stride (priority sampling). The stride is
 * the same for all groups, so each has a share of the table that matches its distinct bytes. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct rs_value {
    uint64_t hash;
    uint32_t group;
    uint32_t bytes; /* 0 in a free place */
} rs_value;

typedef struct rs_distinct {
    rs_value *table;
    size_t capacity, count;
    _Atomic uint32_t stride; /* about so many distinct bytes for each value kept; it only rises */
    pthread_mutex_t lock;
} rs_distinct;

/* The capacity is a power of two. Close it even if this fails. */
bool rs_distinct_open(rs_distinct *distinct, size_t capacity);
void rs_distinct_close(rs_distinct *distinct);
void rs_distinct_clear(rs_distinct *distinct);

/* Goes on from the hash of what came before, or from any seed. It may read up to 7 bytes past the end. */
uint64_t rs_hash_contents(uint64_t hash, const char *bytes, size_t count);

/* Whether a value is in the sample. One that is not need not be added. */
static inline bool rs_distinct_keeps(const rs_distinct *distinct, rs_value value) {
    return (value.hash >> 32) * atomic_load_explicit(&distinct->stride, memory_order_relaxed) >> 32 <
           value.bytes;
}

/* On any thread. */
void rs_distinct_add(rs_distinct *distinct, const rs_value *values, size_t count);

typedef struct rs_estimate {
    double values, bytes;
    double variance; /* of the bytes */
} rs_estimate;

/* Adds to the estimates, which are by group. */
void rs_distinct_estimate(const rs_distinct *distinct, rs_estimate *estimates);
