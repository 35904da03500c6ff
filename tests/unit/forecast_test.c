/* What scans are expected to cost. */
#include "os/clock.h"
#include "scan/forecast.h"

#include "unit.h"

static const rs_load usual = {.bytes = 1e8, .threads = 80, .workers = 2};

static void a_forecast_follows_the_last_scan(void **state) {
    (void)state;
    rs_forecast forecast = {0};
    rs_load load = usual;
    rs_forecast_learn(&forecast, &load, 41 * RS_MS, 40 * RS_MS);
    assert_in_range(rs_forecast_pause(&forecast, &load), 40 * RS_MS, 42 * RS_MS);
    load.bytes *= 2;
    assert_in_range(rs_forecast_pause(&forecast, &load), 80 * RS_MS, 82 * RS_MS);

    /* A quarter was marked in the time allowed. */
    uint64_t whole = rs_whole_marking_ns(&load, 50 * RS_MS, 50000000);
    rs_forecast_learn(&forecast, &load, whole + RS_MS, whole);
    assert_in_range(rs_forecast_pause(&forecast, &load), 200 * RS_MS, 202 * RS_MS);
}

static void one_outlier_does_not_set_it_but_two_do(void **state) {
    (void)state;
    rs_forecast forecast = {0};
    rs_forecast_learn(&forecast, &usual, 41 * RS_MS, 40 * RS_MS);
    rs_forecast_learn(&forecast, &usual, 3001 * RS_MS, 3000 * RS_MS);
    assert_in_range(rs_forecast_pause(&forecast, &usual), 41 * RS_MS, 125 * RS_MS);
    rs_forecast_learn(&forecast, &usual, 3001 * RS_MS, 3000 * RS_MS);
    assert_in_range(rs_forecast_pause(&forecast, &usual), 3000 * RS_MS, 3002 * RS_MS);
}

static void in_time_it_falls_back_to_the_first_guess_and_no_further(void **state) {
    (void)state;
    rs_forecast forecast = {0};
    rs_load load = usual;
    uint64_t first = rs_forecast_pause(&forecast, &load);
    for (int i = 0; i < 2; i++)
        rs_forecast_learn(&forecast, &load, 900 * RS_MS, 500 * RS_MS);
    load.now_ns = 10 * RS_SECOND;
    assert_true(rs_forecast_pause(&forecast, &load) > 880 * RS_MS);
    load.now_ns = 24 * 3600 * RS_SECOND;
    assert_in_range(rs_forecast_pause(&forecast, &load), first, first + RS_MS);
}

static void frames_count_where_the_jvm_goes_through_them(void **state) {
    (void)state;
    const rs_forecast forecast = {0};
    rs_load deep = usual;
    deep.frames = 350000;
    assert_int_equal(rs_forecast_jvm_bytes(&deep), 0);
    assert_true(rs_forecast_pause(&forecast, &deep) < 100 * RS_MS);
    deep.revokes_locks = true;
    assert_true(rs_forecast_jvm_bytes(&deep) > 1700000000);
    assert_true(rs_forecast_pause(&forecast, &deep) > 2 * RS_SECOND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_forecast_follows_the_last_scan),
        cmocka_unit_test(one_outlier_does_not_set_it_but_two_do),
        cmocka_unit_test(in_time_it_falls_back_to_the_first_guess_and_no_further),
        cmocka_unit_test(frames_count_where_the_jvm_goes_through_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
