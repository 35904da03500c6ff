#include "perfdata/codec.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { ROUNDS = 20000 };

static unsigned short seed[3] = {2017, 4, 1};

/* Of any length up to the given number of bits, so that small values are as likely as large ones. */
static uint64_t random_number(unsigned bits) {
    uint64_t value = (uint64_t)(uint32_t)jrand48(seed) << 32 | (uint32_t)jrand48(seed);
    return value >> (63 - (unsigned)nrand48(seed) % bits);
}

static uint64_t remainder_of(const char *text) {
    assert_in_range(text[0], 32, 63);
    assert_in_range(text[1], 32, 63);
    return (uint64_t)(text[0] - 32) + 32 * (uint64_t)(text[1] - 32);
}

static void the_examples_of_the_2017_protocol_hold(void **state) {
    (void)state;
    assert_int_equal(rs_word_encode(1 << 20, 1 << 19, 4), UINT64_C(0x1000004000000400) | UINT64_C(1) << 63);
    char row[3] = "";
    rs_matrix_clear(row, 12);
    rs_matrix_set(row, 0);
    rs_matrix_set(row, 5);
    rs_matrix_set(row, 7);
    assert_string_equal(row, "A\"");
}

static void words_and_remainders_give_back_exact_bytes(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t used = random_number(39);
        uint64_t live = random_number(39);
        unsigned flags = (unsigned)nrand48(seed) % 32;
        uint64_t word = rs_word_encode(used, (int64_t)live, flags);
        char rest[RS_REMAINDERS_LENGTH];
        rs_remainders_encode(rest, used, (int64_t)live);
        assert_int_equal(word % (1 << 29) * 1024 + remainder_of(rest), used);
        assert_int_equal((word >> 29) % (1 << 29) * 1024 + remainder_of(rest + 2), live);
        assert_int_equal(word >> 58, flags + 32);
    }
}

static void unknown_live_bytes_differ_from_none(void **state) {
    (void)state;
    assert_int_equal(rs_word_encode(2048, -1, 63), 2 | UINT64_C(31) << 58);
    assert_int_equal(rs_word_encode(2048, 0, 0), 2 | UINT64_C(32) << 58);
}

static void a_huge_size_does_not_spill_into_the_next_field(void **state) {
    (void)state;
    assert_int_equal(rs_word_encode(UINT64_MAX, -1, 0), (1 << 29) - 1);
    assert_int_equal(rs_word_encode(0, INT64_MAX, 0) >> 58, 32);
}

static void rows_give_back_their_sets(void **state) {
    (void)state;
    for (int round = 0; round < 300; round++) {
        uint32_t regions = 1 + (uint32_t)random_number(12);
        bool model[4096] = {false};
        char *row = malloc(rs_matrix_length(regions));
        rs_matrix_clear(row, regions);
        for (uint64_t left = random_number(13); left; left--) {
            uint32_t source = (uint32_t)nrand48(seed) % regions;
            model[source] = true;
            rs_matrix_set(row, source);
        }
        for (uint32_t source = 0; source < regions; source++) {
            assert_in_range(row[source / 6], 32, 95);
            assert_int_equal((row[source / 6] - 32) >> source % 6 & 1, model[source]);
        }
        free(row);
    }
}

static void weights_give_back_their_counts(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t count = round ? random_number(64) : UINT64_MAX;
        char text[RS_WEIGHT_MAX_LENGTH];
        size_t length = rs_weight_encode(text, count);
        uint64_t decoded = 0;
        for (size_t i = length; i-- > 0;) {
            assert_int_equal(text[i] / 32, i + 1 < length ? 2 : 1);
            decoded = decoded * 32 + (uint64_t)(text[i] % 32);
        }
        assert_int_equal(decoded, count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_examples_of_the_2017_protocol_hold),
        cmocka_unit_test(words_and_remainders_give_back_exact_bytes),
        cmocka_unit_test(unknown_live_bytes_differ_from_none),
        cmocka_unit_test(a_huge_size_does_not_spill_into_the_next_field),
        cmocka_unit_test(rows_give_back_their_sets),
        cmocka_unit_test(weights_give_back_their_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
