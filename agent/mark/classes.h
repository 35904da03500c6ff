/* The classes that a marking has met, by the class word of their objects. Look-ups take no lock. */
#pragma once

#include "hotspot/layout.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct rs_class {
    _Atomic uint64_t word; /* stored last, and publishes the rest; 0 in a free place */
    rs_shape shape;        /* runs points to our own copy */
    uint32_t id;           /* from 0 up */
    uint8_t node; /* for the survey: 0 not asked yet, else 1 + whether it is a concurrent queue's node */
} rs_class;

typedef struct rs_classes {
    rs_class *table;
    unsigned shift; /* 64 less the bits of the table's size */
    uint32_t limit, count;
    uintptr_t *klasses; /* by id */
    rs_field_run *runs;
    size_t run_count;
    pthread_mutex_t lock;
} rs_classes;

bool rs_classes_open(rs_classes *classes, uint32_t expected);
void rs_classes_close(rs_classes *classes);
/* With no other user at work. */
void rs_classes_clear(rs_classes *classes);
size_t rs_classes_bytes(const rs_classes *classes);

/* Reads a class from the JVM, unless it is there already. NULL if it is none, or the table is full. */
rs_class *rs_classes_learn(rs_classes *classes, uint64_t word);

/* The place of a class, or the free one where it would go. */
static inline rs_class *rs_classes_place(const rs_classes *classes, uint64_t word, uint64_t *found) {
    uint64_t mask = UINT64_MAX >> classes->shift;
    for (uint64_t at = word * UINT64_C(0x9e3779b97f4a7c15) >> classes->shift;; at = (at + 1) & mask) {
        *found = atomic_load_explicit(&classes->table[at].word, memory_order_acquire);
        if (*found == word || !*found)
            return &classes->table[at];
    }
}

static inline rs_class *rs_classes_find(const rs_classes *classes, uint64_t word) {
    uint64_t found = 0;
    rs_class *place = rs_classes_place(classes, word, &found);
    return found ? place : NULL;
}
