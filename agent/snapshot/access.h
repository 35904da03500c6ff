/* Who touches what, from the samples. Samples in a region whose contents have moved are left out. */
#pragma once

#include "snapshot/common.h"

/* The samples of one thread, on one CPU, in one region. */
typedef struct rs_touch {
    int32_t tid;
    uint16_t region;
    uint16_t cpu;
    uint32_t samples;
    uint32_t writes;
} rs_touch;

typedef struct rs_access {
    rs_touch *window; /* over the last window=, ordered by tid, then region */
    uint32_t window_count;
    rs_touch *fresh; /* those that arrived since the previous once-a-second pass */
    uint32_t fresh_count;
    uint64_t span_ns;       /* the time that window covers: less than window= after a start or a reset */
    uint64_t samples;       /* all in the window, with or without a heap address */
    uint64_t heap_samples;  /* those with one, whether or not the contents have moved since */
    uint64_t young_samples; /* those of them that fell in a young region */
    bool reset;             /* set by a later stage to have the window emptied at the next pass */
} rs_access;
