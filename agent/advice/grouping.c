#include "advice/grouping.h"

#include "advice/clusters.h"
#include "advice/demand.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_SAMPLES 200
#define LEAST_GAIN 0.1
/* A domain with more threads than CPUs may carry this many times its CPUs' share of the load. */
#define LOAD_LIMIT 1.25

typedef struct placing {
    const rs_snapshot *snapshot;
    const rs_demand *demand;
    const rs_topology *topology;
    rs_runner *runners;
    uint8_t *thread_domains; /* per thread; RS_NO_PLACE where it stays */
    uint32_t *by_domain;     /* per region, the samples from each domain */
    uint8_t main_domains[RS_MAX_REGIONS];
    uint8_t page_nodes[RS_MAX_REGIONS];
    double load[RS_MAX_NODES]; /* per domain, in samples of any kind */
    double threads[RS_MAX_NODES];
    double load_per_cpu; /* if it were even */
} placing;

void rs_grouping_free(rs_grouping *grouping) {
    free(grouping->groups);
    free(grouping->members);
    *grouping = (rs_grouping){0};
}

bool rs_grouping_pays(const rs_grouping *grouping) {
    return grouping->samples >= LEAST_SAMPLES && grouping->before - grouping->after >= LEAST_GAIN;
}

typedef struct crossings {
    uint64_t samples;
    uint64_t from_main; /* from another domain than the one that uses their region most */
    double from_pages;  /* served by another node than their own, with the pages where they are */
} crossings;

static void add_touch(placing *state, crossings *sum, const rs_touch *touch, uint8_t domain,
                      const float *per_page) {
    const rs_topology *topology = state->topology;
    state->by_domain[(size_t)touch->region * topology->domain_count + domain] += touch->samples;
    sum->samples += touch->samples;
    uint8_t home = topology->nodes[topology->domains[domain].node].home;
    float local = (float)rs_demand_pages(state->demand, touch->region)[home] * per_page[touch->region];
    sum->from_pages += (double)touch->samples * (double)(1 - local);
}

/* Counts with the threads in thread_domains, and sets main_domains to match. */
static crossings count_crossings(placing *state, const float *per_page) {
    const rs_snapshot *snapshot = state->snapshot;
    size_t domains = state->topology->domain_count;
    crossings sum = {0};
    memset(state->by_domain, 0, snapshot->heap.count * domains * sizeof *state->by_domain);
    for (uint32_t thread = 0; thread < snapshot->threads.count; thread++) {
        uint8_t given = state->thread_domains[thread];
        for (uint32_t i = state->runners[thread].first; i < state->runners[thread].end; i++) {
            const rs_touch *touch = &snapshot->access.window[i];
            if (rs_touch_counts(state->demand, touch))
                add_touch(state, &sum, touch,
                          given == RS_NO_PLACE ? state->topology->cpu_domain[touch->cpu] : given, per_page);
        }
    }
    sum.from_main = sum.samples;
    for (uint32_t region = 0; region < snapshot->heap.count; region++) {
        const uint32_t *row = state->by_domain + region * domains;
        size_t most = 0;
        for (size_t domain = 1; domain < domains; domain++)
            most = row[domain] > row[most] ? domain : most;
        state->main_domains[region] = (uint8_t)most;
        sum.from_main -= row[most];
    }
    return sum;
}

static int busiest_first(const void *left, const void *right) {
    const rs_group *a = left;
    const rs_group *b = right;
    if (a->samples != b->samples)
        return a->samples > b->samples ? -1 : 1;
    return a->first < b->first ? -1 : 1;
}

/* Lays the clusters out as groups. Each is first built at its leader's index. */
static void form_groups(const placing *state, rs_grouping *grouping) {
    uint32_t threads = state->snapshot->threads.count;
    rs_group *groups = grouping->groups;
    for (uint32_t thread = 0; thread < threads; thread++)
        groups[state->runners[thread].leader].count += state->runners[thread].movable;
    for (uint32_t thread = 0, next = 0; thread < threads; thread++) {
        uint32_t size = groups[thread].count;
        groups[thread] = (rs_group){.first = next,
                                    .leader_tid = state->snapshot->threads.list[thread].tid,
                                    .whole_pool = state->runners[thread].whole_pool,
                                    .domain = RS_NO_PLACE};
        next += size;
    }
    for (uint32_t thread = 0; thread < threads; thread++) {
        rs_group *group = &groups[state->runners[thread].leader];
        if (state->runners[thread].movable) {
            grouping->members[group->first + group->count++] = thread;
            group->samples += state->runners[thread].samples;
        }
    }
    for (uint32_t thread = 0; thread < threads; thread++) {
        if (groups[thread].samples >= RS_FIRM_SAMPLES)
            groups[grouping->count++] = groups[thread];
    }
    qsort(groups, grouping->count, sizeof *groups, busiest_first);
}

/* Pinned threads take up room in the domains where they ran. */
static void charge_pinned(placing *state, const bool *pinned) {
    const rs_snapshot *snapshot = state->snapshot;
    uint32_t cpus = 0;
    for (uint32_t domain = 0; domain < state->topology->domain_count; domain++)
        cpus += state->topology->domains[domain].cpu_count;
    for (uint32_t thread = 0; thread < snapshot->threads.count; thread++) {
        const rs_runner *runner = &state->runners[thread];
        double load = (double)rs_thread_samples(&snapshot->access, thread);
        state->load_per_cpu += load / cpus;
        for (uint32_t i = runner->first; pinned[thread] && i < runner->end; i++) {
            const rs_touch *touch = &snapshot->access.window[i];
            if (!rs_touch_counts(state->demand, touch))
                continue;
            double part = touch->samples / (double)runner->samples;
            state->load[state->topology->cpu_domain[touch->cpu]] += part * load;
            state->threads[state->topology->cpu_domain[touch->cpu]] += part;
        }
    }
}

typedef struct wish {
    double pull[RS_MAX_NODES]; /* per domain: samples in regions that it uses most, or whose pages it has */
    double load;
    bool writes;
} wish;

static wish wish_of(const placing *state, const rs_grouping *grouping, const rs_group *group) {
    const rs_topology *topology = state->topology;
    wish result = {0};
    double by_node[RS_MAX_NODES] = {0};
    for (uint32_t member = group->first; member < group->first + group->count; member++) {
        uint32_t thread = grouping->members[member];
        result.load += (double)rs_thread_samples(&state->snapshot->access, thread);
        for (uint32_t i = state->runners[thread].first; i < state->runners[thread].end; i++) {
            const rs_touch *touch = &state->snapshot->access.window[i];
            if (!state->demand->totals[touch->region])
                continue;
            result.writes |= touch->writes > 0;
            result.pull[state->main_domains[touch->region]] += touch->samples;
            if (state->page_nodes[touch->region] != RS_NO_PLACE)
                by_node[state->page_nodes[touch->region]] += touch->samples;
        }
    }
    /* Pages count for more, since a thread moves for nothing and memory does not. */
    for (uint32_t domain = 0; !topology->domains_are_caches && domain < topology->domain_count; domain++)
        result.pull[domain] += 3 * by_node[topology->nodes[topology->domains[domain].node].home];
    return result;
}

static void place(placing *state, const rs_grouping *grouping, rs_group *group, uint8_t previous, bool last) {
    wish want = wish_of(state, grouping, group);
    /* Caches of one node only matter to threads that pass written lines between them. */
    if (state->topology->domains_are_caches && (group->count == 1 || !want.writes))
        return;
    uint8_t best = RS_NO_PLACE;
    if (previous != RS_NO_PLACE)
        want.pull[previous] = 2 * want.pull[previous] + (double)group->samples;
    for (uint8_t domain = 0; domain < state->topology->domain_count; domain++) {
        double cpus = state->topology->domains[domain].cpu_count;
        bool fits = state->threads[domain] + group->count <= cpus + 0.5 ||
                    state->load[domain] + want.load <= LOAD_LIMIT * state->load_per_cpu * cpus;
        if (fits && (best == RS_NO_PLACE || want.pull[domain] > want.pull[best]))
            best = domain;
    }
    if (best == RS_NO_PLACE || (best != previous && !last))
        return;
    group->domain = best;
    state->load[best] += want.load;
    state->threads[best] += group->count;
    for (uint32_t member = group->first; member < group->first + group->count; member++)
        state->thread_domains[grouping->members[member]] = best;
}

static int by_leader(const void *a, const void *b) {
    return ((const rs_group *)a)->leader_tid - ((const rs_group *)b)->leader_tid;
}

/* Groups that keep their domain choose first, or near equals would swap places from pass to pass. */
static void place_all(placing *state, rs_grouping *grouping, rs_grouping *old) {
    if (old->count)
        qsort(old->groups, old->count, sizeof *old->groups, by_leader);
    for (int round = 0; round < 2; round++) {
        for (rs_group *group = grouping->groups; group < grouping->groups + grouping->count; group++) {
            const rs_group *was =
                old->count ? bsearch(group, old->groups, old->count, sizeof *was, by_leader) : NULL;
            uint8_t previous = was ? was->domain : RS_NO_PLACE;
            if (group->domain == RS_NO_PLACE && (round || previous != RS_NO_PLACE))
                place(state, grouping, group, previous, round);
        }
    }
}

static void decide(placing *state, rs_grouping *grouping, rs_grouping *old, const bool *pinned) {
    float per_page[RS_MAX_REGIONS];
    for (uint32_t region = 0; region < state->snapshot->heap.count; region++) {
        uint32_t asked = rs_demand_pages_asked(state->demand, region);
        per_page[region] = asked ? 1 / (float)asked : 0;
        state->page_nodes[region] = rs_demand_present(state->demand, region);
    }
    memset(state->thread_domains, RS_NO_PLACE, state->snapshot->threads.count);
    crossings before = count_crossings(state, per_page);
    form_groups(state, grouping);
    charge_pinned(state, pinned);
    place_all(state, grouping, old);
    crossings after = count_crossings(state, per_page);
    if (!before.samples)
        return;
    /* Moving only the threads is the cheaper cure, so it stands unless moving memory after them adds much. */
    double samples = (double)before.samples;
    double alone = before.from_pages - after.from_pages;
    double followed = (double)before.from_main - (double)after.from_main;
    grouping->samples = before.samples;
    grouping->memory_follows = alone < LEAST_GAIN * samples || followed > alone + LEAST_GAIN * samples;
    grouping->before = (grouping->memory_follows ? (double)before.from_main : before.from_pages) / samples;
    grouping->after = (grouping->memory_follows ? (double)after.from_main : after.from_pages) / samples;
}

void rs_group_threads(rs_snapshot *snapshot, const bool *pinned) {
    rs_placement *placement = &snapshot->placement;
    uint32_t threads = snapshot->threads.count;
    rs_grouping old = placement->grouping;
    rs_grouping grouping = {0};
    placing state = {.snapshot = snapshot, .demand = &placement->demand, .topology = placement->topology};
    if (threads && placement->topology->domain_count > 1 && placement->demand.total >= RS_FIRM_SAMPLES) {
        state.runners = rs_cluster(snapshot, pinned);
        state.thread_domains = malloc(threads);
        state.by_domain =
            calloc((size_t)snapshot->heap.count * state.topology->domain_count, sizeof(uint32_t));
        grouping.groups = calloc(threads, sizeof(rs_group));
        grouping.members = calloc(threads, sizeof(uint32_t));
    }
    if (state.runners && state.thread_domains && state.by_domain && grouping.groups && grouping.members)
        decide(&state, &grouping, &old, pinned);
    free(state.runners);
    free(state.thread_domains);
    free(state.by_domain);
    rs_grouping_free(&old);
    placement->grouping = grouping;
}
