/* When the next automatic scan or survey is due. Pure. */
#pragma once

#include "snapshot/options.h"

/* What tells a working JVM from an idle one. */
typedef struct rs_activity {
    uint64_t now_ns;
    uint64_t pauses;
    uint64_t used_bytes;
    uint64_t cpu_ns; /* of the process */
} rs_activity;

typedef struct rs_schedule {
    uint64_t next_ns; /* under scan=auto */
    bool looked;
    rs_activity last; /* when the last one ended */
    unsigned failures;
} rs_schedule;

rs_schedule rs_schedule_start(uint64_t now_ns);

bool rs_schedule_due(const rs_schedule *schedule, const rs_options *options, const rs_activity *now);

/* After a scan that took this long, finished or not. */
void rs_schedule_scanned(rs_schedule *schedule, const rs_activity *now, uint64_t duration_ns, bool finished);
/* After a survey that took this much of the CPUs that the JVM may use. */
void rs_schedule_surveyed(rs_schedule *schedule, const rs_activity *now, uint64_t cpu_ns, double cpus);
