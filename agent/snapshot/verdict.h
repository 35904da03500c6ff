/* The one answer that the terminal, the page and the metrics all lead with. The advice stage fills it in. */
#pragma once

#include "snapshot/common.h"

typedef enum rs_verdict_state {
    RS_VERDICT_UNKNOWN, /* there are too few figures, or they are stale */
    RS_VERDICT_CLEAR,
    RS_VERDICT_RISING,  /* some memory is rising, not yet for long enough to call it a leak */
    RS_VERDICT_TROUBLE, /* there is a finding of warning or above */
    RS_VERDICT_FAILED   /* an OutOfMemoryError was seen */
} rs_verdict_state;

typedef struct rs_verdict {
    rs_verdict_state state;
    char summary[768];         /* one sentence or two: the first line that users read */
    char action[768];          /* empty if there is nothing to do */
    const char *kind;          /* a literal: the kind of the finding behind it; NULL if there is none */
    char holder[RS_NAME_SIZE]; /* the field to change; empty if it names none */
    uint64_t watched_ns;       /* the time that the figures behind it cover */
} rs_verdict;
