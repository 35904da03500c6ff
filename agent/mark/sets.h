/* The labels of the second pass: the set of measured fields that lie on every path to an object. A reference
 * hands on the set of its source, with its own field added; an object that is reached again keeps the
 * intersection. A field retains the objects whose set has it. Each set is stored once, and its number is the
 * label; 0 is the empty set.
 *
 * Bit 0 marks a passing path: from a stack, which lets go when its method returns; from a guessed root; or
 * through a final reference, which lets go after one more collection. Any other path overrides such a one, so
 * a map is put down to its field even while a thread is at work in it. A bit can also stand for any of a few
 * fields, to measure what they retain together.
 *
 * A label also has the instances that lie on every path, as far as they are told apart: see instances.h. */
#pragma once

#include "mark/edges.h"
#include "mark/table.h"

enum { RS_SET_BITS = 256, RS_SET_WORDS = RS_SET_BITS / 64, RS_MAX_SETS = 1 << 17, RS_PASSING_BIT = 0 };

typedef struct rs_set {
    uint64_t words[RS_SET_WORDS];
} rs_set;

static inline bool rs_set_has(const rs_set *set, uint32_t bit) {
    return set->words[bit / 64] >> bit % 64 & 1;
}

static inline void rs_set_add(rs_set *set, uint32_t bit) {
    set->words[bit / 64] |= UINT64_C(1) << bit % 64;
}

enum { RS_SET_INSTANCES = 8 };

/* Their numbers, then zeros. */
typedef struct rs_instance_set {
    uint16_t list[RS_SET_INSTANCES];
} rs_instance_set;

typedef struct rs_sets {
    rs_set *list;
    rs_instance_set *instances;
    /* Sets with fewer gateways are worked on first, so that little is labelled before its set is final. */
    uint16_t *ranks;
    uint32_t count;
    rs_table table;
    bool overflowed; /* some object has a smaller set than it should */
    bool crowded;    /* instances made for so many labels that they were given up */
    rs_index ids;

    rs_set masks[2 * RS_SET_BITS]; /* the bits that crossing a field adds; the first is unused */
    uint32_t mask_count;
    rs_set gateways;              /* the fields of which few instances lead to much */
    rs_set thread_locals;         /* those that have a ThreadLocal */
    uint32_t fields[RS_SET_BITS]; /* by bit; the first of a group's */
} rs_sets;

bool rs_sets_open(rs_sets *sets);
void rs_sets_close(rs_sets *sets);

/* The caller of these holds a lock. The first is false, and leaves the label, if that has no room. */
bool rs_sets_add_instance(rs_sets *sets, uint32_t *label, uint16_t instance);
uint32_t rs_sets_cross(rs_sets *sets, uint32_t label, uint32_t mask);
uint32_t rs_sets_meet(rs_sets *sets, uint32_t label, uint32_t other);
