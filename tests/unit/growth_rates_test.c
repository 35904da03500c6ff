/* The growth rule on seeded services. `./dev bench advice growth` gives its rates on many more. */
#include "service_model.h"
#include "unit.h"

#define RUNS 8

static const double noises[] = {0.02, 0.05};

static void every_leak_is_named_in_time(void **state) {
    (void)state;
    for (model_shape shape = LEAK; shape < MODEL_SHAPES; shape++) {
        for (size_t i = 0; i < RS_COUNT(noises); i++) {
            model_tally tally = model_try(shape, noises[i], i * RUNS, RUNS / 2);
            assert_int_equal(tally.late, 0);
            assert_true(tally.wrong_holder * 20 <= tally.alarmed_surveys);
            assert_true(tally.rate_error / tally.alarmed < 0.1);
        }
    }
}

static void a_leak_of_a_minute_is_named_with_a_quarter_of_it_left(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        model m = model_new(LEAK, seed, noises[seed % 2]);
        m.fill_time = 60;
        m.survey_period = 10;
        m.leak_start = seed % 4 < 2 ? 0 : 100;
        m.duration = m.leak_start + 60;
        model_result result = model_run(&m);
        assert_true(result.alarmed && result.filled_at_alarm > 0);
        assert_true(result.filled_at_alarm <= 0.75);
        assert_int_equal(result.wrong_holder, 0);
    }
}

static void a_steady_service_and_batches_raise_no_alarm(void **state) {
    (void)state;
    for (size_t i = 0; i < RS_COUNT(noises); i++) {
        assert_int_equal(model_try(STEADY, noises[i], 0, RUNS).alarmed, 0);
        assert_int_equal(model_try(BATCH, noises[i], 0, RUNS).alarmed, 0);
    }
}

/* The first slow tooth, and the straight start of a slow warm-up, are a leak for all that anyone can tell. */
static void a_sawtooth_and_a_warm_up_are_quiet_once_they_have_shown_their_shape(void **state) {
    (void)state;
    for (model_shape shape = SAWTOOTH; shape <= WARM_UP; shape += WARM_UP - SAWTOOTH) {
        for (size_t i = 0; i < RS_COUNT(noises); i++) {
            model_tally tally = model_try(shape, noises[i], 0, RUNS);
            assert_int_equal(tally.late, 0);
            assert_true(tally.alarmed_surveys * 200 < tally.surveys);
        }
    }
}

static void an_alarm_is_withdrawn_when_a_cache_reaches_its_bound(void **state) {
    (void)state;
    unsigned alarms = 0;
    for (uint64_t seed = 0; seed < 2 * RUNS; seed++) {
        model m = model_new(BOUNDED, seed, noises[seed % 2]);
        model_result result = model_run(&m);
        alarms += result.alarmed > 0;
        assert_true(result.last_alarm < 1.5 * m.period + 2 * m.survey_period);
    }
    assert_true(alarms >= RUNS / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_leak_is_named_in_time),
        cmocka_unit_test(a_leak_of_a_minute_is_named_with_a_quarter_of_it_left),
        cmocka_unit_test(a_steady_service_and_batches_raise_no_alarm),
        cmocka_unit_test(a_sawtooth_and_a_warm_up_are_quiet_once_they_have_shown_their_shape),
        cmocka_unit_test(an_alarm_is_withdrawn_when_a_cache_reaches_its_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
