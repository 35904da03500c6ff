/* What to blame for some memory, in the user's own terms. */
#pragma once

#include "snapshot/common.h"

#define RS_CULPRIT_NAMES 3

typedef struct rs_culprit {
    /* The field to change; or the fields that keep the data only together. None if no holder explains it. */
    char names[RS_CULPRIT_NAMES][RS_NAME_SIZE];
    uint32_t name_count;
    char container[RS_NAME_SIZE]; /* the library's or the JDK's field that has the data; empty if none does */
    const struct rs_cure *cure;   /* of a well-known trap, or NULL: see advice/cures.h */
    uint64_t bytes;               /* that it retains */
    double amount;                /* of whatever it was blamed for: bytes, bytes a second, or loaders */
} rs_culprit;
