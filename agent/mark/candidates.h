/* Between the two passes: chooses from the tree of paths the fields, and the pairs of fields, that the second
 * pass measures, and gives each a bit of the sets. */
#pragma once

#include "mark/mark.h"

/* A holder is listed if it retains this part of the live bytes; or direct buffers of that size, and this much
 * more. */
enum { RS_HOLDER_PART = 200, RS_LEAST_NATIVE_BYTES = 1 << 20 };

typedef struct rs_candidate {
    uint32_t field;
    uint32_t other; /* for a pair, its second field; else 0 */
    uint32_t path;  /* the node of the field through which most was reached */
} rs_candidate;

typedef struct rs_candidates {
    rs_candidate list[RS_SET_BITS]; /* by bit */
    uint32_t count;
    uint32_t left_out; /* fields that could be holders, for which there was no bit */
} rs_candidates;

/* With the queues idle after the first pass. False if memory has run out. */
bool rs_choose_candidates(rs_mark *mark, rs_candidates *candidates);
