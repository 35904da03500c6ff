/* When the agent marks the heap unasked. */
#include "liveness/schedule.h"
#include "os/clock.h"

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
    rs_schedule_began(&schedule, &now, false);
    rs_schedule_surveyed(
        &schedule, &now,
        &(rs_survey_cost){.cpu_ns = RS_SECOND / 5, .wall_ns = RS_SECOND, .cpus = 2, .finished = true});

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

#define GIB (UINT64_C(1) << 30)

typedef struct course {
    uint64_t surveys, cpu_ns;
    uint64_t last_live_bytes, last_holders_bytes;
    uint64_t longest_lag_bytes; /* by which the heap was fuller than the last survey showed */
} course;

#define COUNT_NS (100 * RS_MS)

/* Surveys of a heap of 1 GiB, in which kept(seconds) is left after each collection. The time that they take
 * is left out, since a recount can come in between. */
static course follow_at(uint64_t holders_ns, uint64_t seconds, uint64_t (*kept)(double), bool garbage) {
    course result = {0};
    rs_schedule schedule = rs_schedule_start(0);
    rs_activity now = {.max_bytes = GIB};
    for (; now.now_ns < seconds * RS_SECOND; now.now_ns += 100 * RS_MS, now.pauses++) {
        now.used_bytes = now.kept_bytes = kept((double)now.now_ns / RS_SECOND);
        if (result.surveys && now.kept_bytes > result.last_live_bytes + result.longest_lag_bytes)
            result.longest_lag_bytes = now.kept_bytes - result.last_live_bytes;
        bool urgent = rs_schedule_urgent(&schedule, &automatic, &now);
        if (!urgent && !rs_schedule_due(&schedule, &automatic, &now))
            continue;
        rs_schedule_began(&schedule, &now, urgent);
        result.last_live_bytes = garbage ? GIB / 5 : now.kept_bytes;
        bool brief = urgent && rs_schedule_brief(&schedule, &now);
        uint64_t cpu_ns = COUNT_NS + (brief ? 0 : holders_ns);
        result.last_holders_bytes = brief ? result.last_holders_bytes : result.last_live_bytes;
        rs_schedule_counted(&schedule, &now, result.last_live_bytes);
        rs_schedule_pay_count(&schedule, COUNT_NS);
        rs_schedule_surveyed(&schedule, &now,
                             &(rs_survey_cost){cpu_ns, 0, cpu_ns - COUNT_NS, 2, urgent, brief, true, false});
        result.surveys++;
        result.cpu_ns += cpu_ns;
    }
    return result;
}

static course follow(uint64_t seconds, uint64_t (*kept)(double), bool garbage) {
    return follow_at(COUNT_NS, seconds, kept, garbage);
}

static uint64_t steady(double seconds) {
    (void)seconds;
    return GIB / 2;
}

static uint64_t leak(double seconds) {
    return (uint64_t)(seconds / 60 * GIB);
}

static uint64_t sawtooth(double seconds) {
    return GIB / 5 + (uint64_t)(seconds * 1000) % 20000 * GIB / 2 / 20000;
}

/* No heap can do this for long. */
static uint64_t endless_rise(double seconds) {
    return (uint64_t)(seconds * GIB);
}

static void a_steady_heap_costs_a_thousandth_of_the_cpus(void **state) {
    (void)state;
    assert_in_range(follow(3600, steady, false).cpu_ns, 2 * HOUR / 1100, 2 * HOUR / 950);
}

static void the_figures_follow_a_leak(void **state) {
    (void)state;
    course filling = follow(60, leak, false);
    assert_true(filling.last_live_bytes > GIB / 100 * 95);
    assert_true(filling.longest_lag_bytes < GIB / 100 * 11);
}

static void a_rise_is_followed_though_garbage_hides_it(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    rs_activity now = {.max_bytes = GIB, .used_bytes = GIB, .kept_bytes = GIB / 4 * 3};
    uint64_t counted = 0;
    unsigned after_the_rise = 0;
    for (; now.now_ns < 90 * RS_SECOND; now.now_ns += 100 * RS_MS, now.pauses++) {
        double seconds = (double)now.now_ns / RS_SECOND;
        uint64_t live = leak(seconds < 40 ? seconds : 40);
        assert_true(seconds < 15 || live - counted < GIB / 100 * 11);
        bool urgent = rs_schedule_urgent(&schedule, &automatic, &now);
        if (!urgent && !rs_schedule_due(&schedule, &automatic, &now))
            continue;
        rs_schedule_began(&schedule, &now, urgent);
        rs_schedule_counted(&schedule, &now, counted = live);
        rs_schedule_surveyed(
            &schedule, &now,
            &(rs_survey_cost){
                .cpu_ns = seconds < 10 ? 0 : RS_SECOND, .cpus = 2, .urgent = urgent, .finished = true});
        after_the_rise += seconds > 40;
    }
    assert_in_range(after_the_rise, 1, 2);
}

static void an_overtaken_survey_is_followed_by_a_brief_one_and_then_by_holders(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    rs_activity now = {.now_ns = 5 * RS_SECOND, .max_bytes = GIB};
    rs_schedule_began(&schedule, &now, false);
    rs_schedule_surveyed(&schedule, &now, &(rs_survey_cost){.cpus = 2, .uncounted = true});
    assert_true(rs_schedule_urgent(&schedule, &automatic, &now) && rs_schedule_brief(&schedule, &now));
    rs_schedule_began(&schedule, &now, true);
    rs_schedule_counted(&schedule, &now, GIB / 10);
    rs_schedule_surveyed(&schedule, &now,
                         &(rs_survey_cost){.cpus = 2, .urgent = true, .brief = true, .finished = true});
    assert_true(rs_schedule_urgent(&schedule, &automatic, &now) && !rs_schedule_brief(&schedule, &now));
}

static void a_recount_that_gave_no_figures_is_tried_again(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    rs_activity now = {.now_ns = 5 * RS_SECOND, .kept_bytes = GIB / 2, .max_bytes = GIB};
    rs_schedule_began(&schedule, &now, true);
    assert_false(rs_schedule_urgent(&schedule, &automatic, &now));
    rs_schedule_missed(&schedule);
    assert_true(rs_schedule_urgent(&schedule, &automatic, &now));
    rs_schedule_surveyed(&schedule, &now, &(rs_survey_cost){.cpus = 2, .finished = true, .uncounted = true});
    assert_true(rs_schedule_urgent(&schedule, &automatic, &now) && rs_schedule_brief(&schedule, &now));
}

static void figures_are_late_ten_seconds_after_the_heap_has_filled(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    rs_activity now = {.now_ns = 5 * RS_SECOND, .kept_bytes = GIB / 2, .max_bytes = GIB};
    rs_schedule_began(&schedule, &now, true);
    rs_schedule_counted(&schedule, &now, GIB / 2);
    rs_schedule_pay_count(&schedule, 5 * RS_SECOND);
    assert_false(rs_schedule_urgent(&schedule, &automatic, &now) || rs_schedule_late(&schedule, HOUR));

    now.kept_bytes = GIB / 4 * 3;
    assert_false(rs_schedule_urgent(&schedule, &automatic, &now) ||
                 rs_schedule_late(&schedule, 14 * RS_SECOND));
    assert_true(rs_schedule_late(&schedule, 15 * RS_SECOND));
    now.kept_bytes = GIB / 2;
    assert_false(rs_schedule_urgent(&schedule, &automatic, &now) || rs_schedule_late(&schedule, HOUR));

    now = (rs_activity){.now_ns = 60 * RS_SECOND, .kept_bytes = GIB / 4 * 3, .max_bytes = GIB};
    assert_true(rs_schedule_urgent(&schedule, &automatic, &now));
    rs_schedule_began(&schedule, &now, true);
    assert_false(rs_schedule_urgent(&schedule, &automatic, &now));
    assert_true(rs_schedule_late(&schedule, 70 * RS_SECOND));
    rs_schedule_counted(&schedule, &now, now.kept_bytes);
    assert_false(rs_schedule_late(&schedule, HOUR));
}

static uint64_t fills_half(double seconds) {
    return leak(seconds < 30 ? seconds : 30);
}

static void costly_holders_hold_no_count_up_and_are_made_good_later(void **state) {
    (void)state;
    course filling = follow_at(5 * RS_SECOND, 60, leak, false);
    assert_true(filling.longest_lag_bytes < GIB / 100 * 11);
    assert_in_range(filling.cpu_ns, 10 * RS_SECOND, 60 * RS_SECOND / 4);
    assert_true(follow_at(5 * RS_SECOND, 35, fills_half, false).last_holders_bytes < GIB / 10);
    assert_int_equal(follow_at(5 * RS_SECOND, 60, fills_half, false).last_holders_bytes, GIB / 2);
}

static void what_comes_and_goes_is_not_chased(void **state) {
    (void)state;
    /* One out of turn in each turn, and those of the first climb. */
    uint64_t most = 2 * follow(3600, steady, false).surveys + 8;
    assert_in_range(follow(3600, sawtooth, true).surveys, 1, most);
    assert_in_range(follow(3600, sawtooth, false).surveys, 1, most);
}

static void urgency_takes_a_quarter_of_a_cpu_for_a_bounded_time(void **state) {
    (void)state;
    assert_in_range(follow(60, endless_rise, false).cpu_ns, 5 * RS_SECOND, 15 * RS_SECOND);
    assert_true(follow(24 * 3600, endless_rise, false).cpu_ns <
                31 * RS_SECOND + 24 * HOUR / 2000 + 2 * 24 * HOUR / 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scans_take_a_thousandth_of_the_time_and_back_off),
        cmocka_unit_test(an_idle_jvm_is_looked_at_once),
        cmocka_unit_test(a_steady_heap_costs_a_thousandth_of_the_cpus),
        cmocka_unit_test(the_figures_follow_a_leak),
        cmocka_unit_test(a_rise_is_followed_though_garbage_hides_it),
        cmocka_unit_test(an_overtaken_survey_is_followed_by_a_brief_one_and_then_by_holders),
        cmocka_unit_test(a_recount_that_gave_no_figures_is_tried_again),
        cmocka_unit_test(figures_are_late_ten_seconds_after_the_heap_has_filled),
        cmocka_unit_test(costly_holders_hold_no_count_up_and_are_made_good_later),
        cmocka_unit_test(what_comes_and_goes_is_not_chased),
        cmocka_unit_test(urgency_takes_a_quarter_of_a_cpu_for_a_bounded_time)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
