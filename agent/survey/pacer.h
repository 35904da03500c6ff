/* Keeps a survey's workers out of the application's CPU quota. Without a quota it only counts their CPU time.
 *
 * The kernel stops a whole container for the rest of a period once the quota is used up. So the workers rest
 * after each millisecond of work, and take less than half of what the application has lately left. */
#pragma once

#include "os/limits.h"

#include <pthread.h>
#include <stdatomic.h>

/* What the workers may take. Pure. */
typedef struct rs_cpu_share {
    double application_cpus; /* its highest use of late */
    double trust;            /* from 1 down: it halves whenever the group was throttled */
} rs_cpu_share;

/* Before anything is known of the application. */
rs_cpu_share rs_cpu_share_start(double quota_cpus);
/* After each period. */
void rs_cpu_share_learn(rs_cpu_share *share, double application_cpus, bool throttled);
double rs_cpu_share_cpus(const rs_cpu_share *share, double quota_cpus);

typedef struct rs_pacer {
    const _Atomic bool *interrupt;
    _Atomic uint64_t cpu_ns; /* of all workers so far */

    pthread_mutex_t lock; /* for the rest */
    bool limited;
    rs_cpu_quota quota;
    rs_cpu_share share;
    rs_cpu_usage usage; /* at period_began_ns */
    uint64_t period_began_ns, own_cpu_ns;
    uint64_t paid_until_ns; /* the rest that the work so far calls for ends then */
    uint64_t next_review_ns;
} rs_pacer;

/* The survey has taken so much CPU time already, on the agent's thread. */
void rs_pacer_start(rs_pacer *pacer, uint64_t setup_cpu_ns, const _Atomic bool *interrupt);

/* As rs_mark_plan's pace. It also has the memory account reviewed, since the application grows meanwhile. */
void rs_pacer_pace(void *argument);

/* On a worker's thread: counts its CPU time up to now. Returns the part that is new. */
uint64_t rs_pacer_count(rs_pacer *pacer);
