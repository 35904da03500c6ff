#include "placement/binder.h"

#include "os/affinity.h"
#include "os/clock.h"

#include <stdlib.h>

#define THREADS_PER_SECOND 100
#define BURST_NS (250 * RS_MS)

static const rs_ids *cpus_of(const rs_binder *binder, uint8_t domain) {
    return domain == RS_NO_PLACE ? &binder->allowed->cpus : &binder->topology->domains[domain].cpus;
}

static int by_tid(const void *a, const void *b) {
    return ((const rs_binding *)a)->tid - ((const rs_binding *)b)->tid;
}

static rs_binding *binding_of(const rs_binder *binder, int32_t tid) {
    rs_binding key = {.tid = tid};
    return binder->count ? bsearch(&key, binder->bindings, binder->count, sizeof key, by_tid) : NULL;
}

static bool still_ours(const rs_binder *binder, const rs_binding *binding) {
    rs_ids cpus;
    return rs_affinity_get(binding->tid, &cpus) && rs_ids_equal(&cpus, cpus_of(binder, binding->given));
}

/* The bit of the domain with exactly these CPUs, or 0. */
static uint64_t domain_bit(const rs_binder *binder, const rs_ids *cpus, uint64_t among) {
    for (; among; among &= among - 1) {
        if (rs_ids_equal(cpus, cpus_of(binder, (uint8_t)__builtin_ctzll(among))))
            return among & -among;
    }
    return 0;
}

static void publish(rs_binder *binder) {
    atomic_store_explicit(&binder->inherited, binder->used & ~binder->contested, memory_order_release);
}

void rs_binder_survey(rs_binder *binder, const rs_threads *threads, const rs_access *access, bool *pinned) {
    uint64_t all_domains = UINT64_MAX >> (RS_MAX_NODES - binder->topology->domain_count);
    for (uint32_t i = 0; i < threads->count; i++) {
        const rs_binding *binding = binding_of(binder, threads->list[i].tid);
        rs_ids cpus;
        pinned[i] = rs_thread_samples(access, i) && rs_affinity_get(threads->list[i].tid, &cpus) &&
                    !rs_ids_equal(&cpus, cpus_of(binder, binding ? binding->given : RS_NO_PLACE));
        if (pinned[i])
            binder->contested |= domain_bit(binder, &cpus, all_domains);
    }
    publish(binder);
}

bool rs_binder_take(rs_binder *binder, const rs_snapshot *snapshot) {
    const rs_threads *threads = &snapshot->threads;
    const rs_grouping *grouping = &snapshot->placement.grouping;
    rs_binding *bindings = calloc(threads->count, sizeof *bindings);
    if (!bindings)
        return false;
    /* A thread that the grouping no longer places is set free, or it would crowd those that it does. */
    for (uint32_t i = 0; i < threads->count; i++) {
        const rs_binding *old = binding_of(binder, threads->list[i].tid);
        bindings[i] = (rs_binding){threads->list[i].tid, old ? old->given : RS_NO_PLACE, RS_NO_PLACE};
    }
    for (const rs_group *group = grouping->groups; group < grouping->groups + grouping->count; group++) {
        for (uint32_t member = group->first; member < group->first + group->count; member++) {
            /* The first thread's affinity stands for the process's. */
            if (bindings[grouping->members[member]].tid != snapshot->jvm.pid)
                bindings[grouping->members[member]].wanted = group->domain;
        }
    }
    bool changes = false;
    for (uint32_t i = 0; i < threads->count; i++)
        changes |= bindings[i].given != bindings[i].wanted;
    free(binder->bindings);
    binder->bindings = bindings;
    binder->count = threads->count;
    return changes;
}

static void change(rs_binder *binder, rs_binding *binding, rs_applied *applied) {
    if (!still_ours(binder, binding)) {
        binding->given = binding->wanted = RS_NO_PLACE;
        return;
    }
    if (binding->wanted != RS_NO_PLACE)
        binder->used |= UINT64_C(1) << binding->wanted;
    publish(binder);
    bool set = rs_affinity_set(binding->tid, cpus_of(binder, binding->wanted));
    binding->given = binding->wanted = set ? binding->wanted : binding->given;
    applied->threads_failed += !set || !still_ours(binder, binding);
}

void rs_binder_work(rs_binder *binder, rs_applied *applied, uint64_t now_ns) {
    if (binder->paid_ns + BURST_NS < now_ns)
        binder->paid_ns = now_ns - BURST_NS;
    applied->threads_bound = 0;
    for (uint32_t i = 0; i < binder->count; i++) {
        rs_binding *binding = &binder->bindings[i];
        if (binding->given != binding->wanted && binder->paid_ns < now_ns) {
            binder->paid_ns += RS_SECOND / THREADS_PER_SECOND;
            change(binder, binding, applied);
        }
        applied->threads_bound += binding->given != RS_NO_PLACE;
    }
}

void rs_binder_free_child(const rs_binder *binder) {
    uint64_t inherited = atomic_load_explicit(&binder->inherited, memory_order_acquire);
    rs_ids cpus;
    if (inherited && rs_affinity_get(0, &cpus) && domain_bit(binder, &cpus, inherited))
        rs_affinity_set(0, &binder->allowed->cpus);
}

void rs_binder_release(rs_binder *binder, rs_applied *applied) {
    for (uint32_t i = 0; i < binder->count; i++) {
        const rs_binding *binding = &binder->bindings[i];
        if (binding->given != RS_NO_PLACE && still_ours(binder, binding))
            rs_affinity_set(binding->tid, &binder->allowed->cpus);
    }
    free(binder->bindings);
    binder->bindings = NULL;
    binder->count = applied->threads_bound = 0;
    binder->used = 0;
    publish(binder);
}
