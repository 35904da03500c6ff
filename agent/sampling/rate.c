#include "sampling/rate.h"

#include "os/clock.h"

#include <math.h>

#define NEAR_ENOUGH 1.5
/* A rise of the load counts at once, and a fall by so much of it in each second. */
#define FALL 0.25

static const struct {
    double budget; /* samples a second, from all threads */
    double most_hz;
} NEEDS[] = {[RS_NEED_OVERVIEW] = {20, 10},
             [RS_NEED_NODES] = {500, 50},
             [RS_NEED_DETAIL] = {4000, RS_FULL_HZ},
             [RS_NEED_PAIRS] = {INFINITY, RS_FULL_HZ}};

static void measure(rs_rate *rate, uint64_t sampled_ns, uint64_t now_ns) {
    rate->sampled_ns += sampled_ns;
    if (!rate->since_ns)
        rate->since_ns = now_ns;
    if (now_ns - rate->since_ns < RS_SECOND)
        return;
    double busy = (double)rate->sampled_ns / (double)(now_ns - rate->since_ns);
    rate->busy_cpus += (busy - rate->busy_cpus) * (busy > rate->busy_cpus ? 1 : FALL);
    rate->since_ns = now_ns;
    rate->sampled_ns = 0;
}

uint32_t rs_rate_choose(rs_rate *rate, rs_need need, uint64_t sampled_ns, uint64_t now_ns) {
    measure(rate, sampled_ns, now_ns);
    double hz = fmax(1, fmin(NEEDS[need].most_hz, NEEDS[need].budget / fmax(1, rate->busy_cpus)));
    if (need != rate->need || hz > rate->hz * NEAR_ENOUGH || hz * NEAR_ENOUGH < rate->hz)
        rate->hz = (uint32_t)lround(hz);
    rate->need = need;
    return rate->hz;
}
