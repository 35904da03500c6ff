/* After the second pass: what each candidate retains, and how the holders nest. */
#pragma once

#include "mark/candidates.h"

typedef struct rs_amount {
    uint64_t bytes, objects;
} rs_amount;

typedef struct rs_retainer {
    uint32_t bit; /* its place among the candidates */
    rs_amount amount;
    uint64_t native_bytes;
    int32_t within; /* the place in the list of the smallest other that retains 99% of it, or RS_UNKNOWN */
    uint32_t depth; /* of its path */
} rs_retainer;

typedef struct rs_retention {
    uint64_t live_bytes, unheld_bytes;
    rs_retainer list[RS_MAX_HOLDERS]; /* the holders, largest first, and outer ones before equal inner ones */
    uint32_t count;
    rs_retainer pairs[RS_MAX_SHARED]; /* with what they retain only together */
    uint32_t pair_count;
    rs_amount *cells; /* by cell */
    rs_set *regions;  /* the candidates that retain something in each */
    size_t reserved_bytes;
} rs_retention;

/* False if memory ran out. Free it either way; a zeroed one may be freed too. */
bool rs_retention_sum(rs_retention *retention, const rs_mark *mark, const rs_candidates *candidates);
void rs_retention_free(rs_retention *retention);
