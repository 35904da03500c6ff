/* The policies and the cost model, on tables small enough to work out on paper. */
#include "advice/cost.h"
#include "advice/policy.h"
#include "advice_world.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* Samples from nodes 0 and 1 for each region. */
static world *two_nodes(const uint32_t (*rows)[2], uint32_t count) {
    world *w = world_new("two-nodes", count);
    for (uint32_t region = 0; region < count; region++) {
        for (uint32_t node = 0; node < 2; node++)
            world_touch(w, node, world_cpu(w, node), region, rows[region][node]);
    }
    world_run(w, 1);
    return w;
}

/* One character for each region: a node's index, '*' for spread, '.' for stay. */
static const char *plan_of(world *w, rs_policy policy) {
    static char text[RS_MAX_REGIONS + 1];
    uint8_t plan[RS_MAX_REGIONS];
    rs_policy_plan(policy, &w->placement->demand, plan);
    memset(text, 0, sizeof text);
    for (uint32_t i = 0; i < w->snapshot.heap.count; i++)
        text[i] = (char)(plan[i] == RS_STAY ? '.' : plan[i] == RS_SPREAD ? '*' : '0' + plan[i]);
    return text;
}

static void the_simple_policies(void **state) {
    (void)state;
    const uint32_t rows[][2] = {{100, 0}, {10, 90}, {75, 25}, {74, 26}, {0, 29}, {0, 0}, {0, 30}, {0, 500}};
    world *w = two_nodes(rows, RS_COUNT(rows));
    w->snapshot.heap.regions[7].kind = RS_KIND_EDEN;
    world_run(w, 1);
    assert_string_equal(plan_of(w, RS_POLICY_LOCAL), "........");
    assert_string_equal(plan_of(w, RS_POLICY_INTERLEAVE), "*******.");
    assert_string_equal(plan_of(w, RS_POLICY_HOTTEST), "0100..1.");
    /* Two homes: (1 + 1/2) / 2 is 75%. */
    assert_string_equal(plan_of(w, RS_POLICY_DOMINATE), "010*..1.");
    world_free(w);
}

static void cores_are_summed_into_nodes_and_ties_stay_put(void **state) {
    (void)state;
    world *w = world_new("two-nodes", 2);
    world_touch(w, 0, 0, 0, 40);
    for (uint32_t cpu = 4; cpu < 7; cpu++)
        world_touch(w, 1, cpu, 0, 20);
    world_touch(w, 0, 0, 1, 50);
    world_touch(w, 1, 4, 1, 50);
    world_pages(w, 1, 1);
    world_run(w, 1);
    assert_string_equal(plan_of(w, RS_POLICY_HOTTEST), "11");
    world_free(w);
}

static void dominate_asks_five_eighths_of_four_homes(void **state) {
    (void)state;
    world *w = world_new("four-nodes", 2);
    for (uint32_t region = 0; region < 2; region++) {
        world_touch(w, 0, world_cpu(w, 3), region, 50 - region);
        world_touch(w, 1, world_cpu(w, 0), region, 30 + region);
    }
    world_run(w, 1);
    assert_string_equal(plan_of(w, RS_POLICY_DOMINATE), "3*");
    world_free(w);
}

/* The limit is 1.25 * 1000 / 2 = 625. Node 0 serves 800, then 700 without region 2, and 600 without 1. */
static void overload_spreads_the_most_remote_until_under_the_limit(void **state) {
    (void)state;
    const uint32_t rows[][2] = {{190, 10}, {160, 40}, {120, 80}, {200, 0}, {20, 180}};
    world *w = two_nodes(rows, RS_COUNT(rows));
    assert_string_equal(plan_of(w, RS_POLICY_HOTTEST), "00001");
    assert_string_equal(plan_of(w, RS_POLICY_OVERLOAD), "0**01");
    world_free(w);
}

/* 70% of node 0's 1,000 take its first three regions, and its cache holds two: the most remote goes.
 * Node 1's first region alone has 70%. */
static void crowd_spreads_what_does_not_fit_the_cache(void **state) {
    (void)state;
    const uint32_t rows[][2] = {{290, 10}, {200, 50}, {180, 20}, {90, 60},
                                {100, 0},  {40, 760}, {40, 60},  {40, 60}};
    world *w = two_nodes(rows, RS_COUNT(rows));
    assert_string_equal(plan_of(w, RS_POLICY_CROWD), "00000111");
    w->topology.nodes[0].cache_bytes = w->topology.nodes[1].cache_bytes = 2 * MIB;
    assert_string_equal(plan_of(w, RS_POLICY_OVERLOAD), "00000111");
    assert_string_equal(plan_of(w, RS_POLICY_CROWD), "0*000111");
    world_free(w);
}

static void a_thin_region_leans_to_those_that_point_into_it(void **state) {
    (void)state;
    const uint32_t rows[][2] = {{100, 0}, {0, 100}, {3, 0}, {0, 0}, {0, 0}, {28, 0}, {40, 0}};
    world *w = two_nodes(rows, RS_COUNT(rows));
    /* Into 2: mostly from 1. Into 3: from both alike. Into 4: mostly from the cold 3. Into 5 and 6: from 1.
     */
    uint8_t cells[] = {0, 5, 1, 95, 1, 120, 0, 50, 1, 50, 0, 10, 3, 90, 1, 99, 1, 99};
    uint32_t row_start[] = {0, 0, 0, 6, 10, 14, 16, 18};
    w->snapshot.scan.references = (rs_references){.row_start = row_start, .cells = cells};
    world_run(w, 1);
    assert_string_equal(plan_of(w, RS_POLICY_HOTTEST), "011...0");
    world_free(w);
}

/* At distance 20 a remote sample costs 2, and one node that serves all adds 0.25. */
static void cost_is_distance_load_and_moves(void **state) {
    (void)state;
    const uint32_t rows[][2] = {{100, 0}, {0, 100}};
    world *w = two_nodes(rows, RS_COUNT(rows));
    const rs_demand *demand = &w->placement->demand;
    assert_float_equal(rs_plan_score(demand, NULL, 200).cost, 1.5, 1e-6);
    world_pages(w, 0, 0);
    world_pages(w, 1, 0);
    rs_score stay = rs_plan_score(demand, NULL, 200);
    rs_score placed = rs_plan_score(demand, (const uint8_t[]){0, 1}, 200);
    rs_score spread = rs_plan_score(demand, (const uint8_t[]){RS_SPREAD, RS_SPREAD}, 200);
    assert_float_equal(stay.cost, 1.75, 1e-6);
    assert_float_equal(stay.remote_share, 0.5, 1e-6);
    assert_float_equal(placed.cost, 1.005, 1e-6);
    assert_float_equal(placed.remote_share, 0, 1e-6);
    assert_int_equal(placed.moves, 1);
    assert_float_equal(spread.cost, 1.505, 1e-6);
    assert_int_equal(spread.moves, 2);
    world_free(w);
}

static void fill_at_random(world *w, uint64_t *seed) {
    uint32_t domains = w->topology.domain_count;
    uint32_t favourites = 1 + world_random(seed, domains);
    for (uint32_t region = 0; region < w->snapshot.heap.count; region++) {
        world_pages(w, region, w->topology.homes[world_random(seed, w->topology.home_count)]);
        world_touch(w, 0, world_cpu(w, world_random(seed, favourites)), region, 30 + world_random(seed, 300));
        for (uint32_t more = world_random(seed, 4); more; more--)
            world_touch(w, more, world_cpu(w, world_random(seed, domains)), region, world_random(seed, 100));
    }
    world_run(w, 2);
}

static void check_plans(world *w) {
    const rs_topology *topology = &w->topology;
    const rs_demand *demand = &w->placement->demand;
    uint8_t plans[RS_POLICY_COUNT][RS_MAX_REGIONS];
    const rs_score *scores = w->placement->scores;
    for (rs_policy policy = 0; policy < RS_POLICY_COUNT; policy++) {
        rs_policy_plan(policy, demand, plans[policy]);
        assert_true(scores[policy].cost >= 1 - 1e-9);
        assert_true(scores[policy].remote_share >= scores[RS_POLICY_HOTTEST].remote_share - 1e-9);
        assert_true(scores[w->placement->policy].cost <= 1.02 * scores[policy].cost);
    }
    double load[RS_MAX_NODES] = {0};
    for (uint32_t region = 0; region < demand->heap->count; region++) {
        uint8_t home = plans[RS_POLICY_HOTTEST][region];
        assert_non_null(memchr(topology->homes, home, topology->home_count));
        for (rs_policy policy = RS_POLICY_DOMINATE; policy < RS_POLICY_COUNT; policy++)
            assert_true(plans[policy][region] == home || plans[policy][region] == RS_SPREAD);
        bool spread = plans[RS_POLICY_OVERLOAD][region] == RS_SPREAD;
        assert_true(!spread || plans[RS_POLICY_CROWD][region] == RS_SPREAD);
        for (uint32_t i = 0; i < topology->home_count; i++)
            load[i] +=
                demand->totals[region] * (spread ? 1.0 / topology->home_count : topology->homes[i] == home);
    }
    for (uint32_t i = 0; i < topology->home_count; i++)
        assert_true(load[i] <= 1.25 * (double)demand->total / topology->home_count + 1e-6);
}

static void plans_keep_their_promises_on_random_tables(void **state) {
    (void)state;
    static const char *const trees[] = {"one-node",    "two-nodes",  "four-nodes",
                                        "eight-nodes", "memoryless", "gap"};
    uint64_t seed = 5;
    for (size_t round = 0; round < 120; round++) {
        world *w = world_new(trees[round % RS_COUNT(trees)], 4 + world_random(&seed, 200));
        fill_at_random(w, &seed);
        check_plans(w);
        world_free(w);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_simple_policies),
        cmocka_unit_test(cores_are_summed_into_nodes_and_ties_stay_put),
        cmocka_unit_test(dominate_asks_five_eighths_of_four_homes),
        cmocka_unit_test(overload_spreads_the_most_remote_until_under_the_limit),
        cmocka_unit_test(crowd_spreads_what_does_not_fit_the_cache),
        cmocka_unit_test(a_thin_region_leans_to_those_that_point_into_it),
        cmocka_unit_test(cost_is_distance_load_and_moves),
        cmocka_unit_test(plans_keep_their_promises_on_random_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
