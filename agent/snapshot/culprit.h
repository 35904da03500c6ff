/* What to blame for some memory, in the user's own terms. */
#pragma once

#include "snapshot/holders.h"

typedef struct rs_culprit {
    /* The field to change; or the fields that keep the data only together. None if no holder explains it. */
    char names[RS_SHARED_NAMES][RS_NAME_SIZE];
    uint32_t name_count;
    char container[RS_NAME_SIZE]; /* the library's or the JDK's field that has the data; empty if none does */
    const struct rs_cure *cure;   /* of a well-known trap, or NULL: see advice/cures.h */
    uint64_t bytes;               /* that it retains */
    double amount;                /* of whatever it was blamed for: bytes, bytes a second, or loaders */
    char pool[RS_NAME_SIZE];      /* the threads, if it is a ThreadLocal */
    uint64_t instances;           /* that have the field, if one of several holds most of the bytes; else 0 */
    double largest_share;         /* that one's */
} rs_culprit;
