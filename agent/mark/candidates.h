/* Between the two passes: chooses from the tree of paths the fields, and the groups of fields, that the
 * second pass measures, and gives each a bit of the sets. A choice does not depend on the marking that made
 * it, so a later survey can use it again, and needs no first pass. */
#pragma once

#include "mark/mark.h"

/* A holder is listed if it retains this part of the live bytes; or that much outside the heap, and this much
 * more. */
enum { RS_HOLDER_PART = 200, RS_LEAST_NATIVE_BYTES = 1 << 20 };

typedef struct rs_candidate {
    rs_field field;
    rs_field other, third; /* for a group; the keys of those that it does not have are 0 */
    rs_field onward;       /* the next field on the way to most; its key is 0 if there is none */
    rs_noting noting;
    bool gateway; /* see sets.h */
    /* The fields before it on the path by which most was reached. A long one keeps its first and last ones.
     */
    rs_field path[RS_HOLDER_PATH];
    uint32_t depth; /* of the whole path, with the field itself */
} rs_candidate;

/* The fields below RS_FIRST_FIELD come first, in their order. */
typedef struct rs_candidates {
    rs_candidate list[RS_SET_BITS]; /* by bit */
    uint32_t count;
    uint32_t left_out; /* fields that could be holders, for which there was no bit */
} rs_candidates;

static inline uint32_t rs_bit_of_fixed(uint32_t field) {
    return field - RS_FIELD_PASSING;
}

/* Both return false if memory has run out. */

/* With the queues idle after the first pass. */
bool rs_choose_candidates(rs_mark *mark, rs_candidates *candidates);

/* Before the second pass. What an earlier pass's labels meant is forgotten. */
bool rs_install_candidates(rs_mark *mark, const rs_candidates *candidates);

/* A candidate's field as this marking knows it: the class that it was first seen in may be gone. */
const rs_field *rs_current_field(const rs_mark *mark, const rs_field *field);
