/* A survey's share of a CPU quota. */
#include "survey/pacer.h"

#include "unit.h"

#define QUOTA 0.5

static double share_after(rs_cpu_share *share, int periods, double application_cpus, bool throttled) {
    while (periods--)
        rs_cpu_share_learn(share, application_cpus, throttled);
    return rs_cpu_share_cpus(share, QUOTA);
}

static void it_takes_less_than_half_of_what_is_left_at_once(void **state) {
    (void)state;
    rs_cpu_share share = rs_cpu_share_start(QUOTA);
    assert_true(share_after(&share, 0, 0, false) < QUOTA / 8);
    for (int tenths = 0; tenths < 9; tenths++) {
        double application = QUOTA * tenths / 10;
        assert_true(share_after(&share, 1, application, false) < (QUOTA - application) / 2);
        assert_true(share_after(&share, 50, application, false) > (QUOTA - application) / 3);
    }
}

static void it_backs_off_while_the_group_is_throttled_and_comes_back(void **state) {
    (void)state;
    rs_cpu_share share = rs_cpu_share_start(QUOTA);
    double calm = share_after(&share, 100, 0, false);
    assert_true(share_after(&share, 1, 0, true) < calm * 0.51);
    assert_true(share_after(&share, 10, 0, true) == QUOTA / 32);
    assert_true(share_after(&share, 20, 0, false) > calm * 0.99);
}

static void a_burst_is_remembered_for_some_periods(void **state) {
    (void)state;
    rs_cpu_share share = rs_cpu_share_start(QUOTA);
    share_after(&share, 100, 0, false);
    share_after(&share, 1, QUOTA * 0.9, false);
    assert_true(share_after(&share, 3, 0, false) < QUOTA / 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_takes_less_than_half_of_what_is_left_at_once),
        cmocka_unit_test(it_backs_off_while_the_group_is_throttled_and_comes_back),
        cmocka_unit_test(a_burst_is_remembered_for_some_periods)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
