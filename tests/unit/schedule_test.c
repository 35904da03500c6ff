/* When the agent marks the heap unasked, and what it says when it cannot. */
#include "liveness/schedule.h"
#include "os/clock.h"

#include "unit.h"

#include <string.h>

#define HOUR (3600 * RS_SECOND)
#define GIB (UINT64_C(1) << 30)
#define COUNT_NS (100 * RS_MS)

static const rs_options automatic = {.scan = RS_SCAN_AUTO, .pause_ns = RS_PAUSE_LAST_RESORT};

/* A JVM with a heap of 1 GiB, on two CPUs, with memory to spare. */
static rs_activity at(double seconds) {
    return (rs_activity){.now_ns = (uint64_t)(seconds * RS_SECOND),
                         .cpus = 2,
                         .cpu_ns = 1,
                         .max_bytes = GIB,
                         .tenured_bytes = GIB,
                         .spare_bytes = GIB,
                         .needs_bytes = {20 << 20, 40 << 20}};
}

static rs_activity keeping(double seconds, uint64_t bytes) {
    rs_activity now = at(seconds);
    now.used_bytes = now.kept_bytes = bytes;
    now.pauses = now.now_ns;
    return now;
}

static rs_decision decide(const rs_schedule *schedule, rs_activity now) {
    return rs_schedule_decide(schedule, &automatic, &now, false);
}

/* Carries out what is due. The time that a survey takes is left out. */
static rs_job survey(rs_schedule *schedule, rs_activity now, uint64_t live_bytes, rs_survey_cost cost) {
    rs_decision decision = decide(schedule, now);
    if (decision.job == RS_JOB_NONE)
        return decision.job;
    cost.job = decision.job;
    cost.need = decision.need;
    rs_schedule_began(schedule, &now, decision.job, decision.need);
    if (!cost.failure || cost.counted)
        rs_schedule_found(schedule, &now, RS_JOB_COUNT, live_bytes);
    if (!cost.failure && decision.job == RS_JOB_HOLDERS)
        rs_schedule_found(schedule, &now, RS_JOB_HOLDERS, live_bytes);
    rs_schedule_surveyed(schedule, &now, &cost);
    return decision.job;
}

static const rs_survey_cost costly = {.cpu_ns = RS_SECOND};

static void scans_take_a_thousandth_of_the_time(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    uint64_t spent = 0;
    for (int second = 0; second < 24 * 3600; second++) {
        rs_activity now = keeping(second, 0);
        if (decide(&schedule, now).need == RS_NEED_IN_TURN) {
            spent += 40 * RS_MS;
            rs_schedule_scanned(&schedule, &now, 40 * RS_MS);
        }
    }
    assert_in_range(spent / 24, HOUR / 1100, HOUR / 999);
}

static void an_idle_jvm_is_looked_at_once(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    rs_activity now = at(1);
    now.used_bytes = 100 << 20;
    assert_int_equal(decide(&schedule, now).job, RS_JOB_NONE);
    now.now_ns = 5 * RS_SECOND;
    assert_int_equal(survey(&schedule, now, 50 << 20, costly), RS_JOB_HOLDERS);

    now.now_ns = HOUR;
    now.used_bytes = 101 << 20;
    now.cpu_ns = HOUR / 1000;
    assert_int_equal(decide(&schedule, now).job, RS_JOB_NONE);
    now.wants_holders = true;
    assert_int_equal(decide(&schedule, now).job, RS_JOB_HOLDERS);
    now.wants_holders = false;
    now.watched = true;
    assert_int_equal(decide(&schedule, now).job, RS_JOB_HOLDERS);
    now.watched = false;
    now.used_bytes = 120 << 20;
    assert_int_equal(decide(&schedule, now).job, RS_JOB_HOLDERS);
    assert_int_equal(rs_schedule_decide(&schedule, &(rs_options){.scan = RS_SCAN_OFF}, &now, false).job,
                     RS_JOB_NONE);
}

static void a_survey_that_somebody_waits_for_does_not_yield_even_in_its_turn(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    rs_activity now = at(5);
    assert_false(decide(&schedule, now).pressing);
    now.watched = true;
    assert_true(decide(&schedule, now).pressing);
    assert_int_equal(rs_schedule_decide(&schedule, &automatic, &now, true).job, RS_JOB_HOLDERS);
}

typedef struct course {
    uint64_t surveys, cpu_ns;
    uint64_t last_live_bytes, last_holders_bytes;
    uint64_t longest_lag_bytes; /* by which more was live than the last survey showed */
} course;

typedef struct heap_model {
    uint64_t (*kept)(double seconds), (*live)(double seconds);
    uint64_t holders_ns; /* more than a count takes */
    double cpus;
} heap_model;

static course follow_model(heap_model heap, uint64_t seconds) {
    course result = {0};
    rs_schedule schedule = rs_schedule_start(0);
    for (uint64_t tenth = 0; tenth < seconds * 10; tenth++) {
        rs_activity now = keeping((double)tenth / 10, heap.kept((double)tenth / 10));
        uint64_t live = heap.live((double)tenth / 10);
        now.cpus = heap.cpus;
        if (result.surveys > 1 && live > result.last_live_bytes + result.longest_lag_bytes)
            result.longest_lag_bytes = live - result.last_live_bytes;
        uint64_t cpu_ns = COUNT_NS + (decide(&schedule, now).job == RS_JOB_HOLDERS ? heap.holders_ns : 0);
        rs_job job = survey(&schedule, now, live, (rs_survey_cost){.cpu_ns = cpu_ns});
        if (job == RS_JOB_NONE)
            continue;
        result.last_live_bytes = live;
        result.last_holders_bytes = job == RS_JOB_HOLDERS ? live : result.last_holders_bytes;
        result.surveys++;
        result.cpu_ns += cpu_ns;
    }
    return result;
}

static course follow(uint64_t seconds, uint64_t (*kept)(double), uint64_t (*live)(double)) {
    return follow_model((heap_model){kept, live, COUNT_NS, 2}, seconds);
}

static uint64_t steady(double seconds) {
    (void)seconds;
    return GIB / 5;
}

static uint64_t crowded(double seconds) {
    (void)seconds;
    return GIB / 4 * 3;
}

static uint64_t leak(double seconds) {
    return (uint64_t)(seconds / 60 * GIB);
}

static uint64_t slow_leak(double seconds) {
    return GIB / 10 + (uint64_t)(seconds * 0.003 * GIB);
}

static uint64_t fills_half(double seconds) {
    return leak(seconds < 30 ? seconds : 30);
}

static uint64_t sawtooth(double seconds) {
    return GIB / 5 + (uint64_t)(seconds * 1000) % 20000 * GIB / 2 / 20000;
}

/* No heap can do this for long. */
static uint64_t endless_rise(double seconds) {
    return (uint64_t)(seconds * GIB);
}

static void a_steady_heap_costs_a_thousandth_of_the_cpus_or_of_the_quota(void **state) {
    (void)state;
    assert_in_range(follow(36000, steady, steady).cpu_ns / 10, 2 * HOUR / 1100, 2 * HOUR / 950);
    assert_in_range(follow_model((heap_model){steady, steady, COUNT_NS, 0.25}, 72000).cpu_ns / 20,
                    HOUR / 4 / 1100, HOUR / 4 / 950);
}

static void the_largest_heap_has_its_turn_every_two_hours(void **state) {
    (void)state;
    assert_true(follow_model((heap_model){steady, steady, 100 * RS_SECOND, 2}, 7 * 3600).surveys >= 4);
}

static void the_figures_follow_a_leak(void **state) {
    (void)state;
    course filling = follow(60, leak, leak);
    assert_true(filling.last_live_bytes > GIB / 100 * 95);
    assert_true(filling.longest_lag_bytes < GIB / 100 * 11);
    assert_true(follow_model((heap_model){slow_leak, slow_leak, 0, 2}, 35).surveys >= 4);
}

static void a_rise_is_followed_though_garbage_hides_it(void **state) {
    (void)state;
    heap_model heap = {crowded, fills_half, 0, 2};
    assert_true(follow_model(heap, 90).longest_lag_bytes < GIB / 100 * 11);
    assert_in_range(follow_model(heap, 60).surveys - follow_model(heap, 30).surveys, 1, 2);
}

static void costly_holders_hold_no_count_up_and_are_made_good_later(void **state) {
    (void)state;
    course filling = follow_model((heap_model){leak, leak, 5 * RS_SECOND, 2}, 60);
    assert_true(filling.longest_lag_bytes < GIB / 100 * 11);
    assert_in_range(filling.cpu_ns - 5 * RS_SECOND, 10 * RS_SECOND, 60 * RS_SECOND / 4);
    heap_model half = {fills_half, fills_half, 5 * RS_SECOND, 2};
    assert_true(follow_model(half, 35).last_holders_bytes < GIB / 5);
    assert_int_equal(follow_model(half, 60).last_holders_bytes, GIB / 2);
}

static void what_comes_and_goes_is_not_chased_beyond_half_the_reserve(void **state) {
    (void)state;
    /* Each turn may climb once to the top. */
    uint64_t most_ns = follow(3600, steady, steady).cpu_ns + 15 * RS_SECOND + HOUR / 2000;
    assert_in_range(follow(3600, sawtooth, steady).cpu_ns, 1, most_ns + RS_SECOND);
    assert_in_range(follow(3600, sawtooth, sawtooth).cpu_ns, 1, most_ns + RS_SECOND);
}

static void urgency_takes_a_quarter_of_a_cpu_for_a_bounded_time(void **state) {
    (void)state;
    assert_in_range(follow(60, endless_rise, endless_rise).cpu_ns, 5 * RS_SECOND, (15 + 2) * RS_SECOND);
    assert_true(follow(24 * 3600, endless_rise, endless_rise).cpu_ns <
                31 * RS_SECOND + 24 * HOUR / 2000 + 2 * 24 * HOUR / 1000);
}

/* A busy JVM whose turns are 12 minutes apart. Its figures settle the verdict from 15 s on, if at all, for
 * two minutes or as long as they cover. Returns the seconds for which they did not. */
static unsigned follow_verdict(bool settles, unsigned *surveys) {
    rs_schedule schedule = rs_schedule_start(0);
    uint64_t until_ns = 1;
    unsigned open = 0;
    for (int second = 3; second < 3600; second++) {
        rs_activity now = keeping(second, GIB / 5);
        now.settled_until_ns = until_ns;
        if (survey(&schedule, now, GIB / 5, (rs_survey_cost){.cpu_ns = 1440 * RS_MS}) != RS_JOB_NONE) {
            ++*surveys;
            if (settles && second >= 3 + 15)
                until_ns = now.now_ns + (second > 123 ? (uint64_t)second - 3 : 120) * RS_SECOND;
        }
        open += until_ns < now.now_ns;
    }
    return open;
}

static void costly_surveys_settle_the_verdict_soon_and_keep_it_so(void **state) {
    (void)state;
    unsigned surveys = 0;
    assert_in_range(follow_verdict(true, &surveys), 15, 20);
    assert_in_range(surveys, 5, 12);
}

static void a_verdict_that_never_settles_gets_ever_fewer_surveys(void **state) {
    (void)state;
    unsigned surveys = 0;
    follow_verdict(false, &surveys);
    assert_in_range(surveys, 10, 16);
}

static void assert_reason(const rs_schedule *schedule, rs_activity now, bool surveying, const char *text) {
    assert_string_equal(rs_schedule_decide(schedule, &automatic, &now, surveying).reason, text);
}

static void a_survey_without_figures_is_followed_by_a_count_and_then_by_holders(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    assert_int_equal(survey(&schedule, at(5), 0, (rs_survey_cost){.failure = "too fast"}), RS_JOB_HOLDERS);
    assert_reason(&schedule, at(5.1), false, "the last survey gave no figures: too fast");
    assert_int_equal(survey(&schedule, at(5.1), GIB / 10, costly), RS_JOB_COUNT);
    assert_reason(&schedule, at(5.2), false, "the last survey gave no holders: too fast");
    assert_int_equal(survey(&schedule, at(5.2), GIB / 10, costly), RS_JOB_HOLDERS);
    assert_reason(&schedule, at(5.3), false, "");
    assert_int_equal(decide(&schedule, at(5.3)).job, RS_JOB_NONE);
}

static void surveys_that_keep_failing_wait_for_their_turn_or_a_fuller_heap(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    unsigned tries = 0;
    for (int second = 5; second < 100; second++)
        tries += survey(&schedule, keeping(second, GIB / 2), 0,
                        (rs_survey_cost){.cpu_ns = 4 * RS_SECOND, .failure = "too fast"}) != RS_JOB_NONE;
    assert_in_range(tries, 3, 5);
    assert_int_not_equal(decide(&schedule, keeping(100, GIB / 4 * 3)).job, RS_JOB_NONE);
}

static void a_long_failure_does_not_lock_an_urgent_survey_out(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    survey(&schedule, keeping(5, GIB / 5), GIB / 5, costly);
    survey(&schedule, keeping(6, GIB / 2), 0,
           (rs_survey_cost){.cpu_ns = 10 * RS_SECOND, .failure = "too fast"});
    survey(&schedule, keeping(7, GIB / 2), 0,
           (rs_survey_cost){.cpu_ns = 10 * RS_SECOND, .failure = "too fast"});
    assert_int_equal(decide(&schedule, keeping(8, GIB / 4 * 3)).need, RS_NEED_URGENT);
}

static void figures_are_late_ten_seconds_after_the_heap_has_filled(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    survey(&schedule, keeping(3, GIB / 5), GIB / 5, costly);
    survey(&schedule, keeping(4, GIB / 3), GIB / 3, (rs_survey_cost){.cpu_ns = 5 * RS_SECOND});
    survey(&schedule, keeping(5, GIB / 2), GIB / 2, (rs_survey_cost){.cpu_ns = 5 * RS_SECOND});
    assert_reason(&schedule, keeping(14, GIB / 4 * 3), false, "");
    assert_reason(&schedule, keeping(15, GIB / 2), false, "");
    assert_reason(
        &schedule, keeping(15, GIB / 4 * 3), false,
        "collections leave more in use than at the last survey, and surveys have had their share of the "
        "CPU for now");
    assert_reason(
        &schedule, keeping(15, GIB / 4 * 3), true,
        "collections leave more in use than at the last survey, and the one under way has not caught up");
    assert_int_equal(survey(&schedule, keeping(60, GIB / 4 * 3), GIB / 4 * 3, costly), RS_JOB_HOLDERS);
    assert_reason(&schedule, keeping(90, GIB / 4 * 3), false, "");
}

static rs_activity sparing(double seconds, uint64_t mib) {
    rs_activity now = at(seconds);
    now.spare_bytes = mib << 20;
    return now;
}

static void short_of_memory_it_does_less_and_says_why(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    assert_int_equal(decide(&schedule, sparing(5, 10)).job, RS_JOB_NONE);
    assert_reason(&schedule, sparing(5, 10), false,
                  "marking the heap needs 21 MiB to spare, and there are 10");
    assert_int_equal(survey(&schedule, sparing(6, 30), GIB / 5, costly), RS_JOB_COUNT);
    assert_reason(&schedule, sparing(7, 30), false,
                  "measuring the holders needs 41 MiB to spare, and there are 30");
    assert_int_equal(decide(&schedule, sparing(7, 30)).job, RS_JOB_NONE);

    rs_survey_cost lack = {.failure = "no room", .counted = true, .out_of_room = true};
    assert_int_equal(survey(&schedule, sparing(8, 48), GIB / 5, lack), RS_JOB_HOLDERS);
    assert_int_equal(decide(&schedule, sparing(9, 50)).job, RS_JOB_NONE);
    assert_reason(&schedule, sparing(9, 50), false,
                  "measuring the holders needs 61 MiB to spare, and there are 50");
    assert_int_equal(decide(&schedule, sparing(10, 64)).job, RS_JOB_HOLDERS);
}

static rs_activity thrashing(double seconds) {
    rs_activity now = keeping(seconds, GIB / 20 * 19);
    now.lost = (rs_lost_time){.span_ns = 10 * RS_SECOND, .paused_ns = 6 * RS_SECOND, .longest_ns = RS_SECOND};
    now.scan_pause_ns = 2 * RS_SECOND;
    return now;
}

static bool is_last_resort(const rs_schedule *schedule, rs_activity now) {
    return decide(schedule, now).job == RS_JOB_LAST_RESORT;
}

static void only_a_jvm_that_thrashes_and_has_no_holders_gets_the_last_resort(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    rs_activity now = thrashing(20);
    assert_true(is_last_resort(&schedule, now));
    assert_int_equal(decide(&schedule, now).pause_limit_ns, 3 * RS_SECOND);
    assert_int_equal(rs_schedule_decide(&schedule, &(rs_options){.pause_ns = 0}, &now, false).job,
                     RS_JOB_HOLDERS);
    now.lost.paused_ns = 4 * RS_SECOND;
    assert_false(is_last_resort(&schedule, now));
    now.lost.stalled_ns = 2 * RS_SECOND;
    assert_true(is_last_resort(&schedule, now));
    now.scan_pause_ns = 4 * RS_SECOND;
    assert_false(is_last_resort(&schedule, now));
    now = thrashing(20);
    now.kept_bytes = GIB / 2;
    assert_false(is_last_resort(&schedule, now));
    now = thrashing(20);
    now.lost.longest_ns = now.lost.paused_ns;
    assert_false(is_last_resort(&schedule, now));

    now = thrashing(20);
    rs_schedule_tried_last_resort(&schedule, &now, true);
    assert_false(is_last_resort(&schedule, thrashing(619)));
    assert_true(is_last_resort(&schedule, thrashing(620)));
    rs_schedule_found(&schedule, &now, RS_JOB_HOLDERS, now.kept_bytes);
    assert_false(is_last_resort(&schedule, thrashing(3600)));
}

static void a_last_resort_that_paused_nothing_is_tried_twice_more(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    const double tries[] = {20, 30, 40, 640, 650};
    for (size_t i = 0; i + 1 < RS_COUNT(tries); i++) {
        rs_activity now = thrashing(tries[i]);
        rs_schedule_tried_last_resort(&schedule, &now, false);
        assert_false(is_last_resort(&schedule, thrashing(tries[i + 1] - 1)));
        assert_true(is_last_resort(&schedule, thrashing(tries[i + 1])));
    }
}

static void a_full_collection_says_what_to_expect(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    survey(&schedule, keeping(5, 400 << 20), 100 << 20, costly);
    rs_activity now = keeping(6, 800 << 20);
    assert_int_equal((rs_schedule_expected(&schedule, &now) + 1) >> 20, 200);
    now.after_full = (rs_live_bound){1, now.now_ns, 500 << 20};
    assert_int_equal(rs_schedule_expected(&schedule, &now), 500 << 20);
    now.used_bytes = 50 << 20;
    assert_int_equal(rs_schedule_expected(&schedule, &now), 50 << 20);
}

static void a_count_that_a_full_collection_contradicts_says_what_it_missed(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    rs_activity now = keeping(5, 500 << 20);
    rs_schedule_began(&schedule, &now, RS_JOB_COUNT, RS_NEED_IN_TURN);
    rs_schedule_found(&schedule, &now, RS_JOB_COUNT, 100 << 20);
    assert_reason(&schedule, now, false, "");
    now.after_full = (rs_live_bound){1, now.now_ns, 500 << 20};
    rs_schedule_found(&schedule, &now, RS_JOB_COUNT, 100 << 20);
    assert_reason(&schedule, now, false,
                  "the last survey missed about 400 MiB that a full collection has kept");
    rs_schedule_found(&schedule, &now, RS_JOB_COUNT, 460 << 20);
    assert_reason(&schedule, now, false, "");
}

static void a_survey_starves_without_cpu_or_amid_pauses_but_not_under_a_quota(void **state) {
    (void)state;
    assert_false(rs_is_starved(&(rs_survey_progress){19 * RS_SECOND, 0, 4 * RS_SECOND, false}));
    assert_true(rs_is_starved(&(rs_survey_progress){21 * RS_SECOND, RS_SECOND / 2, 0, false}));
    assert_false(rs_is_starved(&(rs_survey_progress){21 * RS_SECOND, RS_SECOND / 2, 0, true}));
    assert_false(rs_is_starved(&(rs_survey_progress){21 * RS_SECOND, RS_SECOND, 10 * RS_SECOND, false}));
    assert_true(rs_is_starved(&(rs_survey_progress){10 * RS_SECOND, RS_SECOND, 6 * RS_SECOND, false}));
}

/* A survey begins at that time, and has not ended so many seconds later. */
static bool is_outrun(rs_schedule schedule, rs_job job, rs_activity began, double seconds,
                      uint64_t kept_bytes) {
    rs_schedule_began(&schedule, &began, job, RS_NEED_URGENT);
    rs_activity now = keeping((double)began.now_ns / RS_SECOND + seconds, kept_bytes);
    return rs_schedule_is_outrun(&schedule, &now);
}

static void holders_give_way_until_a_fast_rise_has_been_counted_three_times(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    assert_true(is_outrun(schedule, RS_JOB_HOLDERS, keeping(3, GIB / 8), 11, GIB / 4));
    assert_false(is_outrun(schedule, RS_JOB_HOLDERS, keeping(3, GIB / 8), 9, GIB / 4));
    assert_false(is_outrun(schedule, RS_JOB_HOLDERS, keeping(3, GIB / 8), 100, GIB / 5));
    assert_false(is_outrun(schedule, RS_JOB_COUNT, keeping(3, GIB / 8), 11, GIB / 4));
    for (unsigned count = 1; count <= 4; count++) {
        rs_activity now = keeping(10.0 * count, GIB / 8 * count);
        assert_int_equal(survey(&schedule, now, now.kept_bytes, costly), RS_JOB_HOLDERS);
        /* From the second count on the rate is known, though garbage should hide the rise. */
        assert_int_equal(is_outrun(schedule, RS_JOB_HOLDERS, now, 11, count == 1 ? GIB : 0), count < 4);
    }
}

static void garbage_alone_does_not_take_the_holders_from_a_steady_heap(void **state) {
    (void)state;
    rs_schedule schedule = rs_schedule_start(0);
    survey(&schedule, keeping(3, GIB / 8), GIB / 8, costly);
    assert_int_equal(survey(&schedule, keeping(13, GIB / 4), GIB / 8, costly), RS_JOB_HOLDERS);
    assert_false(is_outrun(schedule, RS_JOB_HOLDERS, keeping(30, GIB / 4), 60, GIB / 4 * 3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scans_take_a_thousandth_of_the_time),
        cmocka_unit_test(an_idle_jvm_is_looked_at_once),
        cmocka_unit_test(a_survey_that_somebody_waits_for_does_not_yield_even_in_its_turn),
        cmocka_unit_test(a_steady_heap_costs_a_thousandth_of_the_cpus_or_of_the_quota),
        cmocka_unit_test(the_largest_heap_has_its_turn_every_two_hours),
        cmocka_unit_test(the_figures_follow_a_leak),
        cmocka_unit_test(a_rise_is_followed_though_garbage_hides_it),
        cmocka_unit_test(costly_holders_hold_no_count_up_and_are_made_good_later),
        cmocka_unit_test(what_comes_and_goes_is_not_chased_beyond_half_the_reserve),
        cmocka_unit_test(urgency_takes_a_quarter_of_a_cpu_for_a_bounded_time),
        cmocka_unit_test(costly_surveys_settle_the_verdict_soon_and_keep_it_so),
        cmocka_unit_test(a_verdict_that_never_settles_gets_ever_fewer_surveys),
        cmocka_unit_test(a_survey_without_figures_is_followed_by_a_count_and_then_by_holders),
        cmocka_unit_test(surveys_that_keep_failing_wait_for_their_turn_or_a_fuller_heap),
        cmocka_unit_test(a_long_failure_does_not_lock_an_urgent_survey_out),
        cmocka_unit_test(figures_are_late_ten_seconds_after_the_heap_has_filled),
        cmocka_unit_test(short_of_memory_it_does_less_and_says_why),
        cmocka_unit_test(only_a_jvm_that_thrashes_and_has_no_holders_gets_the_last_resort),
        cmocka_unit_test(a_last_resort_that_paused_nothing_is_tried_twice_more),
        cmocka_unit_test(a_count_that_a_full_collection_contradicts_says_what_it_missed),
        cmocka_unit_test(a_survey_starves_without_cpu_or_amid_pauses_but_not_under_a_quota),
        cmocka_unit_test(holders_give_way_until_a_fast_rise_has_been_counted_three_times),
        cmocka_unit_test(garbage_alone_does_not_take_the_holders_from_a_steady_heap),
        cmocka_unit_test(a_full_collection_says_what_to_expect)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
