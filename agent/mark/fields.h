/* The fields that can be named as holders, each with a number. A pool's stacks, the JNI references, the soft
 * references and the finalizer's queue count as one field each. Field 0 stands for all that are not named. */
#pragma once

#include "mark/table.h"
#include "snapshot/holders.h"

#include <pthread.h>

enum {
    RS_FIELD_PASSING = 1, /* on a path that keeps an object only in passing: see sets.h */
    RS_FIELD_GUESSED,     /* on one that may not be there at all; it is passing too */
    RS_FIRST_HOLDER,
    RS_FIELD_SOFT = RS_FIRST_HOLDER,
    RS_FIELD_FINALIZER,
    RS_FIELD_JNI,
    RS_FIELD_VIRTUAL_STACKS,
    RS_FIRST_FIELD
};

typedef struct rs_field {
    uint64_t key;    /* the same in each marking */
    uintptr_t owner; /* the class that declares it, or a stack's pool */
    uint32_t offset;
    uint8_t kind;          /* rs_holder_kind */
    bool unplaced;         /* the first pass had no room for some path through it */
    uint16_t mask;         /* for the second pass: its place in rs_sets.masks, or 0 if it is not measured */
    uint8_t noting;        /* likewise: rs_noting */
    bool serves;           /* see RS_TRAIT_SERVES */
    bool has_thread_local; /* the first pass found values of a ThreadLocal in it */
} rs_field;

typedef struct rs_fields {
    rs_field *list;
    uint32_t count;
    rs_table table;
    bool overflowed;
    rs_index ids;
    pthread_mutex_t lock;
} rs_fields;

bool rs_fields_table_open(rs_fields *fields, size_t classes);
void rs_fields_table_close(rs_fields *fields);

/* Fields of one group, kind and offset have one number. 0 if there is no room. Any worker may call it. */
uint32_t rs_fields_id(rs_fields *fields, uint64_t group, rs_field field);

/* The same for a field that has its key, from this marking or an earlier one. */
uint32_t rs_fields_enter(rs_fields *fields, rs_field field);
