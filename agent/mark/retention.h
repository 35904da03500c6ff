/* After the second pass: what each candidate retains, and how the holders nest. */
#pragma once

#include "mark/candidates.h"

typedef struct rs_amount {
    uint64_t bytes, objects;
} rs_amount;

typedef struct rs_retainer {
    uint32_t bit; /* its place among the candidates */
    rs_amount amount;
    uint64_t soft_bytes, native_bytes, mapped_bytes;
    uint64_t weight; /* of the objects with roles: see off_heap.h */
    rs_set outside;  /* for a group, the bits of its fields and smaller groups, whose data it leaves out */
    int32_t within;  /* the place in the list of the smallest other that retains 99% of it, or RS_UNKNOWN */
    uint32_t depth;  /* of its path */
} rs_retainer;

typedef struct rs_retention {
    uint64_t live_bytes, unheld_bytes, native_bytes, mapped_bytes;
    rs_retainer list[RS_MAX_HOLDERS]; /* the holders, largest first, and outer ones before equal inner ones */
    uint32_t count;
    rs_retainer pairs[RS_MAX_SHARED]; /* and triples, with what they retain only together */
    uint32_t pair_count;
    rs_amount *cells;    /* by cell */
    uint64_t *instances; /* the bytes that each retains, if it is told apart */
    rs_set *regions;     /* the candidates that retain something in each */
    size_t reserved_bytes;
} rs_retention;

/* Whether it retains the objects that have a set. */
static inline bool rs_retains(const rs_retainer *retainer, const rs_set *set) {
    uint64_t outside = 0;
    for (size_t i = 0; i < RS_SET_WORDS; i++)
        outside |= set->words[i] & retainer->outside.words[i];
    return rs_set_has(set, retainer->bit) && !outside;
}

/* False if memory ran out. Free it either way; a zeroed one may be freed too. */
bool rs_retention_sum(rs_retention *retention, const rs_mark *mark, const rs_candidates *candidates);
void rs_retention_free(rs_retention *retention);
