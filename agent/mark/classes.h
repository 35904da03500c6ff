/* The classes that a marking knows. Each has an id, and is read from the JVM when it is first needed. The
 * look-up by an object's class word takes no lock; the other calls do. */
#pragma once

#include "mark/arena.h"
#include "mark/description.h"
#include "mark/fields.h"

#include <stdatomic.h>

/* The totals keep some sums that are no class's under these ids. */
enum {
    RS_SUM_NATIVE = 1, /* the capacity of direct buffers */
    RS_SUM_MAPPED,     /* of those that map files */
    RS_SUM_SOFT,
    RS_SUM_FINALIZING,
    RS_SUM_GUESSED,
    RS_FIRST_CLASS
};

/* What the marker's loop needs of a class. */
typedef struct rs_class {
    _Alignas(64) _Atomic uint64_t word; /* stored last, and publishes the rest; 0 in a free place */
    rs_shape shape;
    uint32_t id;
    uint32_t unit;
    const uint32_t *fields; /* as in its info */
    uint8_t traits, role;
    /* For an array or a small instance without a role, the rest says all there is to do. */
    bool simple;
    uint64_t slots; /* a bit for each place in an instance that has a reference */
} rs_class;

typedef struct rs_class_info {
    uintptr_t klass;
    uint32_t unit;
    bool read, described; /* whether shape, and traits and fields, have been filled in */
    rs_shape shape;       /* its bytes are 0 if there is no class after all */
    rs_class_traits traits;
    const uint32_t *fields; /* the field of each reference, in the order of the runs; NULL if all are 0 */
} rs_class_info;

/* The classes that have instances, by their class word. */
typedef struct rs_class_table {
    rs_class *places;
    unsigned shift; /* 64 less the bits of its size */
} rs_class_table;

typedef struct rs_classes {
    const rs_heap_description *heap;
    rs_fields *fields; /* NULL if neither traits nor fields are wanted */
    /* The field by which a string leads to its array; 0 leaves it unnamed. Set it before a class is read. */
    uint32_t string_field;
    rs_class_table table;
    uint32_t limit, count;
    _Atomic bool overflowed, out_of_room; /* a class was left out for want of a place, or of memory */
    rs_class_info *infos;                 /* by id */
    rs_index ids;                         /* by klass */
    rs_field_run *scratch;
    rs_arena arena;
    pthread_mutex_t lock;
} rs_classes;

/* Close them even if this fails. */
bool rs_classes_open(rs_classes *classes, const rs_heap_description *heap, rs_fields *fields);
void rs_classes_close(rs_classes *classes);

/* Reads all the listed classes now, so that a pause does not have to. False if one is no class. */
bool rs_classes_read_all(rs_classes *classes);

/* Enters a class word in the table. NULL if it is no class, if the table is full, or with only_listed if the
 * description does not list it. */
rs_class *rs_classes_learn(rs_classes *classes, uint64_t word, bool only_listed);

/* The class that a mirror stands for, with its traits if fields are wanted; NULL if it is not listed. */
const rs_class_info *rs_classes_mirrored(rs_classes *classes, uintptr_t klass);

/* The length of a class's fields. */
size_t rs_named_slots(const rs_class_info *info);

/* The place of a class, or the free one where it would go. */
static inline rs_class *rs_classes_place(const rs_class_table *table, uint64_t word, uint64_t *found) {
    uint64_t mask = UINT64_MAX >> table->shift;
    for (uint64_t at = word * UINT64_C(0x9e3779b97f4a7c15) >> table->shift;; at = (at + 1) & mask) {
        /* Pairs with the store in rs_classes_learn. */
        *found = atomic_load_explicit(&table->places[at].word, memory_order_acquire);
        if (*found == word || !*found)
            return &table->places[at];
    }
}

static inline rs_class *rs_classes_find(const rs_class_table *table, uint64_t word) {
    uint64_t found = 0;
    rs_class *place = rs_classes_place(table, word, &found);
    return found ? place : NULL;
}
