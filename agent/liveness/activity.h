/* What the schedule needs to know of the JVM at this moment. */
#pragma once

#include "liveness/schedule.h"
#include "snapshot/snapshot.h"

/* What takes system calls, or long, to find out. It is renewed once a second. */
typedef struct rs_means {
    double cpus;
    uint64_t spare_bytes;
    uint64_t scan_pause_ns;
    uint64_t watched_until_ns;
} rs_means;

/* Reading the process's CPU time takes longer the more threads it has, so it is left out at most refreshes.
 */
rs_activity rs_activity_now(const rs_snapshot *snapshot, const rs_means *means, bool with_cpu);

/* The memory that must be to spare for a marking of so many bytes to fit in the account, while none runs. */
uint64_t rs_marking_needs(uint64_t heap_bytes, bool with_holders);
