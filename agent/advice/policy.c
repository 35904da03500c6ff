#include "advice/policy.h"

#include "advice/demand.h"

#include <stdlib.h>
#include <string.h>

/* A home may serve this many times its even share of the accesses. */
#define LOAD_LIMIT 1.25
/* A home is crowded if this part of its accesses does not fit its cache. */
#define CROWD_SHARE 0.7
#define DEFAULT_CACHE_BYTES (UINT64_C(32) << 20)

typedef struct resident {
    uint32_t region;
    uint32_t samples;
    uint32_t remote; /* those of them from other homes */
} resident;

static int descending(uint32_t a, uint32_t b, const resident *left, const resident *right) {
    if (a != b)
        return a > b ? -1 : 1;
    return left->region < right->region ? -1 : 1;
}

static int most_remote_first(const void *a, const void *b) {
    return descending(((const resident *)a)->remote, ((const resident *)b)->remote, a, b);
}

static int most_samples_first(const void *a, const void *b) {
    return descending(((const resident *)a)->samples, ((const resident *)b)->samples, a, b);
}

static bool firm(const rs_demand *demand, uint32_t region) {
    return demand->totals[region] >= RS_FIRM_SAMPLES;
}

/* Lists the well-sampled regions that a plan gives to their hottest home, and adds up their samples. */
static uint32_t residents_of(const rs_demand *demand, const uint8_t *plan, uint8_t home, resident *list,
                             double *samples) {
    uint32_t count = 0;
    *samples = 0;
    for (uint32_t region = 0; region < demand->heap->count; region++) {
        if (plan[region] != home || !firm(demand, region))
            continue;
        uint32_t local = 0;
        rs_demand_hottest(demand, region, &local);
        list[count++] = (resident){region, demand->totals[region], demand->totals[region] - local};
        *samples += demand->totals[region];
    }
    return count;
}

static void plan_local(const rs_demand *demand, uint8_t *plan) {
    memset(plan, RS_STAY, demand->heap->count);
}

static void plan_interleave(const rs_demand *demand, uint8_t *plan) {
    for (uint32_t region = 0; region < demand->heap->count; region++)
        plan[region] = rs_region_placeable(&demand->heap->regions[region]) ? RS_SPREAD : RS_STAY;
}

static void plan_hottest(const rs_demand *demand, uint8_t *plan) {
    for (uint32_t region = 0; region < demand->heap->count; region++) {
        uint32_t local = 0;
        plan[region] =
            firm(demand, region) ? rs_demand_hottest(demand, region, &local) : demand->lean[region];
    }
}

static void plan_dominate(const rs_demand *demand, uint8_t *plan) {
    for (uint32_t region = 0; region < demand->heap->count; region++) {
        plan[region] = demand->lean[region];
        if (!firm(demand, region))
            continue;
        uint32_t local = 0;
        uint8_t home = rs_demand_hottest(demand, region, &local);
        plan[region] = rs_dominates(demand->topology, local, demand->totals[region]) ? home : RS_SPREAD;
    }
}

static void plan_overload(const rs_demand *demand, uint8_t *plan) {
    plan_hottest(demand, plan);
    const rs_topology *topology = demand->topology;
    double total = 0;
    for (uint32_t region = 0; region < demand->heap->count; region++)
        total += firm(demand, region) ? demand->totals[region] : 0;
    double limit = LOAD_LIMIT * total / topology->home_count;

    /* What one home spreads lands on all, and can lift one that was already dealt with over the limit. */
    resident list[RS_MAX_REGIONS];
    double spread_each = 0;
    for (bool again = true; again;) {
        again = false;
        for (uint32_t i = 0; i < topology->home_count; i++) {
            double own = 0;
            uint32_t count = residents_of(demand, plan, topology->homes[i], list, &own);
            if (own + spread_each <= limit)
                continue;
            qsort(list, count, sizeof *list, most_remote_first);
            for (uint32_t next = 0; next < count && own + spread_each > limit; next++) {
                plan[list[next].region] = RS_SPREAD;
                own -= list[next].samples;
                spread_each += (double)list[next].samples / topology->home_count;
                again = true;
            }
        }
    }
}

static void plan_crowd(const rs_demand *demand, uint8_t *plan) {
    plan_overload(demand, plan);
    const rs_topology *topology = demand->topology;
    resident list[RS_MAX_REGIONS];
    for (uint32_t i = 0; i < topology->home_count; i++) {
        double own = 0;
        uint32_t count = residents_of(demand, plan, topology->homes[i], list, &own);
        uint64_t cache_bytes = topology->nodes[topology->homes[i]].cache_bytes;
        uint64_t room =
            count ? (cache_bytes ? cache_bytes : DEFAULT_CACHE_BYTES) / demand->heap->region_bytes : 0;
        if (count <= room)
            continue;
        qsort(list, count, sizeof *list, most_samples_first);
        uint32_t needed = 0;
        for (double covered = 0; covered < CROWD_SHARE * own; needed++)
            covered += list[needed].samples;
        qsort(list, needed, sizeof *list, most_remote_first);
        for (uint32_t next = 0; next + room < needed && list[next].remote; next++)
            plan[list[next].region] = RS_SPREAD;
    }
}

static const struct {
    const char *name;
    void (*plan)(const rs_demand *demand, uint8_t *plan);
} policies[RS_POLICY_COUNT] = {
    [RS_POLICY_LOCAL] = {"local", plan_local},
    [RS_POLICY_INTERLEAVE] = {"interleave", plan_interleave},
    [RS_POLICY_HOTTEST] = {"hottest", plan_hottest},
    [RS_POLICY_DOMINATE] = {"dominate", plan_dominate},
    [RS_POLICY_OVERLOAD] = {"overload", plan_overload},
    [RS_POLICY_CROWD] = {"crowd", plan_crowd},
};

rs_policy rs_policy_named(const char *name) {
    rs_policy policy = 0;
    while (policy < RS_POLICY_COUNT && strcmp(policies[policy].name, name) != 0)
        policy++;
    return policy;
}

bool rs_policy_exists(const char *name) {
    return rs_policy_named(name) != RS_POLICY_COUNT;
}

const char *rs_policy_name(rs_policy policy) {
    return policies[policy].name;
}

void rs_policy_plan(rs_policy policy, const rs_demand *demand, uint8_t *plan) {
    policies[policy].plan(demand, plan);
}
