/* When automatic scans run, and what they are expected to cost. */
#include "liveness/schedule.h"
#include "os/clock.h"
#include "scan/forecast.h"

#include "unit.h"

#define HOUR (3600 * RS_SECOND)

static const rs_options automatic = {.scan = RS_SCAN_AUTO};

/* The time spent in an hour's scans of a JVM that collects every second. */
static uint64_t time_in_scans(uint64_t duration_ns, bool finishes) {
    rs_schedule schedule = rs_schedule_start(0);
    uint64_t spent = 0;
    for (rs_activity now = {0}; now.now_ns < 24 * HOUR; now.now_ns += RS_SECOND, now.pauses++) {
        if (rs_schedule_due(&schedule, &automatic, &now)) {
            spent += duration_ns;
            rs_schedule_scanned(&schedule, &now, duration_ns, finishes);
        }
    }
    return spent / 24;
}

static void scans_take_a_thousandth_of_the_time_and_back_off(void **state) {
    (void)state;
    assert_in_range(time_in_scans(40 * RS_MS, true), HOUR / 1100, HOUR / 999);
    assert_in_range(time_in_scans(40 * RS_MS, false), 1, HOUR / 30000);
}

static void an_idle_jvm_is_looked_at_once(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    rs_activity now = {.now_ns = RS_SECOND, .used_bytes = 100 << 20};
    assert_false(rs_schedule_due(&schedule, &automatic, &now));
    now.now_ns = 5 * RS_SECOND;
    assert_true(rs_schedule_due(&schedule, &automatic, &now));
    rs_schedule_surveyed(&schedule, &now, RS_SECOND, 2);

    rs_activity busy = {.now_ns = 100 * RS_SECOND, .pauses = 2};
    assert_false(rs_schedule_due(&schedule, &automatic, &busy));
    busy.now_ns = 105 * RS_SECOND;
    assert_true(rs_schedule_due(&schedule, &automatic, &busy));

    rs_activity idle = {.now_ns = HOUR, .used_bytes = 101 << 20, .cpu_ns = HOUR / 1000};
    assert_false(rs_schedule_due(&schedule, &automatic, &idle));
    idle.used_bytes = 120 << 20;
    assert_true(rs_schedule_due(&schedule, &automatic, &idle));
    assert_false(rs_schedule_due(&schedule, &(rs_options){.scan = RS_SCAN_OFF}, &idle));
}

static void a_forecast_follows_the_last_scan(void **state) {
    (void)state;
    rs_forecast forecast = {0};
    rs_load load = {.bytes = 1e8, .threads = 80, .workers = 2};
    rs_forecast_learn(&forecast, &load, 45 * RS_MS, 40 * RS_MS);
    assert_in_range(rs_forecast_pause(&forecast, &load), 44 * RS_MS, 46 * RS_MS);
    load.bytes *= 2;
    assert_in_range(rs_forecast_pause(&forecast, &load), 84 * RS_MS, 86 * RS_MS);

    /* A quarter was marked in the time allowed. */
    rs_forecast_learn_limit(&forecast, &load, 55 * RS_MS, 50 * RS_MS, 50000000);
    assert_in_range(rs_forecast_pause(&forecast, &load), 204 * RS_MS, 206 * RS_MS);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(scans_take_a_thousandth_of_the_time_and_back_off),
                                       cmocka_unit_test(an_idle_jvm_is_looked_at_once),
                                       cmocka_unit_test(a_forecast_follows_the_last_scan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
