/* When waste is measured unasked, and when it is a finding. */
#include "advice/waste.h"
#include "heap_world.h"

static void stay_at(uint64_t live_mib) {
    for (int marking = 0; marking < 12; marking++)
        mark(10, live_mib);
}

static void measure(uint64_t waste_mib) {
    rs_waste *waste = &snapshot->waste;
    waste->number++;
    waste->tried_ns = snapshot->now_ns;
    waste->figures = (rs_waste_figures){
        .timestamp_ms = snapshot->now_ms,
        .live_bytes = snapshot->scan.live_bytes,
        .bytes = waste_mib * MIB,
        .deduplication_bytes = RS_UNKNOWN,
        .count = 2,
        .list = {{RS_EMPTY_COLLECTIONS, waste_mib * MIB, .field = "Listing.notes", .cure = "Keep null."},
                 {RS_SPARE_CAPACITY, 5000, .field = "Shop.tiny", .cure = "Trim it."}}};
    world_run(w, 1);
}

static void it_is_due_once_in_a_heap_that_is_full_and_steady(void **state) {
    (void)state;
    stay_at(760);
    assert_false(rs_waste_is_due(snapshot));
    stay_at(775);
    assert_true(rs_waste_is_due(snapshot));
    measure(10);
    for (int hours = 0; hours < 3; hours++) {
        mark(3600, 775);
        assert_false(rs_waste_is_due(snapshot));
    }
}

static void a_tenth_of_the_heap_is_a_finding_and_trouble_only_in_a_full_one(void **state) {
    (void)state;
    stay_at(400);
    measure(100);
    assert_null(world_finding(w, "waste"));
    measure(105);
    assert_int_equal(found("waste")->severity, RS_SEVERITY_INFO);
    assert_int_equal(snapshot->verdict.state, RS_VERDICT_CLEAR);
    assert_string_equal(found("waste")->action, "The empty collections in Listing.notes: keep null.");
}

static void it_is_offered_before_more_memory_until_it_has_been_cured(void **state) {
    (void)state;
    stay_at(960);
    ASSERT_HAS(found("heap-pressure")->action, "-Xmx");
    measure(400);
    assert_string_equal(snapshot->verdict.kind, "waste");
    assert_string_equal(snapshot->verdict.holder, "Listing.notes");
    assert_int_equal(found("waste")->severity, RS_SEVERITY_CRITICAL);
    ASSERT_HAS(found("heap-pressure")->action, "Cure the waste first");
    mark(10, 560);
    assert_null(world_finding(w, "waste"));
}

static void a_leak_comes_first(void **state) {
    (void)state;
    leak_orders(20, 12);
    assert_false(rs_waste_is_due(snapshot));
    measure(700);
    assert_string_equal(snapshot->verdict.kind, "growth");
    assert_int_equal(found("waste")->severity, RS_SEVERITY_INFO);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {TEST(it_is_due_once_in_a_heap_that_is_full_and_steady),
                                       TEST(a_tenth_of_the_heap_is_a_finding_and_trouble_only_in_a_full_one),
                                       TEST(it_is_offered_before_more_memory_until_it_has_been_cured),
                                       TEST(a_leak_comes_first)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
