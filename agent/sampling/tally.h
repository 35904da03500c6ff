/* Counts samples by a 64-bit key. */
#pragma once

#include "sampling/window.h"
#include "snapshot/access.h"

typedef struct rs_count {
    uint64_t key;
    const rs_sample *first; /* the first sample that was counted here */
    uint32_t samples;       /* by weight */
    uint32_t writes;
    uint32_t kept; /* samples, each counted once */
    uint32_t kept_writes;
    uint32_t note; /* the caller's; 0 at first */
} rs_count;

/* A zeroed one is empty. Errors are sticky: check failed once. */
typedef struct rs_tally {
    rs_count *counts; /* in order of first appearance; they move when one is added */
    uint32_t *buckets;
    uint32_t count;
    uint32_t capacity;
    bool failed;
} rs_tally;

/* NULL without memory. */
rs_count *rs_tally_add(rs_tally *tally, uint64_t key, const rs_sample *sample);
rs_count *rs_tally_find(const rs_tally *tally, uint64_t key);
void rs_tally_free(rs_tally *tally);

/* Finds up to most of the largest counts above 0, largest first. Returns how many. */
uint32_t rs_tally_top(const rs_tally *tally, rs_count **top, uint32_t most);

/* Mixes two numbers into one key, for keys that need more than 64 bits. */
static inline uint64_t rs_key_of(uint64_t a, uint64_t b) {
    a = (a ^ a >> 29) * UINT64_C(0xBF58476D1CE4E5B9);
    return (a ^ a >> 32) + b;
}

/* A tally of users counts a sample's thread, pool and method for one of several subjects. */
void rs_tally_add_users(rs_tally *tally, uint32_t subject, const rs_sample *sample);
/* Fills in the lists of the subjects from 0 up, which must be zeroed. */
void rs_tally_list_users(const rs_tally *tally, const rs_names *names, rs_users *const *subjects);
