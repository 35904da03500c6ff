/* Which threads are grouped, and where they are sent. */
#include "advice_world.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* The thread uses four regions from first, and runs on every domain alike. */
static void wander(world *w, uint32_t thread, uint32_t first, uint32_t samples) {
    for (uint32_t region = first; region < first + 4; region++) {
        for (uint32_t domain = 0; domain < w->topology.domain_count; domain++)
            world_touch(w, thread, world_cpu(w, domain), region, samples);
    }
}

static const rs_group *group_of(const world *w, uint32_t thread) {
    const rs_grouping *grouping = &w->placement->grouping;
    for (const rs_group *group = grouping->groups; group < grouping->groups + grouping->count; group++) {
        for (uint32_t i = 0; i < group->count; i++) {
            if (grouping->members[group->first + i] == thread)
                return group;
        }
    }
    return NULL;
}

static void pools_that_share_get_a_node_or_a_cache_each(void **state) {
    (void)state;
    for (int caches = 0; caches < 2; caches++) {
        world *w = world_new(caches ? "two-caches" : "two-nodes", 8);
        for (uint32_t thread = 0; thread < 8; thread++)
            wander(w, thread, thread % 2 * 4, thread < 6 ? 50 : 1);
        for (uint32_t thread = 0; thread < 8; thread++)
            (void)snprintf(w->threads[thread].name, RS_NAME_SIZE, "pool-%u-thread-%u", thread % 2, thread);
        world_run(w, 2);
        const rs_finding *finding = world_finding(w, "place-threads");
        assert_non_null(strstr(finding->summary, "from 50% to 0%"));
        assert_non_null(
            strstr(finding->summary, caches ? "pool-0-thread-* on cache 0, pool-1-thread-* on cache 1."
                                            : "pool-0-thread-* on node 0, pool-1-thread-* on node 1."));
        assert_non_null(strstr(finding->action, "taskset -pc 0-3 106; taskset -pc 4-7 101"));
        assert_int_equal(w->snapshot.advice.findings.count, 1);
        world_free(w);
    }
}

static void a_sharded_pool_is_split_but_not_for_caches(void **state) {
    (void)state;
    for (int caches = 0; caches < 2; caches++) {
        world *w = world_new(caches ? "two-caches" : "two-nodes", 64);
        for (uint32_t thread = 0; thread < 16; thread++)
            wander(w, thread, thread * 4, 50);
        world_run(w, 1);
        uint32_t on_first = 0;
        for (uint32_t thread = 0; thread < 16; thread++) {
            assert_int_equal(group_of(w, thread)->count, 1);
            on_first += group_of(w, thread)->domain == 0;
        }
        assert_in_range(on_first, caches ? 0 : 6, caches ? 0 : 10);
        assert_int_equal(world_finding(w, "place-threads") != NULL, !caches);
        world_free(w);
    }
}

static void threads_go_to_their_pages_unless_the_application_pinned_them(void **state) {
    (void)state;
    world *w = world_new("gap", 2);
    for (uint32_t thread = 0; thread < 2; thread++) {
        world_touch(w, thread, 0, thread, 500);
        world_pages(w, thread, 1);
    }
    w->pinned[0] = true;
    world_run(w, 1);
    assert_null(group_of(w, 0));
    assert_string_equal(world_finding(w, "place-threads")->summary,
                        "Keeping threads with the data that they use would take remote accesses from 100% to "
                        "50%: worker-1 on node 8.");
    world_free(w);
}

static void a_group_that_fits_no_node_stays(void **state) {
    (void)state;
    world *w = world_new("two-nodes", 4);
    for (uint32_t thread = 0; thread < 8; thread++)
        wander(w, thread, 0, 50);
    world_run(w, 1);
    assert_int_equal(group_of(w, 0)->count, 8);
    assert_int_equal(group_of(w, 0)->domain, RS_NO_PLACE);
    assert_null(world_finding(w, "place-threads"));
    world_free(w);
}

/* Four teams of 12, each scattering its samples over 100 regions of its own, from any CPU. */
static void noisy_teams_are_found_and_keep_their_nodes(void **state) {
    (void)state;
    world *w = world_new("four-nodes", 400);
    uint64_t seed = 11;
    uint8_t domains[4] = {0};
    for (int second = 0; second < 20; second++) {
        world_clear(w);
        for (uint32_t thread = 0; thread < 48; thread++) {
            for (uint32_t left = 300 + world_random(&seed, 100); left; left--)
                world_touch(w, thread, world_random(&seed, 16), thread % 4 * 100 + world_random(&seed, 100),
                            1);
        }
        world_run(w, 1);
        uint32_t taken = 0;
        for (uint32_t team = 0; team < 4; team++) {
            const rs_group *group = group_of(w, team);
            assert_int_equal(group->count, 12);
            assert_true(second == 0 || domains[team] == group->domain);
            domains[team] = group->domain;
            taken |= 1U << group->domain;
        }
        assert_int_equal(taken, 15);
    }
    world_free(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pools_that_share_get_a_node_or_a_cache_each),
        cmocka_unit_test(a_sharded_pool_is_split_but_not_for_caches),
        cmocka_unit_test(threads_go_to_their_pages_unless_the_application_pinned_them),
        cmocka_unit_test(a_group_that_fits_no_node_stays),
        cmocka_unit_test(noisy_teams_are_found_and_keep_their_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
