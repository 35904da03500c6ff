/* The counters that both the counter file and the mirror have. */
#pragma once

#include "perfdata/format.h"

#include <inttypes.h>
#include <stdio.h>

#define RS_FORMAT_VERSION 1
#define RS_VERSION_COUNTER "regionscope.version"
#define RS_SEQUENCE_COUNTER "regionscope.sequence"
#define RS_FILE_COUNTER "regionscope.file"
#define RS_REGIONS_PREFIX "regionscope.regions."

typedef struct rs_counter_name {
    char text[RS_PERF_NAME_SIZE];
} rs_counter_name;

/* The part is "data" or "matrix". */
static inline rs_counter_name rs_region_counter(const char *prefix, uint32_t region, const char *part) {
    rs_counter_name name;
    (void)snprintf(name.text, sizeof name.text, "%sregion.%" PRIu32 ".%s", prefix, region, part);
    return name;
}
