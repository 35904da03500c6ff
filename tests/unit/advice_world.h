/* A snapshot made by hand on one of tests/topologies, and the steps that the placement stage takes on it. */
#pragma once

#include "advice/demand.h"
#include "advice/grouping.h"
#include "advice/planner.h"
#include "advice/verdict.h"
#include "liveness/history.h"
#include "os/clock.h"
#include "os/topology.h"

#include <stdlib.h>
#include <string.h>

#define MIB (UINT64_C(1) << 20)
#define WORLD_THREADS 1000
#define WORLD_TOUCHES 500000
#define FIRST_TID 100

typedef struct world {
    rs_snapshot snapshot;
    rs_placement *placement;
    rs_topology topology;
    rs_planner *planner;
    rs_ranking ranking;
    rs_thread threads[WORLD_THREADS];
    uint64_t thread_samples[WORLD_THREADS];
    bool pinned[WORLD_THREADS];
    rs_touch touches[WORLD_TOUCHES];
} world;

static inline void world_clear(world *w) {
    w->snapshot.access = (rs_access){.window = w->touches,
                                     .fresh = w->touches,
                                     .requested_hz = 250,
                                     .thread_samples = w->thread_samples,
                                     .thread_count = WORLD_THREADS};
    memset(w->thread_samples, 0, sizeof w->thread_samples);
}

/* G1 with full old regions of 1 MiB, in a heap that is too large for one node. Pages are not known. */
static inline world *world_new(const char *tree, uint32_t regions) {
    world *w = calloc(1, sizeof *w);
    char path[1024];
    char error[256] = "out of memory";
    (void)snprintf(path, sizeof path, "%s/tests/topologies/%s", RS_SOURCE_DIR, tree);
    if (!w || !rs_topology_read(&w->topology, path, true, &(rs_allowed){0}, error, sizeof error)) {
        (void)fprintf(stderr, "%s\n", error);
        abort();
    }
    w->topology.foreign = false;
    rs_snapshot *snapshot = &w->snapshot;
    snapshot->jvm = (rs_jvm){.pid = 4711,
                             .release = 17,
                             .sized_regions = true,
                             .numa_allocates = true,
                             .max_heap_bytes = 65536 * MIB};
    snapshot->heap.count = regions;
    snapshot->heap.joined = 1;
    snapshot->heap.region_bytes = MIB;
    for (uint32_t i = 0; i < regions; i++)
        snapshot->heap.regions[i] = (rs_region){.used = MIB, .kind = RS_KIND_OLD};
    snapshot->threads.list = w->threads;
    world_clear(w);
    rs_history_clear(&snapshot->history);
    w->placement = &snapshot->placement;
    *w->placement = (rs_placement){.window_ns = RS_SECOND, .automatic = true};
    w->planner = rs_planner_create(snapshot, &w->topology);
    if (!w->planner)
        abort();
    return w;
}

static inline void world_free(world *w) {
    rs_grouping_free(&w->placement->grouping);
    rs_planner_destroy(w->planner, w->placement);
    free(w);
}

/* The first CPU of a domain. */
static inline uint32_t world_cpu(const world *w, uint32_t domain) {
    return rs_ids_next(&w->topology.domains[domain].cpus, 0);
}

/* Adds samples of thread "worker-N" to the window, which is also what each step finds fresh. */
static inline void world_touch(world *w, uint32_t thread, uint32_t cpu, uint32_t region, uint32_t samples) {
    rs_access *access = &w->snapshot.access;
    for (uint32_t *count = &w->snapshot.threads.count; *count <= thread; ++*count) {
        w->threads[*count].tid = (int32_t)(FIRST_TID + *count);
        (void)snprintf(w->threads[*count].name, RS_NAME_SIZE, "worker-%u", *count);
    }
    if (access->window_count == WORLD_TOUCHES)
        abort();
    w->touches[access->window_count++] =
        (rs_touch){(int32_t)(FIRST_TID + thread), (uint16_t)region, (uint16_t)cpu, samples, samples / 2};
    w->thread_samples[thread] += samples;
    access->fresh_count = access->window_count;
    access->heap_samples = access->samples += samples;
}

/* Puts all of a region's pages on one node. */
static inline void world_pages(world *w, uint32_t region, uint32_t node) {
    uint8_t *pages = w->planner->pages + (size_t)region * w->topology.node_count;
    memset(pages, 0, w->topology.node_count);
    pages[node] = 8;
    w->placement->pages_known = true;
}

static inline int world_order(const void *left, const void *right) {
    const rs_touch *a = left;
    const rs_touch *b = right;
    return a->tid != b->tid ? a->tid - b->tid : a->region - b->region;
}

static inline void world_sort(world *w) {
    qsort(w->touches, w->snapshot.access.window_count, sizeof(rs_touch), world_order);
}

/* One digest, a second after the last, of a window that is sorted. */
static inline void world_decide(world *w) {
    w->snapshot.now_ns += RS_SECOND;
    w->snapshot.now_ms = (int64_t)(w->snapshot.now_ns / 1000000);
    rs_planner_step(w->planner, &w->snapshot);
    rs_group_threads(&w->snapshot, w->pinned);
    rs_advise(&w->ranking, &w->snapshot);
}

static inline void world_run(world *w, int seconds) {
    world_sort(w);
    while (seconds--)
        world_decide(w);
}

static inline const rs_finding *world_finding(const world *w, const char *kind) {
    const rs_findings *findings = &w->snapshot.advice.findings;
    for (uint32_t i = 0; i < findings->count; i++) {
        if (strcmp(findings->list[i].kind, kind) == 0)
            return &findings->list[i];
    }
    return NULL;
}

/* A seeded number below limit. */
static inline uint32_t world_random(uint64_t *seed, uint32_t limit) {
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*seed >> 33) % limit);
}
