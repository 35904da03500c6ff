/* A heap of 1 GiB whose markings, holders and collections a test makes by hand. */
#pragma once

#include "advice/wording.h"
#include "advice_world.h"
#include "liveness/history_follow.h"
#include "unit.h"

#include <math.h>

#define NONE RS_UNKNOWN

static world *w;
static rs_snapshot *snapshot;
static rs_holder holders[8];

static inline int begin(void **state) {
    (void)state;
    w = world_new("one-node", 64);
    snapshot = &w->snapshot;
    snapshot->jvm.max_heap_bytes = snapshot->jvm.tenured_bytes = 1024 * MIB;
    snapshot->scan.holders.list = holders;
    snapshot->collections = (rs_collections){.known = true, .recent_ns = 60 * RS_SECOND};
    return 0;
}

static inline int end(void **state) {
    (void)state;
    world_free(w);
    return 0;
}

static inline void hold(uint32_t index, const char *name, uint64_t mib, int within) {
    holders[index] = (rs_holder){.kind = within == NONE ? RS_HOLDER_STATIC : RS_HOLDER_FIELD,
                                 .bytes = mib * MIB,
                                 .within = within,
                                 .instances = 1,
                                 .classes = {{.name = "[B", .bytes = mib * MIB}},
                                 .class_count = 1,
                                 .regions = {1U << index}};
    (void)snprintf(holders[index].name, RS_NAME_SIZE, "%s", name);
    snapshot->scan.holders.count = index + 1;
}

/* A marking that ends so many seconds after the last. */
static inline void mark(uint64_t seconds, uint64_t live_mib) {
    snapshot->now_ns += (seconds - 1) * RS_SECOND;
    snapshot->scan.number++;
    snapshot->scan.time_ns = snapshot->now_ns;
    snapshot->scan.timestamp_ms = snapshot->now_ms = (int64_t)(snapshot->now_ns / 1000000);
    snapshot->scan.live_bytes = live_mib * MIB;
    snapshot->scan.holders.number += snapshot->scan.holders.count > 0;
    snapshot->scan.holders.live_bytes = snapshot->scan.live_bytes;
    rs_history_follow(snapshot);
    world_run(w, 1);
}

static inline void collect(rs_collection_kind kind, const char *cause, uint64_t count, uint64_t seconds) {
    rs_pause_group *group = &snapshot->collections.groups[snapshot->collections.group_count++];
    *group = (rs_pause_group){
        .kind = kind, .count = count, .recent_count = count, .recent_pause_ns = seconds * RS_SECOND};
    (void)snprintf(group->cause, sizeof group->cause, "%s", cause);
}

#define SITE(type, mib_per_s, frames)                     \
    ((rs_allocation_site){.class_name = (type),           \
                          .bytes_per_s = (mib_per_s)*MIB, \
                          .humongous = true,              \
                          .stack = (frames),              \
                          .depth = RS_COUNT(frames)})

static inline const rs_finding *found(const char *kind) {
    const rs_finding *finding = world_finding(w, kind);
    assert_non_null(finding);
    return finding;
}

#define ASSERT_HAS(text, part)                             \
    do {                                                   \
        if (!strstr(text, part))                           \
            fail_msg("no \"%s\" in \"%s\"", part, (text)); \
    } while (0)

static inline void leak_orders(uint64_t seconds_apart, uint64_t steps) {
    for (uint64_t step = 0; step <= steps; step++) {
        hold(0, "App.INSTANCE", 100 + 60 * step, NONE);
        hold(1, "Shop.orders", 4 + 60 * step, 0);
        hold(2, "Order.items", 3 + 59 * step, 1);
        holders[2].instances = 10 + 1000 * step;
        mark(seconds_apart, 124 + 60 * step);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)
