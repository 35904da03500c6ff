/* A hash table from a 64-bit key to a number, neither of which is 0. Its user does the locking. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A zeroed one is empty. */
typedef struct rs_index {
    struct rs_index_entry *entries;
    size_t capacity, count;
} rs_index;

static inline uint64_t rs_mix(uint64_t key) {
    key = (key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return key ^ key >> 29;
}

/* 0 if the key is not there. */
uint32_t rs_index_get(const rs_index *index, uint64_t key);

/* The key's value, which is 0 if it is new, until the next call. NULL if memory has run out. */
uint32_t *rs_index_place(rs_index *index, uint64_t key);

void rs_index_clear(rs_index *index);
