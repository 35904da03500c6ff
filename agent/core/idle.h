/* Waking up is most of what the agent costs an idle JVM, so it wakes less often while nothing happens. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A zeroed one is awake. */
typedef struct rs_idle {
    uint64_t activity;
    uint64_t active_ns;
} rs_idle;

/* Whether there has been no sample, no collection and no change in the counters for some seconds. */
bool rs_is_idle(rs_idle *idle, uint64_t now_ns);
