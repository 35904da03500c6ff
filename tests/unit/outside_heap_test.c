/* The rules for memory outside the heap, on made-up histories. */
#include "advice/finders.h"
#include "memory/census.h"
#include "memory/parts.h"
#include "memory/trends.h"
#include "unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MIB (INT64_C(1) << 20)

static rs_snapshot snapshot;
static rs_memory *const memory = &snapshot.memory;
static rs_findings findings;
static double now;

static int set_up(void **state) {
    (void)state;
    memset(&snapshot, 0, sizeof snapshot);
    now = 0;
    snapshot.jvm.max_heap_bytes = 256 * MIB;
    memory->spare_bytes = 16384 * MIB;
    memory->allocator = "glibc";
    for (int i = 0; i < RS_RESOURCES; i++)
        memory->resources[i].gauge = (rs_gauge){0, RS_UNKNOWN, "a flag"};
    memory->resources[RS_RESOURCE_CONTAINER].gauge = RS_UNKNOWN_GAUGE;
    return 0;
}

/* The first finding that is more than a doubt, after two more seconds with this much in use; or NULL. */
static const rs_finding *step(rs_resource resource, double used) {
    memory->resources[resource].gauge.used = (int64_t)used;
    rs_memory_add_point(memory, now += 2);
    findings.count = 0;
    rs_find_direct_memory(&snapshot, &findings);
    rs_find_metaspace(&snapshot, &findings);
    rs_find_thread_leak(&snapshot, &findings);
    rs_find_native_growth(&snapshot, &findings);
    rs_find_container_limit(&snapshot, &findings);
    for (uint32_t i = 0; i < findings.count; i++) {
        if (!findings.list[i].doubt)
            return &findings.list[i];
    }
    return NULL;
}

static const rs_finding *rise(rs_resource resource, double per_s, double seconds) {
    const rs_finding *finding = NULL;
    for (double end = now + seconds; !finding && now < end;)
        finding = step(resource, (double)memory->resources[resource].gauge.used + 2 * per_s);
    return finding;
}

static void no_warm_up_of_malloc_is_a_finding(void **state) {
    unsigned seed = 1;
    for (int run = 0; run < 100; run++) {
        set_up(state);
        double height = (20 + rand_r(&seed) % 180) * (double)MIB;
        double seconds = 5 + rand_r(&seed) % 120;
        while (now < 600) {
            double burst = rand_r(&seed) % 4 ? 0 : rand_r(&seed) % 60 * (double)MIB;
            if (step(RS_RESOURCE_NATIVE, height * (1 - exp(-now / seconds)) + burst))
                fail_msg("%.0f MiB in %.0f s, at %.0f s: %s", height / MIB, seconds, now,
                         findings.list[0].summary);
        }
        assert_int_equal(findings.count, 0);
    }
}

static void a_leak_in_malloc_is_rising_then_found_then_withdrawn(void **state) {
    (void)state;
    assert_null(rise(RS_RESOURCE_NATIVE, 2 * MIB, 40));
    assert_int_equal(findings.list[0].doubt, RS_DOUBT_RISING);
    assert_non_null(strstr(findings.list[0].action, "trim_native_heap"));
    assert_non_null(
        strstr(findings.list[0].action, "warm-up looks the same, but ends within a few minutes."));
    const rs_finding *finding = rise(RS_RESOURCE_NATIVE, 2 * MIB, 220);
    assert_non_null(finding);
    assert_non_null(strstr(finding->summary, "from malloc grows by 2.0 MiB a second"));
    assert_non_null(strstr(finding->action, "MALLOC_ARENA_MAX"));
    for (int i = 0; i < 60; i++)
        finding = step(RS_RESOURCE_NATIVE, (double)memory->resources[RS_RESOURCE_NATIVE].gauge.used);
    assert_null(finding);
}

static void the_caution_of_a_doubt_comes_last(void **state) {
    (void)state;
    memory->resources[RS_RESOURCE_NATIVE].fate = RS_FATE_KEPT;
    for (int i = 0; i < 20 && (!findings.count || findings.list[0].doubt != RS_DOUBT_RISING); i++)
        rise(RS_RESOURCE_NATIVE, 2 * MIB, 2);
    assert_non_null(strstr(findings.list[0].summary, "of them are alive. It may yet level off."));
}

static void dead_buffers_matter_only_if_the_jvm_may_not_collect(void **state) {
    (void)state;
    memory->resources[RS_RESOURCE_DIRECT].gauge.limit = 256 * MIB;
    memory->resources[RS_RESOURCE_DIRECT].fate = RS_FATE_NOT_KEPT;
    assert_null(rise(RS_RESOURCE_DIRECT, 3 * MIB, 80));
    assert_int_equal(findings.count, 0);
    memory->explicit_gc_disabled = true;
    assert_non_null(strstr(rise(RS_RESOURCE_DIRECT, 3 * MIB, 2)->action, "ExplicitGCInvokesConcurrent"));
}

static void a_start_up_loads_classes_of_many_names_and_a_leak_of_one(void **state) {
    (void)state;
    memory->resources[RS_RESOURCE_METASPACE].gauge.limit = 256 * MIB;
    memory->resources[RS_RESOURCE_METASPACE].fate = RS_FATE_KEPT;
    memory->classes =
        (rs_name_group){.pattern = "LambdaForm$MH/*", .count = 900, .gained = 800, .all_gained = 20000};
    assert_null(rise(RS_RESOURCE_METASPACE, 2 * MIB, 80));
    memory->classes.gained = 19000;
    assert_string_equal(rise(RS_RESOURCE_METASPACE, 2 * MIB, 2)->kind, "metaspace");
    memory->resources[RS_RESOURCE_METASPACE].fate = RS_FATE_NOT_KEPT;
    assert_null(rise(RS_RESOURCE_METASPACE, 2 * MIB, 2));
}

static void a_pool_may_fill_unless_its_limit_is_near(void **state) {
    assert_null(rise(RS_RESOURCE_THREADS, 0.5, 900));
    assert_string_equal(rise(RS_RESOURCE_THREADS, 0.5, 200)->kind, "thread-leak");
    set_up(state);
    memory->resources[RS_RESOURCE_THREADS].gauge.limit = 400;
    assert_non_null(rise(RS_RESOURCE_THREADS, 0.5, 500));
}

static void a_limit_that_is_nearly_reached_needs_no_rise(void **state) {
    (void)state;
    memory->resources[RS_RESOURCE_THREADS].gauge.limit = 400;
    assert_null(step(RS_RESOURCE_THREADS, 350));
    assert_non_null(strstr(step(RS_RESOURCE_THREADS, 380)->summary, "is at 95% of the limit of 400"));
    step(RS_RESOURCE_THREADS, 0);
    snapshot.jvm.release = 17;
    memory->resources[RS_RESOURCE_METASPACE].gauge.limit = 100 * MIB;
    snapshot.scan.repeated_loaders = (rs_repeated_loaders){.all_classes = 9000, .live_classes = 3000};
    assert_null(step(RS_RESOURCE_METASPACE, 99 * MIB));
    snapshot.scan.repeated_loaders.live_classes = 8900;
    assert_string_equal(step(RS_RESOURCE_METASPACE, 99 * MIB)->kind, "metaspace");
}

static void a_heap_that_is_only_being_touched_does_not_fill_the_container(void **state) {
    (void)state;
    memory->resources[RS_RESOURCE_CONTAINER].gauge = (rs_gauge){0, 400 * MIB, "the limit"};
    for (int64_t heap = 0; heap <= 256 * MIB; heap += 4 * MIB) {
        memory->heap_to_come_bytes = (uint64_t)(256 * MIB - heap);
        step(RS_RESOURCE_CONTAINER, (double)(60 * MIB + heap));
        assert_int_equal(findings.count, 0);
    }
    const rs_finding *finding = rise(RS_RESOURCE_CONTAINER, MIB, 70);
    assert_non_null(finding);
    assert_non_null(strstr(finding->summary, "reaches its limit of 400 MiB in about"));
}

static void the_kind_that_gains_is_named_and_not_the_largest(void **state) {
    (void)state;
    rs_census census = {0};
    rs_name_group leader = {0};
    for (int round = 1; round <= 3; round++) {
        char name[RS_NAME_SIZE];
        for (int i = 0; i < 500 + 10 * round; i++) {
            (void)snprintf(name, sizeof name, i < 500 ? "http-nio-8080-exec-%d" : "Order$$ByCGLIB$$%x",
                           i * 2654435);
            rs_census_add(&census, name);
        }
        leader = rs_census_finish(&census);
    }
    rs_census_clear(&census);
    assert_string_equal(leader.pattern, "Order$$ByCGLIB$$*");
    assert_int_equal(leader.count, 30);
    assert_int_equal(leader.gained, 20);
    assert_int_equal(leader.all_gained, 20);
}

static void without_a_split_nothing_is_guessed(void **state) {
    (void)state;
    const rs_split split = {.totals = {.anonymous_bytes = 300, .file_bytes = 20, .shared_bytes = 5}};
    int64_t parts[RS_PART_COUNT];
    assert_int_equal(
        rs_parts_of(&split, false, &(rs_counts){.max_heap_bytes = 256, .direct_bytes = 9}, parts), 325);
    for (rs_part part = 0; part <= RS_PART_OTHER; part++)
        assert_int_equal(parts[part], part == RS_PART_OTHER ? 305 : part == RS_PART_FILES ? 20 : RS_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_warm_up_of_malloc_is_a_finding),
        cmocka_unit_test_setup(a_leak_in_malloc_is_rising_then_found_then_withdrawn, set_up),
        cmocka_unit_test_setup(the_caution_of_a_doubt_comes_last, set_up),
        cmocka_unit_test_setup(dead_buffers_matter_only_if_the_jvm_may_not_collect, set_up),
        cmocka_unit_test_setup(a_start_up_loads_classes_of_many_names_and_a_leak_of_one, set_up),
        cmocka_unit_test_setup(a_pool_may_fill_unless_its_limit_is_near, set_up),
        cmocka_unit_test_setup(a_limit_that_is_nearly_reached_needs_no_rise, set_up),
        cmocka_unit_test_setup(a_heap_that_is_only_being_touched_does_not_fill_the_container, set_up),
        cmocka_unit_test(the_kind_that_gains_is_named_and_not_the_largest),
        cmocka_unit_test(without_a_split_nothing_is_guessed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
