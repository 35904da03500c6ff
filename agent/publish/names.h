/* The counters that both the counter file and the mirror have. */
#pragma once

#include "perfdata/format.h"

#include <string.h>

#define RS_FORMAT_VERSION 1
#define RS_VERSION_COUNTER "regionscope.version"
#define RS_SEQUENCE_COUNTER "regionscope.sequence"
#define RS_FILE_COUNTER "regionscope.file"
#define RS_REGIONS_PREFIX "regionscope.regions."

typedef struct rs_counter_name {
    char text[RS_PERF_NAME_SIZE];
} rs_counter_name;

/* The part is "data" or "matrix". Start-up makes two for each region, for which snprintf is too slow. */
static inline rs_counter_name rs_region_counter(const char *prefix, uint32_t region, const char *part) {
    char number[sizeof "4294967295."] = "";
    char *digit = number + sizeof number - 2;
    *digit = '.';
    do
        *--digit = (char)('0' + region % 10);
    while (region /= 10);
    rs_counter_name name;
    (void)stpcpy(stpcpy(stpcpy(stpcpy(name.text, prefix), "region."), digit), part);
    return name;
}
