/* The trend rule on plain series. growth_rates_test has it on noisy services. */
#include "advice/trend.h"
#include "unit.h"

#include <math.h>

#define LIMIT 1000.0
#define NOISE 2.0

/* The state after following a curve, with a figure every so many seconds. */
static rs_trend follow(double (*bytes_at)(double seconds), int step, int seconds) {
    rs_series series = {0};
    rs_trend trend = {0};
    for (int now = 0; now <= seconds; now += step) {
        rs_series_add(&series, now, bytes_at(now));
        trend = rs_trend_of(&series, LIMIT - bytes_at(now), NOISE, &trend);
    }
    return trend;
}

static double level(double seconds) {
    return 100 + NOISE * sin(seconds);
}

static double leak(double seconds) {
    return level(seconds) + 2 * seconds;
}

static double bounded(double seconds) {
    return 100 + 2 * fmin(seconds, 200);
}

static double step_up(double seconds) {
    return seconds < 100 ? 100 : 700;
}

static double sawtooth(double seconds) {
    return 100 + 3 * fmod(seconds, 60);
}

static double spurt(double seconds) {
    return 100 + seconds + (seconds < 40 ? 0 : 200);
}

static double crawl(double seconds) {
    return 100 + seconds / 86400;
}

static void a_leak_rises_at_once_and_leaks_when_it_has_lasted(void **state) {
    (void)state;
    for (int step = 1; step <= 10; step += 9) {
        assert_int_equal(follow(leak, step, 10).state, RS_TREND_UNKNOWN);
        assert_int_equal(follow(leak, step, 20).state, RS_TREND_RISING);
        assert_int_equal(follow(leak, step, 90).state, RS_TREND_RISING);
        assert_int_equal(follow(leak, step, 110).state, RS_TREND_LEAKING);
        assert_float_equal(follow(leak, step, 400).bytes_per_s, 2, 0.02);
    }
}

static void noise_and_a_crawl_of_years_are_steady(void **state) {
    (void)state;
    assert_int_equal(follow(level, 1, 1000).state, RS_TREND_STEADY);
    assert_int_equal(follow(crawl, 86400, 30 * 86400).state, RS_TREND_STEADY);
}

static void a_cache_stops_leaking_at_the_first_figure_after_its_bound(void **state) {
    (void)state;
    assert_int_equal(follow(bounded, 10, 200).state, RS_TREND_LEAKING);
    assert_int_equal(follow(bounded, 10, 210).state, RS_TREND_RISING);
    assert_int_equal(follow(bounded, 10, 270).state, RS_TREND_STEADY);
}

static void one_step_is_unknown_until_the_next_figure_unless_it_follows_a_rise(void **state) {
    (void)state;
    assert_int_equal(follow(step_up, 10, 100).state, RS_TREND_UNKNOWN);
    assert_int_equal(follow(step_up, 10, 110).state, RS_TREND_STEADY);
    assert_int_equal(follow(spurt, 10, 40).state, RS_TREND_RISING);
}

static void figures_that_come_in_pairs_count_as_one(void **state) {
    (void)state;
    rs_series series = {0};
    const rs_trend_state expected[] = {RS_TREND_UNKNOWN, RS_TREND_UNKNOWN, RS_TREND_RISING};
    for (int pair = 0; pair < 3; pair++) {
        rs_series_add(&series, 20 * pair, 100 + 20 * pair);
        rs_series_add(&series, 20 * pair + 0.1, 99 + 20 * pair);
        assert_int_equal(rs_trend_of(&series, LIMIT, NOISE, &(rs_trend){0}).state, expected[pair]);
    }
}

static void a_sawtooth_is_steady_from_its_third_tooth(void **state) {
    (void)state;
    assert_false(follow(sawtooth, 5, 55).recurs);
    assert_true(follow(sawtooth, 5, 115).recurs);
    assert_int_equal(follow(sawtooth, 5, 115).state, RS_TREND_RISING);
    for (int seconds = 120; seconds < 1000; seconds += 35)
        assert_int_equal(follow(sawtooth, 5, seconds).state, RS_TREND_STEADY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_leak_rises_at_once_and_leaks_when_it_has_lasted),
        cmocka_unit_test(noise_and_a_crawl_of_years_are_steady),
        cmocka_unit_test(a_cache_stops_leaking_at_the_first_figure_after_its_bound),
        cmocka_unit_test(one_step_is_unknown_until_the_next_figure_unless_it_follows_a_rise),
        cmocka_unit_test(figures_that_come_in_pairs_count_as_one),
        cmocka_unit_test(a_sawtooth_is_steady_from_its_third_tooth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
