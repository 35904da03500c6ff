/* The pinning finder, and the evidence that feeds it. */
#include "advice/finders.h"
#include "os/clock.h"
#include "pins/rows.h"
#include "pins/timeline.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static rs_snapshot snapshot;
static rs_findings findings;
static rs_pin rows[RS_MAX_PINS];
static rs_timeline timeline;

static int reset(void **state) {
    (void)state;
    snapshot = (rs_snapshot){.jvm = {.release = 17},
                             .heap = {.count = 100, .region_bytes = 1 << 20},
                             .pins = {.list = rows, .span_ns = 10 * RS_SECOND}};
    memset(&timeline, 0, sizeof timeline);
    return 0;
}

static rs_pin *add(const char *thread, const char *method, uint32_t collections, uint64_t each_ms) {
    rs_pin *pin = &rows[snapshot.pins.count++];
    *pin = (rs_pin){.regions = {7},
                    .region_count = 1,
                    .impact = {collections, collections, collections * each_ms * RS_MS, each_ms * RS_MS}};
    (void)snprintf(pin->thread, sizeof pin->thread, "%s", thread);
    (void)snprintf(pin->method, sizeof pin->method, "%s", method);
    return pin;
}

static uint32_t find(void) {
    findings.count = 0;
    rs_find_pinning(&snapshot, &findings);
    return findings.count;
}

static void time_held_alone_is_no_evidence(void **state) {
    (void)state;
    rs_pin *pin = add("worker", "Zip.deflate", 0, 0);
    pin->holding = true;
    pin->held_ns = pin->longest_ns = pin->holding_ns = 9 * RS_SECOND;
    assert_int_equal(find(), 0);
    snapshot.pins.stalled_count = 1;
    assert_int_equal(find(), 1);
    pin->region_count = 0;
    assert_int_equal(find(), 0);
}

static void a_few_short_waits_are_no_finding(void **state) {
    (void)state;
    add("worker", "Zip.deflate", 20, 10);
    add("worker", "Other.work", 2, 300);
    assert_int_equal(find(), 0);
}

static void threads_in_one_method_add_up(void **state) {
    (void)state;
    add("worker-1", "Zip.deflate", 3, 100);
    add("bystander", "Zip.deflate", 0, 0);
    add("worker-2", "Zip.deflate", 3, 100);
    assert_int_equal(find(), 1);
    assert_string_equal(findings.list[0].summary,
                        "6 collections had to wait for JNI critical sections of up to "
                        "100 ms in Zip.deflate on thread \"worker-1\" and 1 more.");
    assert_non_null(strstr(findings.list[0].evidence, "[\"worker-1\",\"worker-2\"]"));
    assert_float_equal(findings.list[0].effect, 0.03, 1e-6);
}

static void pinned_regions_count_pauses_once_and_spare_humongous_ones(void **state) {
    (void)state;
    snapshot.jvm.pins_regions = true;
    add("worker-1", "Zip.deflate", 5, 200);
    add("worker-2", "Zip.deflate", 4, 200);
    assert_int_equal(find(), 1);
    assert_non_null(strstr(findings.list[0].summary, "kept 1 region pinned through 5 "));
    snapshot.heap.regions[7].kind = RS_KIND_HUMONGOUS;
    assert_int_equal(find(), 0);
}

static void short_sections_that_starve_a_full_heap_get_the_flag_first(void **state) {
    (void)state;
    add("reader", "Crc.update", 0, 0)->held_ns = 3 * RS_SECOND;
    add("zip-1", "Zip.deflate", 0, 0)->held_ns = 2 * RS_SECOND;
    add("zip-2", "Zip.deflate", 0, 0)->held_ns = 2 * RS_SECOND;
    snapshot.jvm.max_heap_bytes = 100 << 20;
    snapshot.jvm.section_retries = 2;
    snapshot.scan = (rs_scan){.number = 1, .live_bytes = 90 << 20, .soft_bytes = 80 << 20};
    snapshot.collections =
        (rs_collections){.groups = {{RS_COLLECTION_YOUNG, "GCLocker Initiated GC", .recent_count = 9},
                                    {RS_COLLECTION_YOUNG, "G1 Evacuation Pause", .recent_count = 1},
                                    {RS_COLLECTION_CONCURRENT, "", .recent_count = 18}},
                         .group_count = 3,
                         .used_after_bytes = 50 << 20};
    assert_int_equal(find(), 0);
    snapshot.collections.used_after_bytes = 90 << 20;
    assert_int_equal(find(), 1);
    assert_int_equal(findings.list[0].severity, RS_SEVERITY_CRITICAL);
    assert_non_null(strstr(findings.list[0].summary,
                           "Zip.deflate on thread \"zip-1\" and 1 more postponed 9 of the last 10."));
    assert_non_null(strstr(findings.list[0].summary, "soft references hold 80 MiB"));
    assert_ptr_equal(strstr(findings.list[0].action, "-XX:+UnlockDiagnosticVMOptions -XX:GCLockerRetry"),
                     findings.list[0].action);

    snapshot.collections.used_after_bytes = 5 << 20;
    snapshot.collections.recent_ns = snapshot.now_ns = 60 * RS_SECOND;
    snapshot.history.points[snapshot.history.point_count++].live_bytes = 90 << 20;
    assert_int_equal(find(), 1);

    snapshot.scan.soft_bytes = 0;
    assert_int_equal(find(), 0);
    snapshot.scan.soft_bytes = 80 << 20;
    snapshot.jvm.section_retries = 1000;
    assert_int_equal(find(), 0);
}

static void the_longest_names_leave_the_evidence_whole(void **state) {
    (void)state;
    char name[RS_NAME_SIZE] = "";
    memset(name, 1, sizeof name - 1);
    for (int thread = 0; thread < RS_MAX_PINS; thread++)
        add(name, name, 3, 100);
    assert_int_equal(find(), 1);
    const char *evidence = findings.list[0].evidence;
    assert_string_equal(evidence + strlen(evidence) - 3, "\"]}");
}

static void a_pause_is_blamed_on_one_section_and_only_with_cause(void **state) {
    (void)state;
    rs_timeline_add_pause(&timeline, 1010);
    rs_long_section before = {.begin = 100, .end = 1000, .returned = 1001};
    rs_long_section around = {.begin = 100, .end = 1000, .returned = 1100};
    assert_false(rs_timeline_held_up(&timeline, &before, false, 50));
    assert_true(rs_timeline_held_up(&timeline, &around, false, 50));
    assert_false(rs_timeline_held_up(&timeline, &around, false, 50));

    timeline.blamed = 0;
    before.contended = true;
    assert_true(rs_timeline_held_up(&timeline, &before, false, 50));

    timeline.blamed = 0;
    rs_long_section brief = {.begin = 980, .end = 1000, .returned = 1001};
    assert_false(rs_timeline_held_up(&timeline, &brief, true, 50));
    assert_true(rs_timeline_held_up(&timeline, &before, true, 50));
}

static void the_ranking_keeps_the_heaviest_rows(void **state) {
    (void)state;
    enum { OFFERED = 1009 }; /* a prime, so that the steps below visit every weight once */
    for (uint64_t step = 1; step < OFFERED; step += 101) {
        rs_pins pins = {.list = rows};
        for (uint64_t turn = 0; turn < OFFERED; turn++) {
            rs_pin pin = {.held_ns = turn * step % OFFERED};
            pin.holding = pin.held_ns == 5;
            rs_pins_enter(&pins, &pin);
        }
        assert_true(rows[0].holding);
        for (uint32_t place = 1; place < RS_MAX_PINS; place++)
            assert_int_equal(rows[place].held_ns, OFFERED - place);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(time_held_alone_is_no_evidence, reset),
        cmocka_unit_test_setup(a_few_short_waits_are_no_finding, reset),
        cmocka_unit_test_setup(threads_in_one_method_add_up, reset),
        cmocka_unit_test_setup(pinned_regions_count_pauses_once_and_spare_humongous_ones, reset),
        cmocka_unit_test_setup(short_sections_that_starve_a_full_heap_get_the_flag_first, reset),
        cmocka_unit_test_setup(the_longest_names_leave_the_evidence_whole, reset),
        cmocka_unit_test_setup(a_pause_is_blamed_on_one_section_and_only_with_cause, reset),
        cmocka_unit_test(the_ranking_keeps_the_heaviest_rows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
