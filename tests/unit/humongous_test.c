/* The region size that humongous-waste advises. */
#include "advice_world.h"
#include "text/java_names.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define OBJECTS 40

static const char *action_for(int release, uint64_t heap_bytes, uint64_t region_bytes, uint64_t bytes) {
    static char action[sizeof((rs_finding){0}.action)];
    world *w = world_new("one-node", 1);
    rs_class_total classes[] = {{.name = "[B"}};
    rs_humongous objects[OBJECTS];
    for (uint32_t i = 0; i < OBJECTS; i++)
        objects[i] = (rs_humongous){i, 0, bytes, (region_bytes - bytes % region_bytes) % region_bytes};
    w->snapshot.jvm.release = release;
    w->snapshot.jvm.max_heap_bytes = w->snapshot.heap.used_bytes = heap_bytes;
    w->snapshot.heap.joined = 2;
    w->snapshot.heap.region_bytes = 2 * region_bytes;
    w->snapshot.scan = (rs_scan){.number = 1,
                                 .requested = true,
                                 .classes = classes,
                                 .class_count = 1,
                                 .humongous = objects,
                                 .humongous_count = OBJECTS};
    world_run(w, 1);
    const rs_finding *finding = world_finding(w, "humongous-waste");
    (void)snprintf(action, sizeof action, "%s", finding ? finding->action : "");
    world_free(w);
    return action;
}

static void the_size_packs_the_objects_and_suits_the_heap_and_the_jdk(void **state) {
    (void)state;
    assert_string_equal(action_for(17, 128 * MIB, MIB, MIB + 16), "-XX:G1HeapRegionSize=8m");
    assert_string_equal(action_for(17, 100 * MIB, MIB, MIB + 16), "-XX:G1HeapRegionSize=4m");
    assert_string_equal(action_for(17, 128 * MIB, MIB, 530000), "-XX:G1HeapRegionSize=4m");
    assert_string_equal(action_for(21, 8192 * MIB, 16 * MIB, 16 * MIB + 16), "-XX:G1HeapRegionSize=128m");
    assert_string_equal(action_for(17, 8192 * MIB, 16 * MIB, 16 * MIB + 16), "-XX:G1HeapRegionSize=1m");
    assert_non_null(strstr(action_for(17, 31 * MIB, MIB, MIB + 16), "Split the objects"));
}

static void waste_that_is_small_beside_the_heap_or_the_objects_is_no_finding(void **state) {
    (void)state;
    assert_string_equal(action_for(17, 2048 * MIB, MIB, MIB + 16), "");
    assert_string_equal(action_for(17, 512 * MIB, MIB, 10 * MIB + 16), "");
}

static void waste_since_the_last_marking_asks_for_a_scan_once_it_has_lasted(void **state) {
    (void)state;
    world *w = world_new("one-node", 1);
    int64_t waste = (int64_t)w->snapshot.jvm.max_heap_bytes / 4;
    w->snapshot.scan.number = 1;
    rs_history_add_marking(&w->snapshot);
    for (int second = 0; second < 60; second++) {
        w->snapshot.heap.humongous_waste_bytes = second % 10 == 9 ? 0 : waste;
        world_run(w, 1);
        assert_null(world_finding(w, "humongous-waste"));
    }
    w->snapshot.heap.humongous_waste_bytes = waste;
    world_run(w, 13);
    assert_string_equal(world_finding(w, "humongous-waste")->action, "regionscope scan 4711");
    /* The next marking finds none of them live. */
    rs_history_add_marking(&w->snapshot);
    world_run(w, 1);
    assert_null(world_finding(w, "humongous-waste"));
    world_free(w);
}

static void waste_that_a_survey_finds_must_last_unless_the_heap_is_full(void **state) {
    (void)state;
    world *w = world_new("one-node", 1);
    rs_class_total classes[] = {{.name = "[B"}};
    rs_humongous objects[OBJECTS];
    for (uint32_t i = 0; i < OBJECTS; i++)
        objects[i] = (rs_humongous){i, 0, MIB + 16, MIB - 16};
    rs_scan *scan = &w->snapshot.scan;
    *scan = (rs_scan){.number = 1,
                      .quality = RS_ESTIMATED,
                      .classes = classes,
                      .class_count = 1,
                      .humongous = objects,
                      .humongous_count = 5};
    w->snapshot.jvm.max_heap_bytes = 128 * MIB;
    w->snapshot.heap.used_bytes = 20 * MIB;
    world_run(w, 30);
    assert_null(world_finding(w, "humongous-waste"));
    scan->humongous_count = OBJECTS;
    world_run(w, 12);
    assert_null(world_finding(w, "humongous-waste"));
    world_run(w, 1);
    assert_non_null(strstr(world_finding(w, "humongous-waste")->evidence, "\"quality\":\"estimated\""));
    scan->humongous_count = 0;
    world_run(w, 1);
    assert_null(world_finding(w, "humongous-waste"));
    scan->humongous_count = OBJECTS;
    scan->live_bytes = 70 * MIB;
    world_run(w, 1);
    assert_int_equal(world_finding(w, "humongous-waste")->severity, RS_SEVERITY_CRITICAL);
    world_free(w);
}

static void classes_are_spelt_as_in_source(void **state) {
    (void)state;
    char name[RS_NAME_SIZE];
    assert_string_equal(rs_source_name("[[J", name, sizeof name), "long[][]");
    assert_string_equal(rs_source_name("[Ljava.lang.Object;", name, sizeof name), "java.lang.Object[]");
    assert_string_equal(rs_source_name("[Ljava.util.HashMap$Node;", name, sizeof name),
                        "java.util.HashMap$Node[]");
    assert_string_equal(rs_source_name("Block", name, sizeof name), "Block");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_size_packs_the_objects_and_suits_the_heap_and_the_jdk),
        cmocka_unit_test(waste_that_is_small_beside_the_heap_or_the_objects_is_no_finding),
        cmocka_unit_test(waste_since_the_last_marking_asks_for_a_scan_once_it_has_lasted),
        cmocka_unit_test(waste_that_a_survey_finds_must_last_unless_the_heap_is_full),
        cmocka_unit_test(classes_are_spelt_as_in_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
