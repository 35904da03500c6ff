/* From a split, and the counts that Java code keeps, to parts that add up to the resident memory. Pure. */
#pragma once

#include "memory/split.h"

typedef struct rs_counts {
    uint64_t max_heap_bytes;
    int64_t direct_bytes; /* RS_UNKNOWN if they are not counted */
    uint64_t agent_bytes; /* by its account; the split has only the agent's static data */
    bool knows_metaspace;
} rs_counts;

/* Sets every part, and returns their sum. Without a valid split there are only the totals: then all that is
 * no file is other, and the rest is RS_UNKNOWN. */
uint64_t rs_parts_of(const rs_split *split, bool valid, const rs_counts *counts,
                     int64_t parts[RS_PART_COUNT]);
