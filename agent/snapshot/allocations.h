/* Where objects are allocated, from the JVM's allocation samples. */
#pragma once

#include "snapshot/common.h"

typedef struct rs_allocation_site {
    const char *class_name; /* as Class.getName() gives it */
    uint64_t bytes_per_s;
    bool humongous;
    const char **stack; /* "com.shop.Login.derive:12", the innermost frame first */
    uint32_t depth;
} rs_allocation_site;

typedef struct rs_allocations {
    rs_allocation_site *sites; /* largest first; NULL until allocations have been sampled */
    uint32_t count;
} rs_allocations;
