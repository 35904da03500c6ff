/* The JDK's classes that the measurement of waste understands, with their fields as this JVM has them. A
 * class counts only by its exact name, and only if it has the fields that are expected. */
#pragma once

#include "mark/mark.h"

typedef enum rs_structure {
    RS_STRING,
    RS_WRAPPER, /* of another collection, or a view of one */
    RS_LINKED,  /* it has no array */
    RS_ARRAY_LIST,
    RS_HASH_MAP,
    RS_CONCURRENT_MAP,
    RS_HASHTABLE,
    RS_IDENTITY_MAP,
    RS_DEQUE,
    RS_BUILDER
} rs_structure;

/* An offset is 0 where there is no such field. */
typedef struct rs_type {
    rs_structure structure;
    uint32_t inner;  /* its array, or what it wraps */
    uint32_t size;   /* a deque's tail */
    uint32_t other;  /* a deque's head; a builder's coder */
    uint32_t unless; /* with this reference set, its size is not the whole of it */
} rs_type;

enum { RS_MAX_TYPES = 250, RS_TYPE_UNSEEN = 0, RS_TYPE_NONE, RS_FIRST_TYPE };

typedef struct rs_types {
    _Atomic uint8_t *numbers; /* by class id; each publishes its place in the list */
    uint32_t class_limit, count;
    rs_type list[RS_MAX_TYPES];
    pthread_mutex_t lock;
} rs_types;

/* Close them even if this fails. */
bool rs_types_open(rs_types *types, const rs_mark *mark);
void rs_types_close(rs_types *types);

uint8_t rs_types_learn(rs_types *types, const rs_mark *mark, const rs_class *class);

/* On any worker. NULL for a class that is not understood. */
static inline const rs_type *rs_type_of(rs_types *types, const rs_mark *mark, const rs_class *class) {
    uint8_t number = atomic_load_explicit(&types->numbers[class->id], memory_order_acquire);
    number = number == RS_TYPE_UNSEEN ? rs_types_learn(types, mark, class) : number;
    return number == RS_TYPE_NONE ? NULL : &types->list[number];
}

/* Its entries, or a builder's array elements in use. That of a deque is negative while it wraps around. */
int32_t rs_size_of(const rs_type *type, const char *object);

/* The length of the array that the JDK gives a collection that is made for just so many entries. */
uint64_t rs_length_needed(rs_structure structure, uint64_t size, int release);
