/* Finds which kind of thing is multiplying, by counting names again and again. Names that differ only in
 * their numbers are of one kind. The first count is the baseline. */
#pragma once

#include "mark/index.h"
#include "snapshot/memory.h"

/* Starts zeroed. */
typedef struct rs_census {
    rs_index baseline, counts; /* by a hash of the pattern */
    bool has_baseline;
    uint32_t baseline_total, total;
    rs_name_group leader;
} rs_census;

void rs_census_add(rs_census *census, const char *name);
/* Ends one count, and returns the kind that has gained most since the baseline. */
rs_name_group rs_census_finish(rs_census *census);
void rs_census_clear(rs_census *census);

/* A name with '*' for each number or hash: "pool-*-thread-*", "Order$$EnhancerByCGLIB$$*". */
void rs_name_pattern(const char *name, char pattern[RS_NAME_SIZE]);
