/* What every section of the snapshot shares. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A heap with more regions joins neighbours; "region" in a snapshot always means the joined cell. */
#define RS_MAX_REGIONS 4096

/* Names are UTF-8. text/long_names.h shortens those that do not fit. */
#define RS_NAME_SIZE 256

/* The value of a signed figure that is not known. It is published as null, never as zero. */
#define RS_UNKNOWN (-1)

#define RS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef enum rs_quality { RS_UNAVAILABLE, RS_SAMPLED, RS_ESTIMATED, RS_APPROXIMATE, RS_EXACT } rs_quality;

static inline const char *rs_quality_name(rs_quality quality) {
    static const char *const names[] = {"unavailable", "sampled", "estimated", "approximate", "exact"};
    return names[quality];
}
