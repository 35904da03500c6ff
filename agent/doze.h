/* Waking up is most of what the agent costs an idle JVM, so it wakes less often while nothing happens. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A zeroed one is awake. */
typedef struct rs_doze {
    uint64_t activity;
    uint64_t active_ns;
} rs_doze;

/* Whether there has been no sample, no collection and no change in the counters for some seconds. */
bool rs_dozing(rs_doze *doze, uint64_t now_ns);
