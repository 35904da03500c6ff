#include "survey/pacer.h"

#include "os/account.h"
#include "os/clock.h"
#include "os/workers.h"

#include <math.h>

#define SLICE_NS RS_MS
#define LONGEST_NAP_NS (20 * RS_MS)
#define REVIEW_PERIOD_NS (50 * RS_MS)

/* Of what the application leaves. The rest of the half is for the agent's own thread, and for the steps of a
 * few milliseconds in which a survey cannot rest. */
#define PART_TAKEN 0.35
/* Of the quota, so that an application that leaves nothing still gets its figures in the end. */
#define LEAST_PART (1.0 / 32)
/* In each period the application's highest use fades, and trust returns, by this much. */
#define FADING 0.1

/* By thread, not by worker: the leader does some of the others' work. Each survey has new threads. */
static _Thread_local struct { uint64_t next_look_ns, cpu_ns; } own;

rs_cpu_share rs_cpu_share_start(double quota_cpus) {
    return (rs_cpu_share){.application_cpus = quota_cpus / 2, .trust = 0.5};
}

void rs_cpu_share_learn(rs_cpu_share *share, double application_cpus, bool throttled) {
    share->application_cpus = fmax(application_cpus, share->application_cpus * (1 - FADING));
    share->trust = throttled ? share->trust / 2 : fmin(1, share->trust + FADING);
}

double rs_cpu_share_cpus(const rs_cpu_share *share, double quota_cpus) {
    return fmax(PART_TAKEN * share->trust * (quota_cpus - share->application_cpus), LEAST_PART * quota_cpus);
}

static double quota_cpus(const rs_pacer *pacer) {
    return (double)pacer->quota.quota_ns / (double)pacer->quota.period_ns;
}

static void pay(rs_pacer *pacer, uint64_t cpu_ns, uint64_t now_ns) {
    uint64_t began_ns = now_ns - cpu_ns;
    pacer->paid_until_ns = (pacer->paid_until_ns > began_ns ? pacer->paid_until_ns : began_ns) +
                           (uint64_t)((double)cpu_ns / rs_cpu_share_cpus(&pacer->share, quota_cpus(pacer)));
}

void rs_pacer_start(rs_pacer *pacer, uint64_t setup_cpu_ns, const _Atomic bool *interrupt) {
    *pacer = (rs_pacer){.interrupt = interrupt, .lock = PTHREAD_MUTEX_INITIALIZER};
    pacer->limited = rs_cpu_quota_find(&pacer->quota);
    if (!pacer->limited)
        return;
    pacer->share = rs_cpu_share_start(quota_cpus(pacer));
    pacer->usage = rs_cpu_quota_usage(&pacer->quota);
    pacer->period_began_ns = rs_now_ns();
    pay(pacer, setup_cpu_ns, pacer->period_began_ns);
}

static void end_period(rs_pacer *pacer, uint64_t now_ns) {
    rs_cpu_usage usage = rs_cpu_quota_usage(&pacer->quota);
    uint64_t own_ns = pacer->cpu_ns;
    double others_ns = (double)(usage.cpu_ns - pacer->usage.cpu_ns) - (double)(own_ns - pacer->own_cpu_ns);
    rs_cpu_share_learn(&pacer->share, others_ns / (double)(now_ns - pacer->period_began_ns),
                       usage.throttled != pacer->usage.throttled);
    pacer->usage = usage;
    pacer->own_cpu_ns = own_ns;
    pacer->period_began_ns = now_ns;
}

uint64_t rs_pacer_count(rs_pacer *pacer) {
    uint64_t fresh_ns = rs_thread_cpu_ns() - own.cpu_ns;
    own.cpu_ns += fresh_ns;
    pacer->cpu_ns += fresh_ns;
    rs_workers_add_cpu(fresh_ns);
    return fresh_ns;
}

void rs_pacer_pace(void *argument) {
    rs_pacer *pacer = argument;
    if (rs_now_ns() < own.next_look_ns)
        return;
    uint64_t cpu_ns = rs_pacer_count(pacer);
    pthread_mutex_lock(&pacer->lock);
    uint64_t now_ns = rs_now_ns();
    bool review = now_ns >= pacer->next_review_ns;
    pacer->next_review_ns = review ? now_ns + REVIEW_PERIOD_NS : pacer->next_review_ns;
    if (pacer->limited && now_ns - pacer->period_began_ns >= pacer->quota.period_ns)
        end_period(pacer, now_ns);
    if (pacer->limited)
        pay(pacer, cpu_ns, now_ns);
    uint64_t until_ns = pacer->paid_until_ns;
    pthread_mutex_unlock(&pacer->lock);
    if (review)
        rs_account_review();
    for (; now_ns < until_ns && !*pacer->interrupt; now_ns = rs_now_ns())
        rs_sleep(until_ns - now_ns < LONGEST_NAP_NS ? until_ns - now_ns : LONGEST_NAP_NS);
    own.next_look_ns = now_ns + SLICE_NS;
}
