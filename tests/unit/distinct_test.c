/* The estimate of distinct values, against the number that the test has put in. */
#include "unit.h"
#include "waste/distinct.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CAPACITY = 1 << 14, GROUPS = 3 };

static uint32_t size_of(uint32_t number) {
    return number % 1000 ? 40 + number % 7 * 8 : 50000;
}

/* Returns their bytes. */
static double add_texts(rs_distinct *distinct, uint32_t group, uint32_t first, uint32_t count) {
    double bytes = 0;
    for (uint32_t number = first; number < first + count; number++) {
        char text[32] = "";
        int length = snprintf(text, sizeof text, "order-%u", number);
        rs_distinct_add(distinct,
                        &(rs_value){rs_hash_contents(1, text, (size_t)length), group, size_of(number)}, 1);
        bytes += size_of(number);
    }
    return bytes;
}

static void it_is_exact_while_all_fit(void **state) {
    (void)state;
    rs_distinct distinct;
    rs_estimate estimates[GROUPS] = {{0}};
    assert_true(rs_distinct_open(&distinct, CAPACITY));
    add_texts(&distinct, 1, 0, 100000);
    rs_distinct_clear(&distinct);
    double bytes = add_texts(&distinct, 1, 0, 5000);
    add_texts(&distinct, 1, 100, 4000);
    add_texts(&distinct, 2, 0, 10);
    rs_distinct_estimate(&distinct, estimates);
    assert_int_equal(estimates[1].bytes, bytes);
    assert_int_equal(estimates[1].values, 5000);
    assert_int_equal(estimates[1].variance, 0);
    assert_int_equal(estimates[2].values, 10);
    rs_distinct_close(&distinct);
}

/* A stride of about 2,000 bytes makes the standard error 1% for the one group, and 3% for the other. */
static void a_sample_is_near_and_takes_no_notice_of_copies(void **state) {
    (void)state;
    for (uint32_t first = 0; first < 5000000; first += 1000000) {
        rs_distinct distinct;
        rs_estimate once[GROUPS] = {{0}};
        rs_estimate twice[GROUPS] = {{0}};
        assert_true(rs_distinct_open(&distinct, CAPACITY));
        double bytes[] = {0, add_texts(&distinct, 1, first, 250000), add_texts(&distinct, 2, first, 25000)};
        rs_distinct_estimate(&distinct, once);
        add_texts(&distinct, 1, first, 250000);
        rs_distinct_estimate(&distinct, twice);
        assert_memory_equal(once, twice, sizeof once);
        assert_true(fabs(once[1].bytes / bytes[1] - 1) < 0.03);
        assert_true(fabs(once[1].values / 250000 - 1) < 0.04);
        assert_true(fabs(once[2].bytes / bytes[2] - 1) < 0.09);
        assert_in_range(1000 * sqrt(once[1].variance) / bytes[1], 4, 12);
        rs_distinct_close(&distinct);
    }
}

static void a_hash_has_each_byte_and_none_beyond(void **state) {
    (void)state;
    char text[40] = "";
    for (size_t length = 1; length <= 24; length++) {
        memset(text, 0, sizeof text);
        uint64_t hash = rs_hash_contents(1, text, length);
        assert_int_not_equal(hash, rs_hash_contents(1, text, length - 1));
        for (size_t at = 0; at < sizeof text; at++) {
            text[at] = 1;
            assert_int_equal(rs_hash_contents(1, text, length) == hash, at >= length);
            text[at] = 0;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_is_exact_while_all_fit),
                                       cmocka_unit_test(a_sample_is_near_and_takes_no_notice_of_copies),
                                       cmocka_unit_test(a_hash_has_each_byte_and_none_beyond)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
