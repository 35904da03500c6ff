/* Where objects are allocated, from the JVM's allocation samples. */
#pragma once

#include "snapshot/common.h"

#define RS_MAX_ALLOCATION_SITES 100
#define RS_ALLOCATION_DEPTH 16

typedef struct rs_allocation_site {
    const char *class_name; /* as Class.getName() gives it */
    uint64_t bytes;
    uint64_t bytes_per_s;
    uint64_t samples;
    int64_t
        unfreed_bytes; /* the part of bytes that no collection has freed; RS_UNKNOWN if none was followed */
    bool humongous;
    const char **stack; /* "com.shop.Login.derive:12", the innermost frame first */
    uint32_t depth;
} rs_allocation_site;

typedef struct rs_allocations {
    rs_allocation_site *sites; /* largest first; NULL until allocations have been sampled */
    uint32_t count;
    uint64_t revision; /* changes with anything here */
    bool active;
    int64_t timestamp_ms; /* the end of the time that the figures cover */
    uint64_t duration_ns;
    uint64_t samples; /* these two are of all sites, listed or not */
    uint64_t bytes_per_s;
} rs_allocations;
