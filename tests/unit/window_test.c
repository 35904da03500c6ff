/* The window of samples, its names, and the tables that are made from it. */
#include "sampling/summary.h"

#include "unit.h"

#include <stdio.h>
#include <stdlib.h>

#define THREADS 5
#define REGIONS 40

static rs_window window;
static rs_names names;

static int empty_both(void **state) {
    (void)state;
    window.count = window.thinning_bits = 0;
    rs_names_keep(&names, NULL);
    return 0;
}

static void samples_expire_across_the_clocks_wrap(void **state) {
    (void)state;
    uint32_t start = UINT32_MAX - 50;
    for (uint32_t i = 0; i < 100; i++)
        rs_window_add(&window, &(rs_sample){.time_ms = start + i});
    assert_int_equal(rs_window_expire(&window, start + 100, UINT64_C(1) << 40), 0);
    assert_int_equal(rs_window_expire(&window, start + 100, 30), 71);
    assert_int_equal(window.samples[0].time_ms, start + 71);
}

static void thinning_keeps_the_counts(void **state) {
    (void)state;
    const uint32_t arrived = RS_WINDOW_SAMPLES * 20;
    for (uint32_t i = 0; i < arrived; i++)
        rs_window_add(&window,
                      &(rs_sample){.time_ms = i, .tid = (int32_t)(i % 2 + (i < arrived / 2 ? 0 : 2))});
    uint64_t counts[4] = {0};
    for (uint32_t i = 0; i < window.count; i++)
        counts[window.samples[i].tid] += window.samples[i].weight;
    for (size_t i = 0; i < RS_COUNT(counts); i++)
        assert_in_range(counts[i], arrived * 0.95 / 4, arrived * 1.05 / 4);

    rs_window_expire(&window, arrived, 0);
    rs_window_add(&window, &(rs_sample){0});
    assert_int_equal(window.count, 1);
    assert_int_equal(window.samples[0].weight, 1);
}

/* Threads 1 and 2 run for 30 s at 20 Hz, then 3 and 4 for 10 s at a rate that the kernel's tick caps. */
static void shares_follow_time_when_the_rate_changes(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 2 * 30 * 20; i++)
        rs_window_add(&window, &(rs_sample){.thread = 1 + i % 2, .period_us = 50000});
    rs_window_weigh(&window);
    for (uint32_t i = 0; i < window.count; i++)
        assert_int_equal(window.samples[i].weight, 1);

    for (uint32_t i = 0; i < 2 * 10 * 250; i++)
        rs_window_add(&window,
                      &(rs_sample){.thread = 3 + i % 2, .period_us = 1000, .missed = 2 + i % 4 / 2 * 2});
    rs_window_weigh(&window);
    uint64_t counts[5] = {0};
    for (uint32_t i = 0; i < window.count; i++)
        counts[window.samples[i].thread] += window.samples[i].weight;
    for (uint32_t thread = 1; thread <= 4; thread++)
        assert_int_equal(counts[thread], window.count * (thread <= 2 ? 30 : 10) / 80);
}

static void names_are_bounded_and_reused(void **state) {
    (void)state;
    rs_name kept = rs_names_add(&names, "kept");
    rs_window_add(&window, &(rs_sample){.method = kept});
    char text[16];
    for (int i = 2; i <= RS_MAX_NAMES; i++) {
        (void)snprintf(text, sizeof text, "Thread-%d", i);
        assert_int_equal(rs_names_add(&names, text), i % RS_MAX_NAMES);
    }
    rs_window_prune_names(&window, &names);
    assert_int_equal(names.count, 1);
    assert_int_equal(rs_names_add(&names, "kept"), kept);
    assert_string_equal(names.texts[rs_names_add(&names, text)], text);
    assert_string_equal(names.texts[kept], "kept");
}

static void the_table_agrees_with_a_model(void **state) {
    (void)state;
    rs_thread list[THREADS];
    for (uint32_t i = 0; i < THREADS; i++)
        list[i] = (rs_thread){.tid = (int32_t)(100 + i), .serial = 1 + i};
    uint32_t model[THREADS][REGIONS] = {0};
    uint64_t totals[THREADS] = {0};
    uint64_t ended = 0;
    unsigned seed = 11;
    for (int i = 0; i < 20000; i++) {
        unsigned thread = (unsigned)rand_r(&seed) % THREADS;
        bool earlier_owner = rand_r(&seed) % 4 == 0;
        rs_sample sample = {.tid = list[thread].tid,
                            .thread = list[thread].serial + (earlier_owner ? 50 : 0),
                            .address = rand_r(&seed) % 3 ? 4096 : 0,
                            .region = (uint16_t)(rand_r(&seed) % REGIONS),
                            .cpu = (uint16_t)(rand_r(&seed) % 3),
                            .moved = rand_r(&seed) % 5 == 0};
        rs_window_add(&window, &sample);
        totals[thread] += !earlier_owner;
        ended += earlier_owner;
        model[thread][sample.region] += !earlier_owner && sample.address && !sample.moved;
    }

    static rs_access access;
    rs_summarise_touches(&window, &(rs_threads){.list = list, .count = THREADS}, &access);
    assert_int_equal(access.samples, 20000);
    assert_int_equal(access.fresh_count, 0);
    int last = 0;
    for (const rs_touch *touch = access.window; touch < access.window + access.window_count; touch++) {
        assert_true(touch->tid * REGIONS + touch->region >= last);
        last = touch->tid * REGIONS + touch->region;
        model[touch->tid - 100][touch->region] -= touch->samples;
    }
    for (unsigned i = 0; i < THREADS * REGIONS; i++)
        assert_int_equal(model[i / REGIONS][i % REGIONS], 0);
    for (unsigned i = 0; i < THREADS; i++)
        assert_int_equal(rs_thread_samples(&access, i), totals[i]);
    assert_int_equal(access.ended_samples, ended);
    assert_int_equal(access.ended_threads, THREADS);
    free(access.window);
    free(access.thread_samples);
}

static void add_many(int count, const char *thread, const char *field, bool moved) {
    rs_sample sample = {.address = 4096,
                        .region = 7,
                        .moved = moved,
                        .write = moved,
                        .thread_name = rs_names_add(&names, thread),
                        .pool = rs_names_add(&names, "w-*"),
                        .class_name = rs_names_add(&names, "Account"),
                        .field = rs_names_add(&names, field)};
    while (count--)
        rs_window_add(&window, &sample);
}

static void fields_outlive_a_move_and_regions_do_not(void **state) {
    (void)state;
    add_many(2, "w-1", "owner", false);
    add_many(3, "w-1", "balance", false);
    add_many(5, "w-2", "balance", true);
    static rs_hot_list hot;
    rs_summarise_hot(&window, &names, RS_BY_FIELD, &hot);
    assert_int_equal(hot.count, 2);
    assert_string_equal(hot.spots[0].field, "balance");
    assert_int_equal(hot.spots[0].samples, 8);
    assert_int_equal(hot.spots[0].writes, 5);
    assert_string_equal(hot.spots[0].users.threads[0].name, "w-2");
    assert_int_equal(hot.spots[0].users.threads[1].samples, 3);
    assert_int_equal(hot.spots[0].users.pools[0].samples, 8);
    assert_int_equal(hot.spots[0].users.methods[0].samples, 0);
    rs_summarise_hot(&window, &names, RS_BY_CLASS, &hot);
    assert_int_equal(hot.spots[0].samples, 10);
    rs_summarise_hot(&window, &names, RS_BY_REGION, &hot);
    assert_int_equal(hot.spots[0].region, 7);
    assert_int_equal(hot.spots[0].samples, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(samples_expire_across_the_clocks_wrap, empty_both),
        cmocka_unit_test_teardown(thinning_keeps_the_counts, empty_both),
        cmocka_unit_test_teardown(shares_follow_time_when_the_rate_changes, empty_both),
        cmocka_unit_test_teardown(names_are_bounded_and_reused, empty_both),
        cmocka_unit_test_teardown(the_table_agrees_with_a_model, empty_both),
        cmocka_unit_test_teardown(fields_outlive_a_move_and_regions_do_not, empty_both)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
