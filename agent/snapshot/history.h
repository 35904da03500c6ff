/* Live bytes, holders and classes over time. */
#pragma once

#include "snapshot/holders.h"

typedef struct rs_history {
    uint64_t revision; /* changes with anything here */
    /* For each of rs_holders.list; not a number where too little is known. */
    double growth_bytes_per_s[RS_MAX_HOLDERS];
} rs_history;
