/* What the first pass reached through each path and each field. Private to the choice of candidates. Memory
 * outside the heap counts as if it were in it, but for heap_bytes. */
#pragma once

#include "mark/candidates.h"

/* What was first reached with a label, or from there. */
typedef struct rs_reach {
    uint64_t bytes, objects;
    uint64_t below;
} rs_reach;

typedef struct rs_field_reach {
    uint64_t bytes;     /* first reached through it */
    uint64_t at_most;   /* with what recursion may have counted elsewhere */
    uint64_t of_stacks; /* what it may take over from one */
    uint64_t references;
    uint64_t owners; /* the objects that have it */
    uint32_t path;
    uint32_t field;
    bool chosen;
} rs_field_reach;

typedef struct rs_choice {
    rs_mark *mark;
    const rs_path *nodes;
    rs_reach *labels;       /* two for each node: the first one's below is the whole node's */
    rs_field_reach *fields; /* by field */
    rs_candidates *candidates;
    uint64_t heap_bytes;
    uint64_t owners_told_apart;
} rs_choice;

static inline uint32_t rs_label_met(const rs_edge *repeat) {
    return (uint32_t)(repeat->position >> RS_LABEL_SHIFT);
}

enum { RS_MOST_PAIRS = 12, RS_MOST_TRIPLES = 8, RS_MOST_GROUPS = RS_MOST_PAIRS + 2 * RS_MOST_TRIPLES };

/* Fields that lead to the same data. */
typedef struct rs_field_group {
    uint64_t bytes;
    uint32_t fields[RS_SHARED_NAMES]; /* the last is 0 for two */
} rs_field_group;

static inline bool rs_group_has(const rs_field_group *group, uint32_t field) {
    return group->fields[0] == field || group->fields[1] == field || group->fields[2] == field;
}

enum { RS_MOST_STRUCTURES = 3 };

/* For each of the largest linked structures that have two or three ways in, those fields. Returns how many.
 */
uint32_t rs_find_entrances(const rs_choice *state, uint64_t least_bytes,
                           rs_field_group entrances[RS_MOST_STRUCTURES]);

/* Writes the likeliest. False if memory has run out. */
bool rs_find_groups(const rs_choice *state, rs_field_group groups[RS_MOST_GROUPS], uint32_t *count);
