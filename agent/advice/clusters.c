#include "advice/clusters.h"

#include "text/hash.h"
#include "text/java_names.h"

#include <stdlib.h>

/* A thread joins a cluster if more than one in so many of its samples lie in other clusters' regions. */
#define FOREIGN_ONE_IN 3
/* Where many threads share many regions, the first pass forms small clusters and later ones merge them. */
#define PASSES 3

typedef struct owner {
    uint32_t thread;
    uint32_t samples; /* 0 if the region has no owner */
} owner;

typedef struct pool_member {
    uint64_t pool;
    uint32_t thread;
} pool_member;

typedef struct clustering {
    const rs_snapshot *snapshot;
    const rs_demand *demand;
    const rs_touch *touches;
    rs_runner *runners;
    uint32_t count;
    owner *owners;        /* per region, the thread with most samples in it */
    uint64_t *scratch;    /* per thread; all 0 between uses */
    pool_member *members; /* room for all threads */
} clustering;

static uint32_t leader_of(rs_runner *runners, uint32_t thread) {
    while (runners[thread].leader != thread) {
        runners[thread].leader = runners[runners[thread].leader].leader;
        thread = runners[thread].leader;
    }
    return thread;
}

/* The thread with the lowest tid leads, so a cluster keeps its leader from pass to pass. */
static void join(rs_runner *runners, uint32_t a, uint32_t b) {
    a = leader_of(runners, a);
    b = leader_of(runners, b);
    runners[a > b ? a : b].leader = a > b ? b : a;
}

static bool firm(const rs_runner *runner) {
    return runner->movable && runner->samples >= RS_FIRM_SAMPLES;
}

static void find_touches(clustering *state, const bool *pinned) {
    uint32_t next = 0;
    uint32_t end = state->snapshot->access.window_count;
    for (uint32_t thread = 0; thread < state->count; thread++) {
        rs_runner *runner = &state->runners[thread];
        int32_t tid = state->snapshot->threads.list[thread].tid;
        while (next < end && state->touches[next].tid < tid)
            next++;
        *runner = (rs_runner){.first = next, .leader = thread};
        for (; next < end && state->touches[next].tid == tid; next++)
            runner->samples +=
                rs_touch_counts(state->demand, &state->touches[next]) ? state->touches[next].samples : 0;
        runner->end = next;
        runner->movable = runner->samples && !pinned[thread];
    }
}

static void claim_regions(clustering *state, uint32_t thread) {
    const rs_runner *runner = &state->runners[thread];
    uint32_t samples = 0;
    for (uint32_t i = runner->first; i < runner->end; i++) {
        const rs_touch *touch = &state->touches[i];
        samples = touch->samples + (i > runner->first && touch[-1].region == touch->region ? samples : 0);
        if (state->demand->totals[touch->region] && samples > state->owners[touch->region].samples)
            state->owners[touch->region] = (owner){thread, samples};
    }
}

static bool join_closest(clustering *state, uint32_t thread) {
    const rs_runner *runner = &state->runners[thread];
    uint32_t own = leader_of(state->runners, thread);
    uint32_t closest = own;
    uint64_t foreign = 0;
    for (uint32_t i = runner->first; i < runner->end; i++) {
        const owner *region = &state->owners[state->touches[i].region];
        uint32_t other = region->samples ? leader_of(state->runners, region->thread) : own;
        if (other == own)
            continue;
        foreign += state->touches[i].samples;
        state->scratch[other] += state->touches[i].samples;
        closest = state->scratch[other] > state->scratch[closest] ? other : closest;
    }
    for (uint32_t i = runner->first; foreign && i < runner->end; i++)
        state->scratch[leader_of(state->runners, state->owners[state->touches[i].region].thread)] = 0;
    if (foreign * FOREIGN_ONE_IN <= runner->samples)
        return false;
    join(state->runners, own, closest);
    return true;
}

static void join_sharers(clustering *state) {
    for (uint32_t thread = 0; thread < state->count; thread++) {
        if (firm(&state->runners[thread]))
            claim_regions(state, thread);
    }
    bool joined = true;
    for (int pass = 0; joined && pass < PASSES; pass++) {
        joined = false;
        for (uint32_t thread = 0; thread < state->count; thread++)
            joined |= firm(&state->runners[thread]) && join_closest(state, thread);
    }
}

static uint64_t pool_hash(const char *thread_name) {
    char pool[RS_NAME_SIZE];
    return rs_hash_text(rs_pool_name(thread_name, pool, sizeof pool));
}

static int by_pool(const void *a, const void *b) {
    uint64_t left = ((const pool_member *)a)->pool;
    uint64_t right = ((const pool_member *)b)->pool;
    return (left > right) - (left < right);
}

/* A pool is one cluster unless its well-sampled threads go their own ways, or there is only one to ask. */
static bool pool_holds_together(rs_runner *runners, const pool_member *members, uint32_t count) {
    uint32_t witnesses = 0;
    uint32_t leader = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!firm(&runners[members[i].thread]))
            continue;
        if (witnesses++ && leader_of(runners, members[i].thread) != leader)
            return false;
        leader = leader_of(runners, members[i].thread);
    }
    return count > 1 && witnesses != 1;
}

static void join_pools(clustering *state) {
    rs_runner *runners = state->runners;
    pool_member *members = state->members;
    uint32_t count = 0;
    for (uint32_t thread = 0; thread < state->count; thread++) {
        if (runners[thread].movable)
            members[count++] = (pool_member){pool_hash(state->snapshot->threads.list[thread].name), thread};
    }
    qsort(members, count, sizeof *members, by_pool);
    /* scratch takes the size of each joined pool, less that of its cluster: 0 where the two are the same. */
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && members[end].pool == members[first].pool)
            end++;
        if (!pool_holds_together(runners, members + first, end - first))
            continue;
        for (uint32_t i = first + 1; i < end; i++)
            join(runners, members[first].thread, members[i].thread);
        state->scratch[leader_of(runners, members[first].thread)] = end - first;
    }
    for (uint32_t thread = 0; thread < state->count; thread++) {
        runners[thread].leader = leader_of(runners, thread);
        state->scratch[runners[thread].leader]--;
    }
    for (uint32_t thread = 0; thread < state->count; thread++)
        runners[thread].whole_pool = runners[thread].leader == thread && !state->scratch[thread];
}

rs_runner *rs_cluster(const rs_snapshot *snapshot, const bool *pinned) {
    uint32_t count = snapshot->threads.count;
    clustering state = {.snapshot = snapshot,
                        .demand = &snapshot->placement.demand,
                        .touches = snapshot->access.window,
                        .runners = calloc(count, sizeof(rs_runner)),
                        .count = count,
                        .owners = calloc(RS_MAX_REGIONS, sizeof(owner)),
                        .scratch = calloc(count, sizeof(uint64_t)),
                        .members = calloc(count, sizeof(pool_member))};
    if (state.runners && state.owners && state.scratch && state.members) {
        find_touches(&state, pinned);
        join_sharers(&state);
        join_pools(&state);
    } else {
        free(state.runners);
        state.runners = NULL;
    }
    free(state.owners);
    free(state.scratch);
    free(state.members);
    return state.runners;
}
