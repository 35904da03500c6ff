/* The rate of sample=auto. Each need has a budget of samples a second for the whole JVM, which the busy
 * threads share, so the cost falls as CPUs are added. Pure. */
#pragma once

#include <stdint.h>

/* Most kernels' tick: at this rate, threads that run together are sampled together. */
#define RS_FULL_HZ 250

typedef enum rs_need {
    RS_NEED_OVERVIEW, /* enough for the hottest fields, and to suspect sharing */
    RS_NEED_NODES,    /* the machine has several nodes or caches, so placement may have something to gain */
    RS_NEED_DETAIL,   /* somebody has asked for samples, or for placement */
    RS_NEED_PAIRS     /* a probe for sharing is running */
} rs_need;

/* A zeroed one knows of no load. */
typedef struct rs_rate {
    uint64_t since_ns;
    uint64_t sampled_ns; /* the CPU time that the samples since then stand for */
    double busy_cpus;
    rs_need need;
    uint32_t hz;
} rs_rate;

/* Takes the CPU time of the samples since the last call, and returns the rate for each thread. It keeps the
 * last rate while that is near enough, because a change costs a system call for every thread. */
uint32_t rs_rate_choose(rs_rate *rate, rs_need need, uint64_t sampled_ns, uint64_t now_ns);
