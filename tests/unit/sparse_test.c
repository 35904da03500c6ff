/* Sparse reservations against the account. */
#include "os/account.h"
#include "os/sparse.h"

#include "unit.h"

#include <string.h>

#define WHOLE_BYTES (16 * RS_BOOK_KEEPING_BYTES)

static void only_the_head_is_paid_for_and_it_can_be_written(void **state) {
    (void)state;
    enum { HEAD_BYTES = 1 << 16 };
    uint64_t held = rs_account_held();
    char *start = rs_sparse_reserve_with_head(WHOLE_BYTES, HEAD_BYTES);
    assert_non_null(start);
    memset(start, 1, HEAD_BYTES);
    assert_int_equal(start[WHOLE_BYTES - 1], 0);
    assert_in_range(rs_account_held() - held, HEAD_BYTES, 2 * HEAD_BYTES);
    rs_sparse_release(start);
    assert_int_equal(rs_account_held(), held);
}

static void a_head_that_cannot_be_paid_for_leaves_nothing(void **state) {
    (void)state;
    uint64_t held = rs_account_held();
    rs_account_set_limit(held);
    assert_null(rs_sparse_reserve_with_head(WHOLE_BYTES, 2 * RS_BOOK_KEEPING_BYTES));
    rs_account_set_limit(UINT64_MAX);
    assert_int_equal(rs_account_held(), held);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_the_head_is_paid_for_and_it_can_be_written),
                                       cmocka_unit_test(a_head_that_cannot_be_paid_for_leaves_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
