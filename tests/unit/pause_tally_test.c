#include "collections/tally.h"
#include "os/clock.h"
#include "unit.h"

#include <stdio.h>
#include <string.h>

#define MIB (UINT64_C(1) << 20)

static rs_pause_tally tally;
static rs_gc_state now;

static void begin(bool concurrent) {
    now = (rs_gc_state){.ns = RS_SECOND, .pauses = {7, 7, 7}, .pause_ns = {9, 9, 9}};
    rs_pause_tally_begin(&tally, &now, concurrent);
}

static void run_for(uint64_t ns, uint64_t used) {
    now.ns += ns;
    now.used_bytes = used;
}

static void look(void) {
    rs_pause_tally_add_state(&tally, &now);
}

static void collect(rs_collection_kind kind, const char *cause, uint64_t ns, uint64_t used) {
    now.pauses[kind]++;
    now.pause_ns[kind] += ns;
    (void)snprintf(now.cause, sizeof now.cause, "%s", cause);
    run_for(ns, used);
}

static void pause_for(rs_collection_kind kind, const char *cause, uint64_t ns, uint64_t used) {
    rs_gc_state before = now;
    collect(kind, cause, ns, used);
    rs_pause_tally_add_pause(&tally, &before, &now);
}

static void cycle_pause(bool first, bool freeing, uint64_t used) {
    rs_gc_state before = now;
    now.cycles += first;
    now.in_cycle = true;
    now.freeing = freeing;
    collect(RS_COLLECTION_CONCURRENT, "Timer", 0, used);
    rs_pause_tally_add_pause(&tally, &before, &now);
}

static rs_collections summary(void) {
    rs_collections collections = {0};
    rs_pause_tally_summarise(&tally, &collections);
    return collections;
}

static void recent_figures_forget_what_is_over_a_minute_old(void **state) {
    (void)state;
    begin(false);
    assert_int_equal(summary().used_after_bytes, RS_UNKNOWN);
    assert_int_equal(summary().allocation_bytes_per_s, RS_UNKNOWN);
    for (int second = 0; second < 200; second++) {
        run_for(900 * RS_MS, now.used_bytes + (second < 100 ? 500 : 50) * MIB);
        pause_for(RS_COLLECTION_YOUNG, "Allocation Failure", 100 * RS_MS, 10 * MIB);
    }
    rs_collections result = summary();
    assert_in_range(result.recent_ns, 55 * RS_SECOND, 60 * RS_SECOND);
    assert_int_equal(result.groups[0].count, 200);
    assert_int_equal(result.groups[0].recent_count, result.recent_ns / RS_SECOND);
    assert_int_equal(result.groups[0].recent_pause_ns, result.recent_ns / 10);
    assert_int_equal(result.groups[0].longest_ns, 100 * RS_MS);
    assert_int_equal(result.allocation_bytes_per_s, 50 * MIB);
    assert_int_equal(result.used_after_bytes, 10 * MIB);
}

static void no_pause_is_lost_to_a_full_table_or_a_gap(void **state) {
    (void)state;
    begin(false);
    for (int i = 0; i < 100; i++) {
        char cause[16];
        (void)snprintf(cause, sizeof cause, "cause %d", i);
        pause_for((rs_collection_kind)(i % 2), cause, RS_MS, 0);
    }
    for (int i = 0; i < 30; i++)
        collect((rs_collection_kind)(i % RS_COLLECTION_KINDS), "dropped", RS_MS, 0);
    look();
    rs_collections result = summary();
    uint64_t count = 0;
    uint64_t pause_ns = 0;
    for (uint32_t i = 0; i < result.group_count; i++) {
        assert_string_not_equal(result.groups[i].cause, "dropped");
        count += result.groups[i].count;
        pause_ns += result.groups[i].pause_ns;
    }
    assert_int_equal(count, 130);
    assert_int_equal(pause_ns, 130 * RS_MS);
}

static void a_cycle_ends_when_it_is_seen_to_or_when_the_next_begins(void **state) {
    (void)state;
    begin(true);
    run_for(RS_SECOND, 90 * MIB);
    cycle_pause(true, false, 90 * MIB);
    cycle_pause(false, true, 90 * MIB);
    run_for(RS_SECOND, 30 * MIB);
    look();
    assert_int_equal(summary().used_after_bytes, RS_UNKNOWN);
    run_for(RS_SECOND, 40 * MIB);
    cycle_pause(true, false, 40 * MIB);
    assert_int_equal(summary().used_after_bytes, 30 * MIB);

    cycle_pause(false, true, 40 * MIB);
    now.in_cycle = now.freeing = false;
    run_for(RS_SECOND, 35 * MIB);
    look();
    assert_int_equal(summary().used_after_bytes, 35 * MIB);
    assert_int_equal(summary().allocation_bytes_per_s, 90 * MIB);
}

static void lost_time_is_known_soon_and_forgotten_in_time(void **state) {
    (void)state;
    begin(false);
    for (int i = 0; i < 3; i++) {
        run_for(200 * RS_MS, 0);
        pause_for(RS_COLLECTION_FULL, "", (700 + 100 * (uint64_t)i) * RS_MS, 0);
    }
    rs_lost_time lost = summary().lost_in_10_seconds;
    assert_int_equal(lost.span_ns, 3 * RS_SECOND);
    assert_float_equal(rs_lost_share(&lost), 0.8, 1e-6);
    assert_int_equal(lost.longest_ns, 900 * RS_MS);
    for (int second = 0; second < 20; second++) {
        run_for(990 * RS_MS, 0);
        pause_for(RS_COLLECTION_YOUNG, "", 10 * RS_MS, 0);
    }
    lost = summary().lost_in_10_seconds;
    assert_in_range(lost.span_ns, 10 * RS_SECOND, 11 * RS_SECOND);
    assert_in_range(lost.paused_ns, 100 * RS_MS, 110 * RS_MS);
    assert_int_equal(lost.longest_ns, 10 * RS_MS);
    assert_int_equal(summary().lost_in_minute.paused_ns, 2600 * RS_MS);
    assert_int_equal(summary().lost_in_minute.longest_ns, 900 * RS_MS);
}

static void stalls_and_pacing_count_as_lost_time(void **state) {
    (void)state;
    begin(true);
    for (int tenth = 1; tenth <= 20; tenth++) {
        run_for(100 * RS_MS, 0);
        now.stalled = tenth > 2 && tenth <= 12;
        look();
        if (tenth == 5)
            cycle_pause(true, false, 0);
    }
    assert_int_equal(summary().lost_in_minute.stalled_ns, RS_SECOND);
    assert_int_equal(summary().lost_in_minute.longest_ns, 600 * RS_MS);
    now.paced_ns += 500 * RS_MS;
    cycle_pause(false, false, 0);
    rs_lost_time lost = summary().lost_in_minute;
    assert_float_equal(rs_lost_share(&lost), 0.75, 1e-6);
}

static void a_brief_stall_around_each_pause_is_not_taken_for_a_long_one(void **state) {
    (void)state;
    begin(true);
    for (int i = 0; i < 50; i++) {
        run_for(50 * RS_MS, 0);
        now.stalled = true;
        cycle_pause(true, false, 0);
        now.stalled = false;
        run_for(50 * RS_MS, 0);
        look();
    }
    assert_int_equal(summary().lost_in_minute.stalled_ns, 0);
}

static void assert_bound(rs_live_bound bound, uint64_t count, uint64_t mib, uint64_t time_ns) {
    assert_int_equal(bound.count, count);
    assert_int_equal(bound.used_bytes, mib * MIB);
    assert_int_equal(bound.time_ns, time_ns);
}

static void only_a_collection_after_a_whole_marking_gives_a_bound(void **state) {
    (void)state;
    begin(false);
    pause_for(RS_COLLECTION_YOUNG, "", RS_MS, 80 * MIB);
    assert_int_equal(summary().after_cycle.count + summary().after_full.count, 0);
    now.marking_pauses++;
    pause_for(RS_COLLECTION_CONCURRENT, "", RS_MS, 95 * MIB);
    assert_int_equal(summary().after_cycle.count, 0);
    pause_for(RS_COLLECTION_YOUNG, "", RS_MS, 70 * MIB);
    assert_bound(summary().after_cycle, 1, 70, now.ns);
    pause_for(RS_COLLECTION_YOUNG, "", RS_MS, 50 * MIB);
    uint64_t lowest_ns = now.ns;
    pause_for(RS_COLLECTION_YOUNG, "", RS_MS, 60 * MIB);
    pause_for(RS_COLLECTION_FULL, "", RS_MS, 40 * MIB);
    assert_bound(summary().after_full, 1, 40, now.ns);
    pause_for(RS_COLLECTION_YOUNG, "", RS_MS, 45 * MIB);
    assert_bound(summary().after_cycle, 1, 50, lowest_ns);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recent_figures_forget_what_is_over_a_minute_old),
        cmocka_unit_test(lost_time_is_known_soon_and_forgotten_in_time),
        cmocka_unit_test(stalls_and_pacing_count_as_lost_time),
        cmocka_unit_test(a_brief_stall_around_each_pause_is_not_taken_for_a_long_one),
        cmocka_unit_test(only_a_collection_after_a_whole_marking_gives_a_bound),
        cmocka_unit_test(no_pause_is_lost_to_a_full_table_or_a_gap),
        cmocka_unit_test(a_cycle_ends_when_it_is_seen_to_or_when_the_next_begins)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
