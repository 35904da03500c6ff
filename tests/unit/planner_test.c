/* How policy=auto chooses, and what the findings about memory say. */
#include "advice/policy.h"
#include "advice_world.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define REGIONS 8

/* Pinned threads on each domain; region R is used from domain R + shift. All pages are on node 0. */
static void shard(world *w, uint32_t shift) {
    world_clear(w);
    for (uint32_t region = 0; region < REGIONS; region++) {
        uint32_t domain = (region + shift) % w->topology.domain_count;
        w->pinned[domain] = true;
        world_touch(w, domain, world_cpu(w, domain), region, 500);
    }
}

static world *sharded(const char *tree) {
    world *w = world_new(tree, REGIONS);
    for (uint32_t region = 0; region < REGIONS; region++)
        world_pages(w, region, 0);
    shard(w, 0);
    return w;
}

static const rs_finding *only_finding(const world *w, const char *kind) {
    assert_int_equal(w->snapshot.advice.findings.count, 1);
    assert_string_equal(w->snapshot.advice.findings.list[0].kind, kind);
    return &w->snapshot.advice.findings.list[0];
}

static void a_plan_is_advised_once_the_next_samples_bear_it_out(void **state) {
    (void)state;
    world *w = sharded("two-nodes");
    world_run(w, 1);
    only_finding(w, "not-enough-data");
    world_run(w, 1);
    const rs_finding *finding = only_finding(w, "place-regions");
    assert_int_equal(w->placement->policy, RS_POLICY_HOTTEST);
    assert_string_equal(finding->summary,
                        "Moving 4 regions to the nodes that use them would take remote accesses outside the "
                        "young generation from 50% to 0%.");
    assert_string_equal(finding->action, "regionscope attach 4711 apply=memory");
    assert_memory_equal(finding->regions, ((uint16_t[]){1, 3, 5, 7}), 4 * sizeof(uint16_t));

    for (uint32_t region = 0; region < REGIONS; region++)
        world_pages(w, region, region % 2);
    world_run(w, 4);
    only_finding(w, "nothing-to-gain");
    assert_int_equal(w->placement->policy, RS_POLICY_LOCAL);
    world_free(w);
}

static void a_pattern_that_does_not_last_is_not_followed(void **state) {
    (void)state;
    world *w = sharded("two-nodes");
    for (uint32_t region = 0; region < REGIONS; region++)
        world_pages(w, region, region / 4);
    for (uint32_t second = 0; second < 10; second++) {
        shard(w, second);
        world_run(w, 1);
        assert_int_equal(w->placement->policy, RS_POLICY_LOCAL);
    }
    assert_float_equal(w->placement->scores[RS_POLICY_HOTTEST].remote_share, 1, 1e-6);
    only_finding(w, "nothing-to-gain");
    world_free(w);
}

static void an_evacuated_region_loses_its_plan(void **state) {
    (void)state;
    world *w = sharded("two-nodes");
    world_run(w, 1);
    w->snapshot.heap.regions[1].epoch++;
    world_run(w, 1);
    assert_int_equal(w->placement->scores[RS_POLICY_HOTTEST].moves, 3);
    world_free(w);
}

static void local_wins_ties_and_the_incumbent_near_ties(void **state) {
    (void)state;
    rs_score scores[RS_POLICY_COUNT] = {{.cost = 1.01}, {.cost = 2}, {.cost = 1.005},
                                        {.cost = 1},    {.cost = 1}, {.cost = 1.1}};
    assert_int_equal(rs_policy_choose(scores, RS_POLICY_DOMINATE), RS_POLICY_LOCAL);
    scores[RS_POLICY_LOCAL].cost = 1.5;
    assert_int_equal(rs_policy_choose(scores, RS_POLICY_LOCAL), RS_POLICY_HOTTEST);
    assert_int_equal(rs_policy_choose(scores, RS_POLICY_OVERLOAD), RS_POLICY_OVERLOAD);
    assert_int_equal(rs_policy_choose(scores, RS_POLICY_CROWD), RS_POLICY_HOTTEST);
    assert_true(rs_policy_exists("crowd") && !rs_policy_exists("auto"));
}

static void shared_data_on_one_node_is_interleaved_over_usable_nodes(void **state) {
    (void)state;
    world *w = sharded("memoryless");
    world_clear(w);
    for (uint32_t region = 0; region < REGIONS; region++) {
        world_touch(w, 0, 0, region, 200);
        world_touch(w, 1, 1, region, 200);
    }
    world_run(w, 2);
    assert_string_equal(only_finding(w, "interleave")->action, "numactl --interleave=0,2 java ...");
    world_free(w);
}

static void a_jvm_that_fits_a_node_with_memory_is_bound_to_it(void **state) {
    (void)state;
    world *w = sharded("memoryless");
    w->snapshot.jvm.max_heap_bytes = 4096 * MIB;
    w->placement->busy_cpus = 1.4;
    world_run(w, 2);
    assert_string_equal(world_finding(w, "bind-to-node")->action,
                        "numactl --cpunodebind=2 --membind=2 java ...");
    w->placement->busy_cpus = 1.6;
    world_run(w, 4);
    assert_null(world_finding(w, "bind-to-node"));
    world_free(w);
}

static void use_numa_is_advised_where_it_works_and_then_left_alone(void **state) {
    (void)state;
    world *w = sharded("two-nodes");
    w->snapshot.access.young_samples = 2000;
    w->snapshot.jvm.numa_allocates = false;
    world_run(w, 2);
    assert_null(world_finding(w, "use-numa"));
    w->snapshot.jvm.numa_allocates = true;
    world_run(w, 1);
    assert_string_equal(world_finding(w, "use-numa")->action, "-XX:+UseNUMA");
    w->snapshot.jvm.use_numa_requested = true;
    world_run(w, 1);
    assert_non_null(strstr(world_finding(w, "use-numa")->summary, "turned it off"));
    w->snapshot.jvm.use_numa = true;
    world_run(w, 4);
    assert_non_null(strstr(only_finding(w, "nothing-to-gain")->evidence, "\"use_numa\":true"));
    world_free(w);
}

static void a_collector_that_wants_use_numa_gets_the_reason_and_not_the_flag(void **state) {
    (void)state;
    world *w = sharded("two-nodes");
    w->snapshot.access.young_samples = 2000;
    w->snapshot.jvm.use_numa_by_default = true;
    world_run(w, 1);
    const rs_finding *finding = world_finding(w, "use-numa");
    assert_non_null(strstr(finding->summary, "the collector asks for it, but the JVM has turned it off"));
    assert_non_null(strstr(finding->action, "could not load libnuma.so.1"));
    assert_null(strstr(finding->action, "UseNUMA"));
    w->placement->has_libnuma = true;
    world_run(w, 1);
    assert_non_null(strstr(world_finding(w, "use-numa")->action, "--cpunodebind=0-1 --membind=0-1"));
    w->topology.foreign = true;
    world_run(w, 4);
    assert_null(world_finding(w, "use-numa"));
    world_free(w);
}

static void thin_samples_are_not_enough_data_but_one_node_needs_none(void **state) {
    (void)state;
    world *w = world_new("two-nodes", 1000);
    for (uint32_t region = 0; region < 1000; region++)
        world_touch(w, region % 2, region % 2 * 4, region, 5);
    world_run(w, 5);
    only_finding(w, "not-enough-data");
    world_free(w);
    w = world_new("one-node", 1);
    world_run(w, 1);
    only_finding(w, "nothing-to-gain");
    world_free(w);
}

/* The cause comes for a second in every six. */
static void a_finding_that_keeps_returning_stays_until_its_cause_has_gone(void **state) {
    (void)state;
    world *w = world_new("two-nodes", 1);
    w->placement->window_ns = 60 * RS_SECOND;
    w->snapshot.access.heap_samples = w->snapshot.access.samples = 1000;
    int changes = 0;
    bool listed = false;
    for (int second = 0; second < 300; second++) {
        w->snapshot.access.young_samples = second % 6 ? 190 : 210;
        world_run(w, 1);
        changes += listed != (world_finding(w, "use-numa") != NULL);
        listed = world_finding(w, "use-numa") != NULL;
    }
    assert_int_equal(changes, 3);
    world_run(w, 60);
    assert_null(world_finding(w, "use-numa"));
    world_free(w);
}

static void findings_are_ranked_and_near_equals_keep_their_order(void **state) {
    (void)state;
    world *w = sharded("two-nodes");
    const rs_finding *first = &w->snapshot.advice.findings.list[0];
    w->snapshot.access.young_samples = 3300;
    world_run(w, 2);
    assert_string_equal(first->kind, "place-regions");
    w->snapshot.access.young_samples = 3600;
    world_run(w, 1);
    assert_string_equal(first->kind, "place-regions");
    w->snapshot.access.samples = 6000;
    w->snapshot.access.young_samples = w->snapshot.access.heap_samples = 6000;
    world_run(w, 1);
    assert_string_equal(first->kind, "use-numa");
    world_free(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_is_advised_once_the_next_samples_bear_it_out),
        cmocka_unit_test(a_pattern_that_does_not_last_is_not_followed),
        cmocka_unit_test(an_evacuated_region_loses_its_plan),
        cmocka_unit_test(local_wins_ties_and_the_incumbent_near_ties),
        cmocka_unit_test(shared_data_on_one_node_is_interleaved_over_usable_nodes),
        cmocka_unit_test(a_jvm_that_fits_a_node_with_memory_is_bound_to_it),
        cmocka_unit_test(use_numa_is_advised_where_it_works_and_then_left_alone),
        cmocka_unit_test(a_collector_that_wants_use_numa_gets_the_reason_and_not_the_flag),
        cmocka_unit_test(thin_samples_are_not_enough_data_but_one_node_needs_none),
        cmocka_unit_test(a_finding_that_keeps_returning_stays_until_its_cause_has_gone),
        cmocka_unit_test(findings_are_ranked_and_near_equals_keep_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
