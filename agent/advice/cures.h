/* The well-known ways to leak, each with the call that cures it. */
#pragma once

#include "snapshot/holders.h"

typedef struct rs_cure {
    const char *trap; /* its name in evidence and in the manual */
    /* It is known by the start of a name: that of the container's field or class, or of one of the largest
     * classes in it. */
    const char *field, *class_name;
    const char *subject; /* what to call the container where no field of the user's leads to it, or NULL */
    const char *action;  /* a format, for the field's name */
} rs_cure;

/* The trap that a holder is the container of, or NULL. */
const rs_cure *rs_cure_for(const rs_holder *holder);
const rs_cure *rs_cure_for_field(const char *name);
